"""Tests against chance and measures of stability, beside the recipes a scikit-learn user writes.

Both sides draw their own random numbers, so they need only agree within the simulation's noise.
"""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.neighbors import NearestNeighbors

import coursekit as ck
from benchmarks.harness import Case, Table

K, MAX_CLUSTERS, SIMULATIONS, RUNS = 3, 5, 10, 10
SEEDS = range(100, 120)


def groups(n_rows: int) -> np.ndarray:
    return ck.datasets.blobs(8 * np.eye(K, 4), n_rows // K).X.to_numpy()


def kmeans(X: np.ndarray, k: int = K, seed: int = 0) -> KMeans:
    """Ten restarts, since `ck.KMeans` also searches for the best answer."""
    return KMeans(k, n_init=10, random_state=seed).fit(X)


def hopkins_recipe(X: np.ndarray) -> float:
    rng, index = np.random.default_rng(1), NearestNeighbors().fit(X)
    chosen = rng.choice(X, min(len(X), 500), replace=False)
    probes = rng.uniform(X.min(axis=0), X.max(axis=0), chosen.shape)
    empty = (index.kneighbors(probes, 1)[0] ** X.shape[1]).sum()
    return empty / (empty + (index.kneighbors(chosen, 2)[0][:, 1] ** X.shape[1]).sum())


def our_null_test(X: np.ndarray) -> list[float]:
    def score(table: np.ndarray) -> float:
        return ck.silhouette_score(table, ck.KMeans(K, random_state=0).fit_predict(table))

    test = ck.null_test(X, score, "gaussian", SIMULATIONS, random_state=0)
    return [test.observed, test.simulated.mean()]


def null_test_recipe(X: np.ndarray) -> list[float]:
    draw = np.random.default_rng(1).multivariate_normal
    tables = [X, *draw(X.mean(axis=0), np.cov(X.T), (SIMULATIONS, len(X)))]
    observed, *simulated = (silhouette_score(table, kmeans(table).labels_) for table in tables)
    return [observed, np.mean(simulated)]


def gap_recipe(X: np.ndarray) -> np.ndarray:
    turned = PCA().fit_transform(X)
    draw = np.random.default_rng(1).uniform
    tables = [X, *draw(turned.min(axis=0), turned.max(axis=0), (SIMULATIONS, *X.shape))]
    logs = np.log([[kmeans(T, k).inertia_ for k in range(1, MAX_CLUSTERS + 1)] for T in tables])
    return logs[1:].mean(axis=0) - logs[0]


def seed_recipe(X: np.ndarray) -> float:
    runs = [kmeans(X, seed=seed).labels_ for seed in range(RUNS)]
    return np.mean([adjusted_rand_score(a, b) for a, b in combinations(runs, 2)])


def agreement(X: np.ndarray, subsets: list[np.ndarray]) -> float:
    labels = kmeans(X).labels_
    return np.mean([adjusted_rand_score(labels[rows], kmeans(X[rows]).labels_) for rows in subsets])


def resample_recipe(X: np.ndarray) -> float:
    rng = np.random.default_rng(1)
    return agreement(X, [rng.permutation(len(X))[: round(0.8 * len(X))] for _ in range(RUNS)])


def leave_one_out_recipe(X: np.ndarray) -> float:
    return agreement(X, [np.delete(np.arange(len(X)), row) for row in range(len(X))])


def gap_choices() -> Iterator[list[object]]:
    """Count how often the gap statistic gives the true k, under each of the two boxes."""
    kinds = {
        "Uniform noise": (1, lambda rng: rng.random((150, 2))),
        "One slanted lump": (1, lambda rng: rng.normal(size=(150, 2)) @ [[1, 1], [0, 0.3]]),
        "One skewed lump": (1, lambda rng: rng.lognormal(size=(150, 2))),
        "Three groups": (3, lambda rng: ck.datasets.blobs([[0, 0], [0, 6], [9, 0]], 50, 1, rng).X),
        "Four groups in a square": (
            4,
            lambda rng: ck.datasets.blobs([[0, 0], [0, 6], [6, 0], [6, 6]], 40, 1, rng).X,
        ),
    }
    for name, (k, make) in kinds.items():
        tables = {seed: make(np.random.default_rng(seed)) for seed in SEEDS}
        right = [
            sum(
                ck.gap_statistic(X, 5, null, 10, seed).n_clusters == k for seed, X in tables.items()
            )
            for null in ("rotated", "uniform")
        ]
        yield [name, k, *right]


def cases(outside: Path | None) -> Iterator[Case | Table]:
    model = ck.KMeans(K)
    work = {  # name: (ours, the recipe, sizes)
        "Hopkins": (partial(ck.hopkins, random_state=0), hopkins_recipe, (300, 9_000, 90_000)),
        "Null test of the silhouette": (our_null_test, null_test_recipe, (300, 3_000)),
        "Gap statistic": (
            lambda X: ck.gap_statistic(X, MAX_CLUSTERS, "rotated", SIMULATIONS, 0).gaps,
            gap_recipe,
            (300, 3_000),
        ),
        "Seed stability": (
            lambda X: ck.seed_stability(model, X, RUNS, 0).mean,
            seed_recipe,
            (300, 3_000, 30_000),
        ),
        "Resample stability": (
            lambda X: ck.resample_stability(model, X, RUNS, 0).mean,
            resample_recipe,
            (300, 3_000, 30_000),
        ),
        "Leave one out": (
            lambda X: ck.leave_one_out(model, X, 0).agreements.mean(),
            leave_one_out_recipe,
            (15, 150),
        ),
    }
    for name, (ours, recipe, sizes) in work.items():
        agree = partial(np.allclose, atol=0.1 if recipe is gap_recipe else 0.03)
        yield Case(f"{name}, 4 features", ours, {"scikit-learn": recipe}, groups, sizes, agree)
    header = ("Simulated data", "True k", "Rotated box (default)", "Uniform box")
    yield Table(f"Gap statistic: right k in {len(SEEDS)} data sets", header, gap_choices())
