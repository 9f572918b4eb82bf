"""The silhouette and the adjusted Rand index."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn import metrics

import coursekit as ck
from benchmarks.harness import Case
from benchmarks.kmeans import simulate


def clustered(n: int, d: int, k: int) -> tuple[np.ndarray, np.ndarray]:
    X = simulate(n, d, k, spread=0.1)
    return X, ck.KMeans(k, random_state=0).fit_predict(X)


def cases(outside: Path | None) -> Iterator[Case]:
    for d, k, sizes in ((8, 5, (500, 1_000, 10_000)), (2, 3, (500,)), (100, 40, (3_000,))):
        yield Case(
            f"Silhouette, {d} features, k = {k}",
            lambda data: ck.silhouette_score(*data),
            {"scikit-learn": lambda data: metrics.silhouette_score(*data)},
            partial(clustered, d=d, k=k),
            sizes,
            goals={500: 2, 10_000: 2},
        )
    yield Case(
        "Adjusted Rand index",
        lambda labels: ck.adjusted_rand_score(*labels),
        {"scikit-learn": lambda labels: metrics.adjusted_rand_score(*labels)},
        lambda n: np.random.default_rng(0).integers(10, size=(2, n)),
        (500, 100_000, 1_000_000),
    )
