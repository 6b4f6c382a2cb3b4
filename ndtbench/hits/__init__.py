"""Studies and the command for the fusion of scattered hits."""
