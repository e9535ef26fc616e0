"""The plan of a run, one trial, the parallel runner, and the results store."""
