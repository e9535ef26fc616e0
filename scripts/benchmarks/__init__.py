"""The sections of benchmark.py. Each has a `measure` that yields the rows of its table."""
