"""k-means: the default search against ten restarts, and the plain algorithm from given centres."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import cluster

import coursekit as ck
from benchmarks.harness import Case, Table

OUTSIDE_SETS = ("s1", "s3", "a1", "a3", "unbalance", "birch2")  # Fränti and Sieranoja (2018)
Grouped = tuple[np.ndarray, np.ndarray]  # the samples, and their true centres


def default(X: np.ndarray, k: int, seed: int = 0) -> Any:
    return ck.KMeans(k, random_state=seed).fit(X)


def restarts(X: np.ndarray, k: int, seed: int = 0) -> Any:
    return cluster.KMeans(k, n_init=10, random_state=seed).fit(X)


def from_first_rows(X: np.ndarray, k: int, algorithm: str | None = None) -> float:
    if algorithm is None:
        return ck.KMeans(k, init=X[:k], max_iter=1000).fit(X).inertia_
    return cluster.KMeans(k, init=X[:k], max_iter=1000, tol=0, algorithm=algorithm).fit(X).inertia_


def no_worse(our_inertia: float, theirs: float) -> bool:
    return our_inertia <= theirs * (1 + 1e-9)


def simulate(n: int, d: int, k: int, spread: float) -> np.ndarray:
    """Return k Gaussian groups in random order, with centres drawn from the unit cube."""
    rng = np.random.default_rng(0)
    return rng.random((k, d))[rng.integers(k, size=n)] + rng.normal(0, spread, (n, d))


def small_sets() -> Iterator[tuple[str, np.ndarray]]:
    for name in ("wine", "penguins", "breast_cancer"):
        X = ck.datasets.load(name).X.to_numpy(float)
        yield f"{name}, raw", X
        yield f"{name}, standardised", ck.scale(X, "standard")
    yield "digits", ck.datasets.load("digits").X.to_numpy(float)
    yield "uniform noise", ck.datasets.uniform(600).X.to_numpy()


def grouped_sets(outside: Path | None) -> Iterator[tuple[str, Grouped]]:
    grid, rng = np.indices((6, 6)).reshape(2, -1).T, np.random.default_rng(0)
    for name, middles, sizes, spread in (
        ("simulated grid", grid, 50, 0.2),
        ("simulated, unequal", grid[:9], [1000] * 3 + [15] * 6, 0.04),
        ("simulated, 32 features", rng.normal(size=(20, 32)), 50, 0.8),
    ):
        yield name, (ck.datasets.blobs(middles, sizes, spread).X.to_numpy(), middles)
    for name in OUTSIDE_SETS if outside else ():
        path = outside / "clustering-sets" / name
        X, y = np.loadtxt(f"{path}.data"), np.loadtxt(f"{path}.labels")
        yield name, (X, np.array([X[y == group].mean(axis=0) for group in np.unique(y)]))


def success_rate(fit: Any, X: np.ndarray, truth: np.ndarray, n_seeds: int) -> str:
    """A run succeeds if the true and the found centres are each other's nearest, one to one."""
    models = (fit(X, len(truth), seed) for seed in range(n_seeds))
    tables = (ck.pairwise_distances(truth, model.cluster_centers_) for model in models)
    wins = sum(len(set(t.argmin(0))) == len(set(t.argmin(1))) == len(truth) for t in tables)
    return f"{wins} of {n_seeds}"


def success_row(name: str, X: np.ndarray, truth: np.ndarray) -> list[object]:
    ours, theirs = (100, 20) if len(X) < 10_000 else (20, 3)
    rates = success_rate(default, X, truth, ours), success_rate(restarts, X, truth, theirs)
    return [name, f"{len(X):,}", len(truth), *rates]


def inertia_row(name: str, X: np.ndarray) -> list[object]:
    runs = [(k, seed) for k in range(2, 11) for seed in range(5)]
    excess = np.array([default(X, *run).inertia_ / restarts(X, *run).inertia_ - 1 for run in runs])
    counts = np.bincount(np.digitize(excess, [-1e-9, 1e-9]), minlength=3)
    return [name, *counts, f"{excess.mean():+.2%}", f"{excess.max():+.2%}"]


def default_case(name: str, X: np.ndarray, k: int) -> Case:
    """Both sides search at random, so we time a few seeds together and compare mean inertias."""
    seeds, goals = (range(5), {len(X): 2.0}) if len(X) < 10_000 else (range(1), {})

    def mean_inertia(fit: Any, X: np.ndarray) -> float:
        return np.mean([fit(X, k, seed).inertia_ for seed in seeds])

    return Case(
        f"Default, {name}, k = {k}, {len(seeds)} seed(s)",
        partial(mean_inertia, default),
        {"scikit-learn, n_init=10": partial(mean_inertia, restarts)},
        lambda _: X,
        [len(X)],
        no_worse,
        goals,
    )


def cases(outside: Path | None) -> Iterator[Case | Table]:
    small, grouped = dict(small_sets()), dict(grouped_sets(outside))
    for name, X in small.items():
        yield from (default_case(name, X, k) for k in (3, 10) if "raw" not in name)
    for name, (X, truth) in grouped.items():
        yield default_case(name, X, len(truth))
    for what, d, k, spread, sizes, goals in (
        ("groups", 50, 20, 0.1, (10_000, 100_000), {100_000: 2}),
        ("groups", 8, 10, 0.1, (100_000, 1_000_000), {1_000_000: 1}),
        ("one lump", 20, 5, 10, (20_000,), {}),
        ("groups", 2, 200, 0.01, (30_000,), {}),
    ):
        fit = partial(from_first_rows, k=k)
        peers = {f"scikit-learn, {a}": partial(fit, algorithm=a) for a in ("lloyd", "elkan")}
        name = f"From given centres, {what}, {d} features, k = {k}"
        yield Case(
            name, fit, peers, partial(simulate, d=d, k=k, spread=spread), sizes, no_worse, goals
        )
    groups = partial(simulate, d=8, k=10, spread=0.1)
    yield Case(
        "k-means++, k = 10", lambda X: ck.kmeans_plusplus(X, 10, 0), {}, groups, (600, 6_000)
    )
    yield Case(
        "Repairs, k = 10", lambda X: list(ck.kmeans_repairs(X, X[:10])), {}, groups, (600, 6_000)
    )
    yield Table(
        "Seeds with which k-means finds the true groups",
        ["Set", "Samples", "k", "Our default", "scikit-learn, n_init=10"],
        (success_row(name, *data) for name, data in grouped.items()),
    )
    yield Table(
        "Our default's inertia against scikit-learn's with n_init=10: k = 2 to 10, five seeds each",
        ["Set", "Lower", "Equal", "Higher", "Mean difference", "Worst"],
        (inertia_row(name, X) for name, X in small.items()),
    )
