"""Broadband full-matrix records: wall echoes, grain noise, electronic noise and flaws."""
