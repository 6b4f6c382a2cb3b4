"""The studies and the command of resonance testing."""
