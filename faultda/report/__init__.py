"""Tables, statistics, figures and the HTML page. All read the store, and nothing else."""
