"""PCA's `fit_transform`, on tall, square and wide tables."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn import decomposition

import coursekit as ck
from benchmarks.harness import Case


def correlated(n: int, d: int) -> np.ndarray:
    """Return twenty hidden factors of falling strength, mixed into `d` features, plus noise."""
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(n, 20)) * 0.8 ** np.arange(20)
    return factors @ rng.normal(size=(20, d)) + rng.normal(5, 0.1, (n, d))


def cases(outside: Path | None) -> Iterator[Case]:
    for d, keep, sizes in (
        (8, 2, (300, 100_000, 1_000_000)),
        (50, 10, (100_000,)),
        (784, 10, (10_000,)),
        (2_000, 2, (300, 2_000)),
    ):
        yield Case(
            f"PCA, {d:,} features to {keep}",
            ck.PCA(keep).fit_transform,
            {"scikit-learn": decomposition.PCA(keep, random_state=0).fit_transform},
            partial(correlated, d=d),
            sizes,
            agree=lambda ours, theirs: np.allclose(ours, theirs, atol=1e-3),
            goals={sizes[-1]: 1},
        )
