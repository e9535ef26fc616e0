"""What a method makes of one trial's features: t-SNE, the heat map, PSFFC's indices."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from threadpoolctl import threadpool_limits

from faultda.core.numerics import Array, mean_and_spread
from faultda.experiment.embedding import Embedding
from faultda.report.figures.style import (
    COLOURS,
    GREY,
    add_legend,
    label,
    label_inches,
    new_figure,
    series_style,
)


def _tsne(X: Array) -> Array:
    from sklearn.manifold import TSNE

    start = "pca" if X.shape[1] > 1 else "random"
    perplexity = min(30, (len(X) - 1) / 3)
    tsne = TSNE(perplexity=perplexity, max_iter=400, init=start, random_state=0)
    # So few points gain nothing from more threads, and on a busy machine lose much.
    with threadpool_limits(1):
        return tsne.fit_transform(X)


def tsne_figure(embedding: Embedding, classes: Sequence[str], title: str) -> Figure:
    before, after, labels, in_target = embedding.reduced()
    figure = new_figure(8, 4.3, title)
    stages = {"Before adaptation": before, "After adaptation": after}
    for axes, (stage, X) in zip(figure.subplots(1, 2), stages.items(), strict=True):
        points = _tsne(X)
        for code in set(labels):
            for target in (False, True):
                chosen = points[(labels == code) & (in_target == target)]
                axes.plot(
                    *chosen.T,
                    ls="",
                    ms=4.5,
                    mew=0.7,
                    mfc="none" if target else None,
                    **series_style(code),
                )
        axes.set(
            title=stage,
            xlabel="t-SNE 1 (no unit)",
            ylabel="t-SNE 2 (no unit)",
            xticks=[],
            yticks=[],
        )
    codes = sorted(set(labels))
    handles = [Line2D([], [], ls="", **series_style(code)) for code in codes]
    handles += [Line2D([], [], ls="", marker="o", color=GREY, mfc=fill) for fill in (GREY, "none")]
    add_legend(figure, handles, [*(classes[c] for c in codes), "filled: source", "open: target"])
    return figure


def heatmap_figure(embedding: Embedding, classes: Sequence[str], title: str) -> Figure:
    """The target's windows by class against the embedding's dimensions."""
    labels, Z = embedding.labels[embedding.in_target], embedding.after[embedding.in_target]
    mean, spread = mean_and_spread(Z)
    codes = sorted(set(labels))
    figure = new_figure(6.5 + label_inches(classes), max(3.5, 0.33 * len(codes) + 1.2), title)
    axes = figure.subplots()
    # Every class gets the same height, so that a rare one stays visible and keeps its name.
    for place, code in enumerate(codes):
        image = axes.imshow(
            (Z[labels == code] - mean) / spread,
            extent=(0.5, Z.shape[1] + 0.5, place + 0.5, place - 0.5),
            cmap="RdBu_r",
            vmin=-3,
            vmax=3,
            aspect="auto",
            interpolation="nearest",
        )
        axes.axhline(place + 0.5, color="black", lw=0.5)
    axes.set_yticks(range(len(codes)), [label(classes[code]) for code in codes])
    axes.set(
        ylim=(len(codes) - 0.5, -0.5), xlabel="Dimension", ylabel="Target windows, by true class"
    )
    axes.locator_params(axis="x", integer=True)
    figure.colorbar(image, label="Value (standard deviations)", extend="both")
    return figure


def psffc_figure(indices: Mapping[str, Array], title: str) -> Figure:
    figure = new_figure(8, 7, title)
    panels = figure.subplots(len(indices), sharex=True)
    for axes, (name, values) in zip(panels, indices.items(), strict=True):
        axes.stairs(values, np.arange(len(values) + 1) + 0.5, fill=True, color=COLOURS[0])
        axes.set_ylabel(name)
        axes.margins(x=0.005)
    panels[-1].set_xlabel("Feature number")
    figure.align_ylabels()
    return figure
