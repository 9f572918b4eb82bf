"""Are these clusters real? The lecture's closing questions, answered for one table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from coursekit.methods._core.inputs import as_generator, as_samples, check_choice, check_count
from coursekit.tables.features import FEWEST_ROWS, as_table, choose_features
from coursekit.verdict import code
from coursekit.verdict.findings import Findings
from coursekit.verdict.preparing import Preparation
from coursekit.verdict.report import page, wording
from coursekit.verdict.rows import choose_rows
from coursekit.verdict.search import search
from coursekit.verdict.space import CHOICES


@dataclass(frozen=True, eq=False, repr=False)
class Assessment(Findings):
    """What `assess` found. It shows itself as a report."""

    @property
    def verdict(self) -> str:
        """The answer in a few words, with any doubt about it."""
        return wording.verdict(self)

    @property
    def code(self) -> str:
        """A few lines that give the same `labels` from `X`, the table that was assessed."""
        return code.write(self)

    def _repr_html_(self) -> str:
        return page.fragment(self)

    def __repr__(self) -> str:
        return self.verdict


def assess(
    X: Any,
    *,
    columns: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    scaling: str | None = None,
    k: int | None = None,
    random_state: Any = 0,
) -> Assessment:
    """Find out whether a table has clusters, how many, and what they are like.

    `X` may hold text and missing values. The `columns`, the `scaling` and the number of clusters
    `k` are chosen from the data unless they are given. `random_state` draws the simulated tables.
    In a notebook the result shows as a report.

    >>> import numpy as np
    >>> lump = np.random.default_rng(0).normal(size=(100, 2))
    >>> assess(lump).n_clusters, assess(np.vstack([lump[:50], lump[50:] + 8])).n_clusters
    (1, 2)
    """
    if scaling is not None:
        check_choice(scaling, "scaling", CHOICES)
    seed, table = int(as_generator(random_state).integers(2**63)), as_table(X)
    numbers, left_out = choose_features(table, columns, exclude)
    preparation = Preparation(numbers, logarithms=scaling != "raw")
    if len(preparation.known) < FEWEST_ROWS:
        raise ValueError(
            f"Only {len(preparation.known)} row(s) have enough values, and {FEWEST_ROWS} are "
            f"needed. Leave out {numbers.count().idxmin()!r}, which misses most."
        )
    if len(constant := numbers.columns[preparation.known[numbers.columns].nunique() < 2]):
        raise ValueError(f"{constant[0]!r} is constant in the rows with enough values. Exclude it.")
    complete = preparation.complete(numbers)
    rows = choose_rows(preparation.transform(complete))
    tried = search(as_samples(rows.searched), rows.smooth, scaling, seed)

    chosen = tried.found
    if k is not None:
        most = min(len(rows.searched) // 2, len(rows.searched.drop_duplicates()))
        chosen = tried.given(check_count(k, "k", high=most))
    features, file = complete.sort_index()[numbers.columns], table.attrs.get("file", "")
    renamed = list(pd.DataFrame(X).columns) != list(table.columns)
    return Assessment(table, features, left_out, preparation, rows, tried, chosen, file, renamed)
