"""Measures of success: the silhouette needs no true groups, the adjusted Rand index does."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from coursekit.methods.distances import METRICS, distance_block, for_metric
from coursekit.methods.inputs import Floats, Labels, Samples, as_labels, as_samples, check_choice
from coursekit.methods.limits import progress, row_blocks


def silhouette_samples(X: ArrayLike, labels: ArrayLike, metric: str = "euclidean") -> Floats:
    """Return how well each sample sits in its cluster, from −1 to 1; 0 if it is alone there.

    With a the mean distance to the rest of its cluster, and b the mean distance to the nearest
    other cluster, the silhouette is (b − a) / max(a, b).

    >>> silhouette_samples([0, 2, 10], [0, 0, 1]).tolist()
    [0.8, 0.75, 0.0]
    """
    check_choice(metric, "metric", METRICS)
    samples = for_metric(as_samples(X), metric)
    clusters, codes = as_labels(labels, len(samples))
    if not 1 < len(clusters) < len(samples):
        raise ValueError(
            "The silhouette compares a sample's own cluster with another, so it needs at least 2 "
            f"clusters and fewer clusters than samples. There are {len(clusters)} cluster(s) and "
            f"{len(samples)} samples."
        )
    a, b = _mean_distances(samples, codes, metric)
    defined = (np.bincount(codes)[codes] > 1) & (a != b)
    return np.divide(b - a, np.maximum(a, b), out=np.zeros(len(a)), where=defined)


def silhouette_score(X: ArrayLike, labels: ArrayLike, metric: str = "euclidean") -> float:
    """Return the mean of `silhouette_samples`: near 1 for tight clusters far apart."""
    return float(silhouette_samples(X, labels, metric).mean())


def adjusted_rand_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> float:
    """Return how well two groupings agree on which pairs belong together: 1 fully, 0 by chance.

    >>> adjusted_rand_score(["cat", "cat", "dog"], [1, 1, 0])
    1.0
    """
    _, a = as_labels(labels_true, name="labels_true")
    _, b = as_labels(labels_pred, len(a), "labels_pred")
    in_a, in_b, in_both = _pairs(a), _pairs(b), _pairs(a * len(a) + b)
    total = len(a) * (len(a) - 1) // 2
    # (in_both − chance) / (best − chance), times 2 · total so that it stays in exact integers
    chance, best = 2 * in_a * in_b, (in_a + in_b) * total
    return 1.0 if best == chance else (2 * in_both * total - chance) / (best - chance)


def _pairs(labels: Labels) -> int:
    """Count the pairs of samples that share a label."""
    sizes = np.unique(labels, return_counts=True)[1]
    return int(sizes @ (sizes - 1)) // 2


def _mean_distances(X: Samples, labels: Labels, metric: str) -> tuple[Floats, Floats]:
    sizes, by_cluster = np.bincount(labels), X[labels.argsort(kind="stable")]
    a, b = np.empty((2, len(X)))
    blocks = row_blocks(len(X), len(X))
    for rows in progress(blocks, "Silhouettes", len(blocks)):
        distances = distance_block(X[rows], by_cluster, metric)
        sums = np.add.reduceat(distances, sizes.cumsum() - sizes, axis=1)
        own = np.arange(len(sums)), labels[rows]
        a[rows] = sums[own] / np.maximum(sizes[labels[rows]] - 1, 1)
        sums[own] = np.inf
        b[rows] = (sums / sizes).min(axis=1)
    return a, b
