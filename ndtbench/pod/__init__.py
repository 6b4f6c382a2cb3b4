"""The POD command, and the checks of the shared statistics."""
