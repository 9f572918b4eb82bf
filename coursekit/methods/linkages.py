"""How far apart two clusters are: the five linkages, kept up to date while clusters merge.

A cluster goes by the number of its first row. Of equally near clusters, the first is the nearest.
"""

from __future__ import annotations

import numpy as np

from coursekit.methods.distances import distance_block
from coursekit.methods.hierarchy import Rows
from coursekit.methods.inputs import Floats, Samples
from coursekit.methods.limits import check_table_fits, progress, row_blocks

FROM_TABLE = {"single": np.minimum, "complete": np.maximum, "average": np.add}
FROM_CENTERS = ("ward", "centroid")
LINKAGES = (*FROM_TABLE, *FROM_CENTERS)


class ClusterTable:
    """Clusters compared by the least, the greatest or the mean distance between their samples."""

    def __init__(self, X: Samples, linkage: str, metric: str) -> None:
        self.table = distance_table(X, metric)  # for "average", it holds the sums of distances
        np.fill_diagonal(self.table, np.inf)
        self.combine = FROM_TABLE[linkage]
        self.sizes = np.ones(len(X))
        self.gone = np.zeros(len(X))  # infinite for a cluster that has merged into another

    def nearest(self, clusters: Rows) -> tuple[Rows, Floats]:
        """Return the nearest other cluster to each of `clusters`, and the distance to it."""
        nearest = np.empty_like(clusters)
        for block in row_blocks(len(clusters), len(self.table)):
            distances = self.table[clusters[block]]
            distances += self.gone
            if self.combine is np.add:
                distances /= self.sizes
            nearest[block] = distances.argmin(axis=1)
        pairs = self.sizes[clusters] * self.sizes[nearest] if self.combine is np.add else 1
        return nearest, self.table[clusters, nearest] / pairs

    def merge(self, firsts: Rows, seconds: Rows) -> None:
        """Merge each of `seconds` into its partner in `firsts`."""
        self.sizes[firsts] += self.sizes[seconds]
        for block in row_blocks(len(firsts), len(self.table) // 8 + 1):
            a, b = firsts[block], seconds[block]
            merged = self.combine(self.table[a], self.table[b])
            merged[:, a] = self.combine(merged[:, a], merged[:, b])
            merged[np.arange(len(a)), a] = self.gone[b] = np.inf
            left = np.flatnonzero(self.gone == 0)
            self.table[left[:, None], a] = merged.T[left]
            self.table[a] = merged


class ClusterCenters:
    """Clusters compared by their centres, which needs no table.

    Centroid linkage is the distance between the centres. Ward's multiplies it by
    √(2 / (1/size + 1/size)), so that half its square is the inertia that the merge would add.
    """

    def __init__(self, X: Samples, linkage: str) -> None:
        self.X, self.ward = X, linkage == "ward"
        self.sizes = np.ones(len(X))
        self.sums = np.zeros_like(X)  # measured from the first sample, so that no digits are lost
        self.middle = np.median(X, axis=0)
        self.listed = np.arange(len(X))  # the clusters in `left` and `right`
        self.left, self.right = floor_factors(X - self.middle)
        self.n_clusters = len(X)

    def squared_distances(self, a: Rows, b: Rows) -> Floats:
        """Return the squared distance of each pair, dividing last so that ties stay ties."""
        size_a, size_b = self.sizes[a], self.sizes[b]
        pairs = size_a * size_b
        apart = (self.X[a] - self.X[b]) * pairs[:, None]
        apart += self.sums[a] * size_b[:, None] - self.sums[b] * size_a[:, None]
        return np.vecdot(apart, apart) / (pairs * ((size_a + size_b) / 2 if self.ward else pairs))

    def nearest(self, clusters: Rows) -> tuple[Rows, Floats]:
        """Return the nearest other cluster to each of `clusters`, and the distance to it."""
        places = self.listed.searchsorted(clusters)
        nearest, runner_up = np.empty_like(clusters), np.empty(len(clusters))
        for block in row_blocks(len(clusters), len(self.listed)):
            floors = self._floors(places[block])
            rows, best = np.arange(len(floors)), floors.argmin(axis=1)
            floors[rows, best] = np.inf
            nearest[block], runner_up[block] = self.listed[best], floors.min(axis=1)
        squares = self.squared_distances(clusters, nearest)
        for i in (runner_up <= squares).nonzero()[0]:  # too close to call: measure all the rivals
            rivals = self.listed[self._floors(places[[i]])[0] <= squares[i]]
            exact = self.squared_distances(clusters[[i]], rivals)
            nearest[i], squares[i] = rivals[exact.argmin()], exact.min()
        return nearest, np.sqrt(squares)

    def merge(self, a: Rows, b: Rows) -> None:
        """Merge each of `b` into its partner in `a`."""
        self.sums[a] += self.sums[b] + (self.X[b] - self.X[a]) * self.sizes[b, None]
        self.sizes[a] += self.sizes[b]
        centers = self.X[a] - self.middle + self.sums[a] / self.sizes[a, None]
        places = self.listed.searchsorted(a)
        self.left[places], self.right[:, places] = floor_factors(centers)
        self.right[-1, self.listed.searchsorted(b)] = np.inf
        self.n_clusters -= len(b)
        if self.n_clusters < 0.9 * len(self.listed):
            keep = self.right[-1] < np.inf
            self.listed, self.left = self.listed[keep], self.left[keep]
            self.right = self.right.compress(keep, axis=1)

    def _floors(self, places: Rows) -> Floats:
        floors = self.left[places] @ self.right
        if self.ward:
            shares = 0.5 / self.sizes[self.listed]
            floors /= shares[places, None] + shares
        floors[np.arange(len(places)), places] = np.inf
        return floors


def floor_factors(X: Samples) -> tuple[Floats, Floats]:
    """Return two matrices whose product lies just under the squared distances between samples."""
    left, right = np.ones((len(X), X.shape[1] + 2)), np.ones((X.shape[1] + 2, len(X)))
    left[:, :-2], right[:-2] = X, -2 * X.T
    left[:, -2] = right[-1] = np.vecdot(X, X) * (1 - 1e-15 * (X.shape[1] + 10))
    return left, right


def distance_table(X: Samples, metric: str) -> Floats:
    """Return all distances between the samples, unless they would not fit in memory."""
    instead = "Use ward, centroid or single linkage, which need no table, or k-means."
    check_table_fits(len(X), len(X), instead)
    table = np.empty((len(X), len(X)))
    blocks = row_blocks(len(X), len(X))
    for rows in progress(blocks, "Blocks of distances", len(blocks)):
        table[rows] = distance_block(X[rows], X, metric)
    return table
