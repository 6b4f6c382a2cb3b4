"""Acoustic resonance testing: telling a cracked part by its sound."""
