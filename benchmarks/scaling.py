"""The scalers' `fit_transform`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn import preprocessing

import coursekit as ck
from benchmarks.harness import Case

PAIRS = [
    (ck.MinMaxScaler(), preprocessing.MinMaxScaler()),
    (ck.StandardScaler(), preprocessing.StandardScaler()),
    (ck.RobustScaler(), preprocessing.RobustScaler()),
    (ck.UnitVectorScaler(), preprocessing.Normalizer()),
    (ck.MeanNormalizer(), None),
]


def table(n_rows: int, n_columns: int) -> np.ndarray:
    return np.random.default_rng(0).normal(50, 10, (n_rows, n_columns))


def cases(outside: Path | None) -> Iterator[Case]:
    for n_columns, sizes in ((8, (500, 100_000, 1_000_000)), (700, (3_000,))):
        for ours, peer in PAIRS:
            yield Case(
                f"{type(ours).__name__}, {n_columns} features",
                ours.fit_transform,
                {"scikit-learn": peer.fit_transform} if peer else {},
                data=partial(table, n_columns=n_columns),
                sizes=sizes,
                goals={500: 5, 1_000_000: 2} if peer else {},
            )
