"""Gaussian mixtures, fuzzy c-means and outlier scores."""

import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import skfuzzy
from sklearn import metrics, mixture, neighbors

import coursekit as ck
from benchmarks.harness import Case

ROUNDS = 30


def overlapping(n_rows: int, d: int, k: int) -> np.ndarray:
    rng = np.random.default_rng(0)
    return rng.normal(0, 1.5, (k, d))[rng.integers(k, size=n_rows)] + rng.normal(size=(n_rows, d))


def em(model: type, kind: str, k: int, X: np.ndarray, **params: Any) -> np.ndarray:
    """Run `ROUNDS` rounds from one fully given start."""
    unit = {"full": np.eye(X.shape[1]), "diag": np.ones(X.shape[1]), "spherical": 1.0}[kind]
    start = {"weights_init": [1 / k] * k, "means_init": X[:k], "precisions_init": [unit] * k}
    with warnings.catch_warnings(action="ignore"):  # "not converged" is the plan here
        em = model(k, covariance_type=kind, tol=0, max_iter=ROUNDS, **start, **params)
        return em.fit(X).means_


def default_score(model: type, X: np.ndarray) -> float:
    return model(5, random_state=0).fit(X).score(X)


def with_start(n_rows: int, d: int, k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return samples, and one start both as centres and as the memberships they give."""
    X = overlapping(n_rows, d, k)
    return X, X[:k] + 0.1, next(ck.fuzzy_steps(X, X[:k] + 0.1)).memberships.T


def our_fuzzy(data: tuple[np.ndarray, ...]) -> np.ndarray:
    X, centers, _ = data
    with warnings.catch_warnings(action="ignore"):  # our first round only makes the memberships
        model = ck.FuzzyCMeans(len(centers), init=centers, tol=0, max_iter=ROUNDS + 1)
        return model.fit(X).cluster_centers_


def their_fuzzy(data: tuple[np.ndarray, ...]) -> np.ndarray:
    X, centers, memberships = data
    return skfuzzy.cmeans(X.T, len(centers), 2, error=0, maxiter=ROUNDS, init=memberships)[0]


def their_neighbor_scores(X: np.ndarray) -> np.ndarray:
    return neighbors.NearestNeighbors(n_neighbors=5).fit(X).kneighbors()[0].mean(axis=1)


def cases(outside: Path | None) -> Iterator[Case]:
    for d, k, sizes in (2, 3, (500, 50_000)), (8, 5, (500, 5_000, 50_000)), (30, 4, (4_000,)):
        for kind in ("full", "diag", "spherical") if d == 8 else ("full",):
            yield Case(
                f"EM, {kind}, {d} features, k = {k}, {ROUNDS} rounds",
                partial(em, ck.GaussianMixture, kind, k),
                {  # the start it draws is thrown away, so it gets the cheapest one
                    "scikit-learn": partial(
                        em, mixture.GaussianMixture, kind, k, init_params="random_from_data"
                    )
                },
                data=partial(overlapping, d=d, k=k),
                sizes=sizes,
                agree=partial(np.allclose, atol=1e-3),  # the two regularise differently
                goals={500: 4, 50_000: 4},
            )
        yield Case(
            f"Fuzzy c-means, {d} features, c = {k}, {ROUNDS} rounds",
            our_fuzzy,
            {"scikit-fuzzy": their_fuzzy},
            data=partial(with_start, d=d, k=k),
            sizes=sizes,
            goals=dict.fromkeys(sizes, 2),
        )
    table = partial(overlapping, d=8, k=5)
    yield Case(
        "Default GaussianMixture, 8 features, k = 5, likelihood no worse",
        partial(default_score, ck.GaussianMixture),
        {"scikit-learn": partial(default_score, mixture.GaussianMixture)},
        data=table,
        sizes=(500, 5_000),
        agree=lambda ours, theirs: ours > theirs - 1e-6,
    )
    yield Case(
        "neighbor_outlier_scores, 8 features",
        ck.neighbor_outlier_scores,
        {"scikit-learn": their_neighbor_scores},
        data=table,
        sizes=(500, 5_000),
    )
    yield Case(
        "center_outlier_scores, 8 features, 5 centres",
        lambda X: ck.center_outlier_scores(X, X[:5] + 1),
        {"scikit-learn": lambda X: metrics.pairwise_distances_argmin_min(X, X[:5] + 1)[1]},
        data=table,
        sizes=(500, 50_000),
    )
