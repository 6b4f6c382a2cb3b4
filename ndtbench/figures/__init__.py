"""The style of all figures, and the panels that any study can use."""
