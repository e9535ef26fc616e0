"""Tasks, splits, draws and metrics: what a method may see, and how it is scored."""
