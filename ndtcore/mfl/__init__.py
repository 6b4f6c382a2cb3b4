"""Depth profiles of metal loss, from magnetic flux leakage."""
