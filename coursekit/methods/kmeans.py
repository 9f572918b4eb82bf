"""k-means (slides 15 and 16)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from coursekit.methods.distances import squared_distances
from coursekit.methods.estimator import Clusterer
from coursekit.methods.inputs import Labels, Samples, as_samples, check_choice, check_count

if TYPE_CHECKING:
    from coursekit.methods.estimator import Seed


@dataclass(frozen=True)
class KMeansStep:
    """One round: the samples were attached to `centers`, which then moved to `moved`."""

    centers: Samples
    labels: Labels
    moved: Samples
    reseeded: tuple[tuple[int, int], ...] = ()  # (cluster left empty, sample it was given)


@dataclass(frozen=True)
class KMeansRepair:
    """One attempt: centre number `center` of `before` jumped to `target`, and k-means ran on."""

    before: Samples
    inertia_before: float
    center: int
    target: Samples
    centers: Samples
    labels: Labels
    inertia: float
    kept: bool


def kmeans_steps(X: ArrayLike, centers: ArrayLike, max_iter: int = 300) -> Iterator[KMeansStep]:
    """Yield each round of k-means until no centre moves."""
    X, centers = as_samples(X), as_samples(centers, "centers")
    for _ in range(max_iter):
        distances = squared_distances(X, centers)
        labels, errors, reseeded = distances.argmin(axis=1), distances.min(axis=1), []
        while not (sizes := np.bincount(labels, minlength=len(centers))).all():
            cluster, sample = int(sizes.argmin()), int((errors * (sizes[labels] > 1)).argmax())
            if not errors[sample]:
                raise ValueError("X has fewer distinct points than clusters.")
            labels[sample], errors[sample] = cluster, 0
            reseeded.append((cluster, sample))
        moved = np.array([X[labels == j].mean(axis=0) for j in range(len(centers))])
        yield KMeansStep(centers, labels, moved, tuple(reseeded))
        if np.array_equal(moved, centers):
            return
        centers = moved


def kmeans_plusplus(X: ArrayLike, n_clusters: int, random_state: Seed = None) -> Samples:
    """Return starting centres, each drawn with a preference for samples far from the others."""
    X, rng = as_samples(X), np.random.default_rng(random_state)
    chosen, errors = [], np.full(len(X), np.inf)
    for _ in range(n_clusters):
        chosen.append(rng.choice(len(X), p=errors / errors.sum() if chosen else None))
        errors = np.minimum(errors, squared_distances(X, X[chosen[-1:]])[:, 0])
    return X[chosen]


def _run(X: Samples, centers: Samples, max_iter: int = 300) -> tuple[float, Samples, Labels, int]:
    steps = list(kmeans_steps(X, centers, max_iter))
    last = steps[-1]
    return float(((X - last.moved[last.labels]) ** 2).sum()), last.moved, last.labels, len(steps)


def kmeans_repairs(
    X: ArrayLike, centers: ArrayLike, random_state: Seed = 0
) -> Iterator[KMeansRepair]:
    """Run k-means from `centers`, then yield attempts to improve on the result."""
    X, rng = as_samples(X), np.random.default_rng(random_state)
    inertia, centers, labels, _ = _run(X, as_samples(centers, "centers"))
    k, failures = len(centers), 0
    while failures < min(3, k - 1) and inertia:
        first, second = np.sort(squared_distances(X, centers))[:, :2].T
        center = int(np.bincount(labels, second - first, k).argsort()[failures])
        errors = np.bincount(labels, first, k)
        errors[center] = -1
        start = centers.copy()
        start[center] = target = X[rng.choice(np.flatnonzero(labels == errors.argmax()))]
        new = _run(X, start)
        kept = new[0] < inertia * (1 - 1e-12)
        yield KMeansRepair(centers, inertia, center, target, new[1], new[2], new[0], kept)
        failures = 0 if kept else failures + 1
        if kept:
            inertia, centers, labels, _ = new


@dataclass(eq=False)
class KMeans(Clusterer):
    """k-means. The default `init="auto"` searches; any other start gives the plain algorithm."""

    n_clusters: int = 8
    init: str | ArrayLike = "auto"
    n_init: int | str = "auto"
    max_iter: int = 300
    random_state: Seed = None

    def _fit(self, X: Samples, y: Any) -> None:
        k = check_count(self.n_clusters, "n_clusters", high=len(X))
        rng = np.random.default_rng(self.random_state)
        if not isinstance(self.init, str):
            best = _run(X, as_samples(self.init, "init"), self.max_iter)
        else:
            check_choice(self.init, "init", ("auto", "k-means++", "random"))
            n_init = 3 if self.n_init == "auto" else check_count(self.n_init, "n_init")
            starts = (
                X[rng.choice(len(X), k, replace=False)]
                if self.init == "random"
                else kmeans_plusplus(X, k, rng)
                for _ in range(n_init)
            )
            best = min((_run(X, start, self.max_iter) for start in starts), key=lambda r: r[0])
            if self.init == "auto":
                for repair in kmeans_repairs(X, best[1], rng):
                    if repair.kept:
                        best = (repair.inertia, repair.centers, repair.labels, best[3])
            order = np.unique(best[2], return_index=True)[1].argsort()
            best = (best[0], best[1][order], order.argsort()[best[2]], best[3])
        self.inertia_, self.cluster_centers_, self.labels_, self.n_iter_ = best

    def predict(self, X: ArrayLike) -> Labels:
        """Return the number of each sample's nearest centre."""
        return squared_distances(self._as_fitted(X), self.cluster_centers_).argmin(axis=1)
