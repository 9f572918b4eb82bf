"""The methods that draw candidates, each beside the lines of code that do the same."""

import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, single
from scipy.spatial.distance import cdist, squareform
from sklearn.cluster import DBSCAN
from sklearn.manifold import spectral_embedding
from sklearn.neighbors import kneighbors_graph

from coursekit.methods._core.inputs import Labels, Samples
from coursekit.methods.clustering.kmeans import KMeans
from coursekit.methods.clustering.mixture import GaussianMixture
from coursekit.methods.neighbors import KNeighborsClassifier

METHODS = ("k-means", "Gaussian mixture", "single linkage", "linked neighbours", "DBSCAN")
KMEANS, MIXTURE, SINGLE, LINKED, DENSE = METHODS  # simplest first
WINDING = (SINGLE, LINKED, DENSE)  # the silhouette cannot judge their shapes
MOST_ROWS = 1500  # for the slower methods and scores
ROUGH: dict[str, Any] = {"tol": 0.001, "max_iter": 100, "random_state": 0}  # labels settle early
CROWDS = {SINGLE: 1, DENSE: 7}  # samples in reach make a core: with 1, that is single linkage
LARGE = 15  # samples in a core, and a fiftieth of all, for it to be a cluster
MOST_WINDING = 5  # features for cores: among more, all places are about as crowded
SPECTRAL = """\
from sklearn.manifold import spectral_embedding
from sklearn.neighbors import kneighbors_graph
near = kneighbors_graph({Z}, 10)
links = near.multiply(near.T) + 0.01 * (near + near.T)  # one-sided links count for little
places = spectral_embedding(links, n_components=10, drop_first=False, random_state=0)
shapes = ck.KMeans({k}, random_state=0).fit_predict(places[:, :{k}])
model = ck.KNeighborsClassifier(1).fit({Z}, shapes)"""
CORES = """\
from sklearn.cluster import DBSCAN
cores = DBSCAN({eps}, min_samples={crowd}).fit_predict({Z})  # with 1, single linkage
large = np.isin(cores, {large})
model = ck.KNeighborsClassifier(1).fit({Z}[large], np.searchsorted({large}, cores[large]))"""


class Drawing(NamedTuple):
    """A fitted method, and code that fits it to `Z` as `model`."""

    method: str
    predict: Callable[[Samples], Labels]
    code: str


class Methods:
    """Draws clusters in the scaled samples `Z`. A fixed seed makes each a function of `Z` alone."""

    def __init__(self, Z: Samples) -> None:
        self._Z, self._some = Z, thinned(Z)
        self._name = f"Z[::{stride(Z)}]" if stride(Z) > 1 else "Z"
        self.most = min(max(2, len(Z) // 3), len(np.unique(Z, axis=0)))  # clusters

    def offers(self, method: str, k: int) -> bool:
        """Say whether a method has anything worth testing for `k` clusters."""
        if method in CROWDS:
            return (method, k) in self._reaches
        if method == LINKED:
            return k <= min(10, len(self._Z) // LARGE, self.most)
        return k <= self.most // (2 if method == MIXTURE else 1)

    def draw(self, method: str, k: int) -> Drawing:
        """Fit k-means for round clusters, a mixture for unlike ones, or a method for shapes."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a poor fit just fails its tests
            if method == KMEANS:
                predict = KMeans(k, random_state=0).fit(self._Z).predict
                code = f"model = ck.KMeans({k}, random_state=0).fit(Z)"
            elif method == MIXTURE:
                predict = GaussianMixture(k, **ROUGH).fit(self._some).predict
                options = ", ".join(f"{name}={value}" for name, value in ROUGH.items())
                code = f"model = ck.GaussianMixture({k}, {options}).fit({self._name})"
            elif method == LINKED:
                shapes = KMeans(k, random_state=0).fit_predict(self._places[:, :k])
                predict = KNeighborsClassifier(1).fit(self._some, shapes).predict
                code = SPECTRAL.format(Z=self._name, k=k)
            else:
                eps, crowd = self._reaches[method, k], CROWDS[method]
                cores = DBSCAN(eps, min_samples=crowd).fit_predict(self._some)
                large = sorted(np.bincount(cores + 1)[1:].argsort(kind="stable")[-k:].tolist())
                kept = np.isin(cores, large)
                shapes = np.searchsorted(large, cores[kept])
                predict = KNeighborsClassifier(1).fit(self._some[kept], shapes).predict
                code = CORES.format(Z=self._name, eps=eps, crowd=crowd, large=large)
        return Drawing(method, predict, code)

    @cached_property
    def _reaches(self) -> dict[tuple[str, int], float]:
        """For each k, the widest reach at which DBSCAN parts k large cores, from HDBSCAN's tree."""
        n, found = len(self._some), dict[tuple[str, int], float]()
        if n < 2 * LARGE or self._some.shape[1] > MOST_WINDING:
            return found
        distances, large = cdist(self._some, self._some), max(LARGE, n / 50)
        for method, crowd in CROWDS.items():
            crowded = np.partition(distances, crowd - 1)[:, crowd - 1]  # from this reach on
            mutual = np.maximum(distances, np.maximum.outer(crowded, crowded))
            tree = single(squareform(mutual, checks=False))
            smaller = np.r_[np.ones(n), tree[:, 3]][tree[:, :2].astype(int)].min(axis=1)
            for height in tree[smaller >= large, 2][-10:]:  # where two large cores join
                if eps := float(f"{0.99 * height:.3g}"):
                    sizes = np.bincount(fcluster(tree, eps, "distance"))
                    found[method, int((sizes >= large).sum())] = eps
        return found

    @cached_property
    def _places(self) -> Samples:
        near = kneighbors_graph(self._some, 10)
        links = near.multiply(near.T) + 0.01 * (near + near.T)
        places: Samples = spectral_embedding(
            links, n_components=10, drop_first=False, random_state=0
        )
        return places


def stride(rows: Any, most: int = MOST_ROWS) -> int:
    """Return the shortest step through the rows that meets at most `most` of them."""
    return -(-len(rows) // most)


def thinned(rows: Any, most: int = MOST_ROWS) -> Any:
    """Return at most `most` of the rows, evenly picked."""
    return rows[:: stride(rows, most)]
