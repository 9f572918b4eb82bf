"""The two halves of a round of k-means: samples tied to centres, and centres on the move."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from coursekit.plot.scatter import on_plane
from coursekit.plot.style import INK, color


def spokes(X: ArrayLike, labels: ArrayLike, centers: ArrayLike, *, ax: Axes) -> Axes:
    """Draw a thin line from each sample to its centre."""
    points = on_plane(X)
    for cluster, center in enumerate(on_plane(centers)):
        members = points[np.asarray(labels) == cluster]
        path = np.tile(center, (2 * len(members), 1))  # centre, sample, centre, sample, …
        path[1::2] = members
        ax.plot(*path.T, color=color(cluster), linewidth=0.8, alpha=0.4, zorder=1)
    return ax


def moves(before: ArrayLike, after: ArrayLike, *, ax: Axes) -> Axes:
    """Draw an arrow from each old position to the new one, where they differ."""
    arrow = {"arrowstyle": "-|>", "color": INK, "linewidth": 2, "shrinkA": 0, "shrinkB": 7}
    for old, new in zip(on_plane(before), on_plane(after), strict=True):
        if (old != new).any():
            ax.annotate("", tuple(new), tuple(old), arrowprops=arrow, annotation_clip=False)
    return ax
