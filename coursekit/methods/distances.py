"""How far apart samples are, and which features make it so (slide 1)."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from coursekit.methods.inputs import (
    SMALLEST,
    Floats,
    Samples,
    as_samples,
    check_choice,
    column_names,
)
from coursekit.methods.limits import check_table_fits, progress, row_blocks

METRICS = ("euclidean", "manhattan", "chebyshev", "cosine")


def pairwise_distances(
    X: ArrayLike, Y: ArrayLike | None = None, metric: str = "euclidean"
) -> Floats:
    """Return the distance from each sample of `X` (rows) to each of `Y` (columns), or of `X`.

    >>> pairwise_distances([[0, 0], [3, 4]]).tolist()
    [[0.0, 5.0], [5.0, 0.0]]
    """
    check_choice(metric, "metric", METRICS)
    A = for_metric(as_samples(X), metric)
    B = A if Y is None else for_metric(_as_partner(Y, X, A.shape[1]), metric, "Y")
    check_table_fits(len(A), len(B), "Take a random sample of the rows, or a few rows at a time.")
    distances = np.empty((len(A), len(B)))
    blocks = row_blocks(len(A), len(B))
    for rows in progress(blocks, "Blocks of distances", len(blocks)):
        distances[rows] = distance_block(A[rows], B, metric)
    return distances


def distance_shares(X: ArrayLike, metric: str = "euclidean") -> Floats:
    """Return each feature's share of the distances between the samples, summed over all pairs.

    Euclidean shares are of the squared distance, which is what adds up feature by feature.
    Give two samples to see the shares of that one pair.

    >>> distance_shares([[0, 0], [3, 4]]).tolist()
    [0.36, 0.64]
    """
    check_choice(metric, "metric", ("euclidean", "manhattan"))
    samples = as_samples(X)
    if metric == "euclidean":  # the mean squared difference of a pair is twice the variance
        parts = (samples - samples[0]).var(axis=0)
    else:  # the gap above the i smallest values lies between i · (n − i) pairs
        below = np.arange(1.0, len(samples))
        parts = (below * below[::-1]) @ np.diff(np.sort(samples, axis=0), axis=0)
    if not parts.any():
        raise ValueError("All samples are the same, so there is no distance to share out.")
    return parts / parts.sum()


def for_metric(X: Samples, metric: str, name: str = "X") -> Samples:
    """Return the samples as `distance_block` needs them: of length 1 for the cosine."""
    return unit_vectors(X, "l2", name) if metric == "cosine" else X


def distance_block(X: Samples, Y: Samples, metric: str) -> Floats:
    """Return the (len(X), len(Y)) distances between samples that came through `for_metric`."""
    if metric == "euclidean":
        return np.sqrt(squared_distances(X, Y))
    if metric == "cosine":  # for unit vectors, |x − y|² = 2 − 2 cos
        return squared_distances(X, Y) / 2
    combine = np.add if metric == "manhattan" else np.maximum
    total = np.zeros((len(X), len(Y)))
    for x, y in zip(X.T, Y.T, strict=True):
        combine(total, np.abs(x[:, None] - y), out=total)
    return total


def squared_distances(X: Samples, Y: Samples) -> Floats:
    """Return the (len(X), len(Y)) squared Euclidean distances."""
    total = np.zeros((len(X), len(Y)))
    for x, y in zip(X.T, Y.T, strict=True):
        total += (x[:, None] - y) ** 2
    return total


def lengths(X: Samples) -> Floats:
    """Return each row's Euclidean length, even where its squares are too small for float64."""
    result = np.sqrt(np.einsum("ij,ij->i", X, X))
    if (tiny := result < SMALLEST).any():
        result[tiny] = np.hypot.reduce(X[tiny], axis=1, initial=0)
    return result


def unit_vectors(X: Samples, norm: str, name: str = "X") -> Samples:
    """Divide each sample by its Euclidean ("l2") or city-block ("l1") length."""
    length = lengths(X) if norm == "l2" else np.abs(X).sum(axis=1)
    if not length.all():
        raise ValueError(
            f"Row {length.argmin()} of {name} (counting from 0) is 0 in every column, so it has "
            "no direction. Remove it, or use another scaling or distance."
        )
    return X / length[:, None]


def _as_partner(Y: Any, X: ArrayLike, n_features: int) -> Samples:
    """Return the samples `Y` with the features of `X`, matched by name if both have names."""
    wanted, given = column_names(X), column_names(Y)
    if wanted and given and wanted != given:
        if odd := [name for name in wanted + given if name not in wanted or name not in given]:
            raise ValueError(f"Only one of X and Y has the column {odd[0]!r}.")
        Y = Y[wanted]
    samples = as_samples(Y, "Y")
    if samples.shape[1] != n_features:
        raise ValueError(f"X has {n_features} feature(s), but Y has {samples.shape[1]}.")
    return samples
