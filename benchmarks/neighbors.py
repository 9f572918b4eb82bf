"""Distances, nearest neighbours and the classifier that votes among them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import spatial
from sklearn import metrics, model_selection, neighbors

import coursekit as ck
from benchmarks.harness import Case
from benchmarks.scaling import table


def vote(model: Any, X: np.ndarray) -> np.ndarray:
    """Learn from four fifths of the samples and classify the rest."""
    queries, known = np.split(X, [len(X) // 5])
    return model.fit(known, known[:, 0] > 50).predict(queries)


def vote_by_tree(X: np.ndarray) -> np.ndarray:
    queries, known = np.split(X, [len(X) // 5])
    nearest = spatial.KDTree(known).query(queries, 5)[1]
    return (known[:, 0] > 50)[nearest].mean(axis=1) > 0.5


def split_twice(X: np.ndarray) -> int:
    rest, _ = model_selection.train_test_split(X, test_size=0.2)
    return len(model_selection.train_test_split(rest, test_size=0.25)[0])


def cases(outside: Path | None) -> Iterator[Case]:
    for d, sizes in ((2, (50_000,)), (4, (50_000,)), (8, (300, 3_000, 30_000)), (50, (20_000,))):
        peers = {"scikit-learn": partial(vote, neighbors.KNeighborsClassifier())}
        yield Case(
            f"kNN, fit and predict, {d} features",
            partial(vote, ck.KNeighborsClassifier()),
            peers | ({"SciPy's KDTree": vote_by_tree} if d <= 8 else {}),
            partial(table, n_columns=d),
            sizes,
            goals={sizes[-1]: 1},
        )
    for metric, in_scipy in (("euclidean", "euclidean"), ("manhattan", "cityblock")):
        peers = {
            "scikit-learn": partial(metrics.pairwise_distances, metric=metric),
            "SciPy": lambda X, name=in_scipy: spatial.distance.cdist(X, X, name),
        }
        ours = partial(ck.pairwise_distances, metric=metric)
        yield Case(f"Distances, {metric}", ours, peers, partial(table, n_columns=8), (300, 3_000))
    yield Case("Distance shares", ck.distance_shares, {}, partial(table, n_columns=8), (300, 3_000))
    yield Case(
        "Three-way split",
        lambda X: len(ck.split(X).train.X),
        {"scikit-learn": split_twice},
        partial(table, n_columns=8),
        (500, 1_000_000),
    )
