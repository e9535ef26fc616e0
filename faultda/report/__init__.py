"""Tables, statistics, figures and pages, from stored results and from verdicts."""

FIGURE_KINDS = (
    "averages",
    "tasks",
    "curves",
    "ranks",
    "confusion",
    "tsne",
    "heatmap",
    "psffc",
    "signals",
)
FIGURE_FORMATS = ("png", "svg", "pdf")
