"""Statistics that all papers share."""
