"""The scaled space in which a search is made."""

import numpy as np
from scipy.spatial import KDTree

from coursekit.methods._core.inputs import Floats, Samples
from coursekit.methods.pca import PCA
from coursekit.methods.scaling import SCALINGS
from coursekit.verdict.drawing import thinned

LOCAL = "local"  # standard, and then weighted by `local_weights`
CHOICES = (*SCALINGS, LOCAL)
MOST_DIMENSIONS = 30  # more features than this are reduced by PCA
NEIGHBORS, ROUNDS = 8, 15


class Space:
    """The samples `X` under one scaling, as `Z`. In `smooth` their rounding is undone."""

    def __init__(self, X: Samples, smooth: Samples, scaling: str) -> None:
        self.scaling, self.pca, self.weights = scaling, None, np.ones(1)
        self.scaler = SCALINGS["standard" if scaling == LOCAL else scaling]().fit(X)
        if min(X.shape) > MOST_DIMENSIONS:
            self.pca = PCA(MOST_DIMENSIONS).fit(self.scaler.transform(X))
        if scaling == LOCAL:
            self.weights = local_weights(self.transform(smooth))
        self.Z, self.smooth = self.transform(X), self.transform(smooth)
        if scaling != "raw":
            self.Z = self.Z.round(6)  # or the units' last digits would settle ties

    def transform(self, X: Samples) -> Samples:
        """Return samples in this space."""
        Z: Samples = self.scaler.transform(X)
        return (self.pca.transform(Z) if self.pca else Z) * self.weights


def local_weights(Z: Samples) -> Floats:
    """Return weights with which near neighbours differ equally in every feature. The least is 1.

    A standard deviation includes the gaps between groups, so standardising squeezes the very
    features that part them. The spread among neighbours is that within a group.

    >>> row_of_groups = np.random.default_rng(0).normal([[9 * i, 0] for i in range(4)] * 30)
    >>> along, across = local_weights(row_of_groups / row_of_groups.std(axis=0))
    >>> bool(along > 5 * across)
    True
    """
    some, weights = thinned(Z, 300), np.ones(Z.shape[1])
    for _ in range(ROUNDS):  # the weights change who is a neighbour
        near = KDTree(Z * weights).query(some * weights, min(NEIGHBORS + 1, len(Z)))[1]
        spreads = np.abs(Z[near] - some[:, None]).mean(axis=(0, 1)) + 1e-6
        if np.array_equal(weights, weights := (spreads.max() / spreads).round(1)):
            break
    return weights
