"""Three ways to find the merges of "always merge the closest pair" in O(n²) time.

Searching all pairs before each merge takes O(n³). Each loop here gives the same tree, by a
shortcut that holds for its linkages. Each yields links: (height, earlier row, later row).
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator

import numpy as np

from coursekit.methods.distances import distance_block
from coursekit.methods.hierarchy import Link
from coursekit.methods.inputs import Samples
from coursekit.methods.linkages import ClusterCenters, ClusterTable, floor_factors


def closest_pairs(clusters: ClusterTable | ClusterCenters) -> Iterator[Link]:
    """Merge the closest pair, again and again."""
    n = len(clusters.sizes)
    changed = [0] * n  # the merge at which each cluster last changed
    nearest, gaps = clusters.nearest(np.arange(n))
    queue = [
        (gap, min(a, b), max(a, b), a, 0)
        for a, (b, gap) in enumerate(zip(nearest.tolist(), gaps.tolist(), strict=True))
    ]
    heapq.heapify(queue)
    merges = 0
    while True:
        gap, a, b, owner, seen = heapq.heappop(queue)
        if changed[owner] > seen:
            continue
        if max(changed[a], changed[b]) <= seen:
            yield gap, a, b
            changed[a] = changed[b] = merges = merges + 1
            if merges == n - 1:
                return
            clusters.merge(np.array([a]), np.array([b]))
            owner = a
        other, gap = (found.item() for found in clusters.nearest(np.array([owner])))
        heapq.heappush(queue, (gap, min(owner, other), max(owner, other), owner, merges))


def mutual_pairs(clusters: ClusterTable | ClusterCenters) -> Iterator[Link]:
    """Merge, round after round, all pairs of clusters that are each other's nearest."""
    n = len(clusters.sizes)
    nearest, gaps, known = np.zeros(n, dtype=np.intp), np.zeros(n), np.zeros(n, dtype=bool)
    asking, n_clusters = np.arange(n), n
    while n_clusters > 1:
        nearest[asking], gaps[asking] = clusters.nearest(asking)
        known[asking] = True
        a = known.nonzero()[0]
        b = nearest[a]
        mutual = known[b] & (nearest[b] == a) & (a < b)
        if not mutual.any() and known[b].all():  # rounding has made a ring of near ties
            mutual = gaps[a].argmin(keepdims=True)
        a, b = np.sort([a[mutual], b[mutual]], axis=0)
        yield from zip(gaps[a].tolist(), a.tolist(), b.tolist(), strict=True)
        clusters.merge(a, b)
        n_clusters -= len(a)
        merged = np.zeros(n, dtype=bool)
        merged[a] = merged[b] = True
        known &= ~merged & ~merged[nearest]
        wanted = nearest[known]
        asking = np.union1d(a, wanted[~known[wanted]])


def spanning_tree(X: Samples, metric: str) -> Iterator[Link]:
    """Grow one cluster from the first sample, always by the sample nearest to it."""
    outside = np.arange(len(X))
    gaps, nearest = np.full(len(X), np.inf), np.zeros(len(X), dtype=np.intp)
    left, right = floor_factors(X - np.median(X, axis=0))
    row = place = 0
    for last in range(len(X) - 1, 0, -1):
        outside[place], gaps[place], nearest[place] = outside[last], gaps[last], nearest[last]
        right[:, place] = right[:, last]
        gaps = gaps[:last]
        if metric == "euclidean":
            places = (left[row] @ right[:, :last] <= gaps).nonzero()[0]
            apart = X[outside[places]] - X[row]
            new = np.vecdot(apart, apart)
        else:
            places = np.arange(last)
            new = distance_block(X[[row]], X[outside[:last]], metric)[0]
        old = gaps[places]
        better = (new < old) | (new == old) & (row < nearest[places])
        places = places[better]
        gaps[places], nearest[places] = new[better], row
        tied = (gaps == gaps.min()).nonzero()[0]
        place = tied[0]
        if len(tied) > 1:
            place = tied[np.lexsort(np.sort([outside[tied], nearest[tied]], axis=0)[::-1])[0]]
        row, other, gap = outside.item(place), nearest.item(place), gaps.item(place)
        yield gap**0.5 if metric == "euclidean" else gap, min(row, other), max(row, other)
