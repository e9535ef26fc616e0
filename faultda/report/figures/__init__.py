"""Each figure is a function from results or arrays to a matplotlib Figure."""
