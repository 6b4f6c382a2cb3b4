"""The methods of the benchmark, as functions on arrays."""
