"""Array physics: records, rays and total focusing."""
