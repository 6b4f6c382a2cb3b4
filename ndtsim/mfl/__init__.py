"""Flux leakage over metal loss in a magnetised steel wall."""
