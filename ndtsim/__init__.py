"""Simulated specimens and their ground truth."""
