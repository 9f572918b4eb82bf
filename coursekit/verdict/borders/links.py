"""Two samples are linked if each is among the other's nearest. Few links cross a gap."""

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from coursekit.methods._core.inputs import Floats, Labels, Samples

NEIGHBORS = 3  # times log n, for the widest chance gap in a line of n samples spans log n of them
SPARE = 3  # links added to each border's, for a cut through a thin cluster may meet few by chance


class Links:
    """The graph of mutual nearest neighbours, as each link's two ends."""

    def __init__(self, X: Samples) -> None:
        n, count = len(X), min(round(NEIGHBORS * np.log(len(X))), len(X) - 1)
        ends = KDTree(X).query(X, count + 1)[1][:, 1:].ravel()
        near = csr_array((np.ones(n * count), (np.arange(n).repeat(count), ends)), (n, n))
        self._X, self._ends = X, np.array(near.multiply(near.T).nonzero())

    def between(self, labels: Labels) -> Floats:
        """Return the number of links between clusters a < b, in row a and column b."""
        k, (a, b) = labels.max() + 1, labels[self._ends]
        return np.triu(np.bincount(a * k + b, minlength=k * k).reshape(k, k), 1).astype(float)

    def shares(self, labels: Labels) -> Floats:
        """Return the links between each two clusters, over those across the thinner one."""
        a, b = labels[self._ends]
        across = np.ones(labels.max() + 1)
        for cluster in range(len(across)):
            members = self._X[labels == cluster]
            offsets = members - members.mean(axis=0)
            along = self._X @ np.linalg.eigh(offsets.T @ offsets).eigenvectors[:, -1]
            start, end = along[self._ends[:, (a == cluster) & (b == cluster)]]
            lengthwise = np.sort(along[labels == cluster])
            cuts = lengthwise[len(members) * np.array([[7], [10], [13]]) // 20]  # near its middle
            across[cluster] = max(1, ((start < cuts) & (cuts <= end)).sum() / len(cuts))
        return (self.between(labels) + SPARE) / np.minimum.outer(across, across)
