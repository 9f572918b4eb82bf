"""The report's pictures, as HTML that holds the images themselves."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from coursekit import plot
from coursekit.methods._core.inputs import Labels
from coursekit.methods.pca import PCA
from coursekit.plot.figures import SHARP, picture_output, to_png
from coursekit.plot.style import BLUE, DPI, GREY, PALE, color
from coursekit.tables.features import short_labels
from coursekit.verdict.borders import Border
from coursekit.verdict.drawing import KMEANS
from coursekit.verdict.findings import Findings


def samples(result: Findings) -> str:
    """Draw the searched samples by cluster: in their own units, if they fit a plane."""
    figure = Figure((6.4, 3.4), SHARP * DPI, layout="constrained")
    ax, labels = figure.subplots(), result.chosen.labels
    features = result.features.loc[result.rows.searched.index]
    if features.shape[1] > 2:
        plot.projection(PCA(2).fit(result.search.space.Z), result.search.space.Z, labels, ax=ax)
    elif features.shape[1] == 2:
        plot.clusters(features, labels, equal=False, ax=ax)
    else:
        values = features.iloc[:, 0]
        even = np.geomspace if result.preparation.logged else np.linspace
        _histogram(ax, values.to_numpy(), labels, even(values.min(), values.max(), 41))
    if features.shape[1] <= 2:
        names = list(features.columns)
        for letter, name, label in zip("xy", names, short_labels(names), strict=False):
            getattr(ax, f"set_{letter}label")(label, parse_math=False)
            if name in result.preparation.logged:
                ax.set(**{f"{letter}scale": "log"})
    return _html(figure, "The samples, coloured by cluster.")


def evidence(result: Findings) -> str:
    """Draw k-means' silhouettes against chance and, if clusters touch, their weakest border."""
    found, tried = result.search.found, result.candidates
    tried = tried[tried["method"] == KMEANS]
    figure = Figure((8 if found.borders else 6.4, 3.1), SHARP * DPI, layout="constrained")
    ax, *beside = figure.subplots(1, 1 + bool(found.borders), squeeze=False)[0]
    k, chance = tried["clusters"], tried["chance"]
    ax.plot(k, tried["silhouette"], "o-", color=BLUE, label="the data")
    ax.plot(k, chance, "s--", color=GREY, label="tables without groups")
    ax.fill_between(k, chance, chance + result.search.chance.margin, color=PALE, label="luck")
    ax.set(xlabel="k", ylabel="silhouette of k-means")
    ax.locator_params(axis="x", integer=True)
    figure.legend(loc="outside upper left", ncols=3, frameon=False)
    alt = "The silhouette at each k, for the data and for simulated tables."
    if beside:
        _draw_border(beside[0], min(found.borders, key=lambda border: border.depth))
        way = "distance from the other cluster" if found.winds else "across the weakest border"
        beside[0].set_xlabel(way)
        alt += " Beside it, a histogram across the weakest border."
    return _html(figure, alt)


def _draw_border(ax: Axes, border: Border) -> None:
    labels = np.repeat(border.clusters, list(map(len, border.positions)))
    _histogram(ax, np.concatenate(border.positions), labels, np.linspace(-1, 2, 25))
    ax.set_xticks([0, 1], [f"cluster {cluster}" for cluster in border.clusters])


def _histogram(ax: Axes, values: Any, labels: Labels, edges: Any) -> None:
    """Stack the clusters' counts."""
    below = np.zeros(len(edges) - 1)
    for cluster in np.unique(labels):
        top = below + np.histogram(values[labels == cluster], edges)[0]
        ax.stairs(top, edges, baseline=below, fill=True, color=color(cluster))
        below = top
    ax.set_ylabel("samples")
    ax.locator_params(axis="y", integer=True)


def _html(figure: Figure, alt: str) -> str:
    for ax in figure.axes:
        ax.spines[["top", "right"]].set_visible(False)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return picture_output(to_png(canvas), alt, SHARP)[0]["text/html"]
