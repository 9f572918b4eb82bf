"""What `assess` found, and the further checks that are run when somebody asks for them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from coursekit.methods._core.inputs import Labels
from coursekit.methods.validation.agreement import adjusted_rand_score
from coursekit.progress import progress
from coursekit.tables.features import as_numbers, as_table
from coursekit.verdict.candidate import Candidate
from coursekit.verdict.drawing import METHODS
from coursekit.verdict.preparing import Preparation
from coursekit.verdict.rows import Rows
from coursekit.verdict.search import Search, search
from coursekit.verdict.space import Space

COMPARED = ("standard", "min-max", "robust", "raw")
RESAMPLES = 5
TYPICAL = 3  # members of each cluster


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """A table's clusters, and the evidence for them."""

    table: pd.DataFrame
    features: pd.DataFrame  # in the rows that got a cluster, indexed by position, gaps filled
    left_out: dict[str, str]  # column: reason
    preparation: Preparation
    rows: Rows
    search: Search
    chosen: Candidate
    file: str  # its name, if the table is known to come from one
    renamed: bool  # whether the columns had no names in text

    @cached_property
    def labels(self) -> Labels:
        """A cluster for each row of the table, or −1 where too much is missing."""
        return self.predict(self.table)

    @property
    def n_clusters(self) -> int:
        """The number of clusters. 1 means no evidence of groups."""
        return self.chosen.k

    @property
    def forced(self) -> bool:
        """Whether the number of clusters was given, and is not the one that the data shows."""
        return self.chosen is not self.search.found

    @property
    def method(self) -> str:
        """What draws the clusters: "k-means" or another of `drawing.METHODS`."""
        return self.chosen.method

    @property
    def scaling(self) -> str:
        """The scaling under which the clusters were found."""
        return self.search.space.scaling

    @property
    def used(self) -> list[str]:
        """The table's columns that gave the features."""
        return [name for name in self.table.columns if name not in self.left_out]

    def predict(self, new_rows: Any) -> Labels:
        """Return the cluster of each row of a table with the same columns, or −1 as in `labels`."""
        table = as_table(new_rows)
        if not isinstance(new_rows, pd.DataFrame | dict):
            fitting = [c for c in (list(self.table), self.used) if len(c) == table.shape[1]]
            table = table.set_axis(fitting[0], axis=1) if fitting else table
        for name in self.used:
            if name not in table:
                raise ValueError(f"The new rows lack the column {name!r}. Give a table of rows.")
        numbers = as_numbers(table[self.used], like=self.table)
        rows = self.preparation.complete(
            numbers.reindex(columns=self.features.columns, fill_value=0)
        )
        labels = np.full(len(table), -1)
        if len(rows):
            labels[rows.index] = self.chosen.drawing.predict(self._scaled(rows))
        return labels

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """What was tried: its silhouette, the hardest null's, a weakest border, and its fate."""
        tried = [c for c in self.search.candidates.values() if c.k > 1]
        tried.sort(key=lambda c: (METHODS.index(c.method), c.k))
        columns = ["method", "clusters", "silhouette", "chance", "valley", "sag", "outcome"]
        numbers = {"clusters": int} | dict.fromkeys(columns[2:-1], float)  # even if none was tried
        return pd.DataFrame([self._scores(c) for c in tried], columns=columns).astype(numbers)

    @property
    def clusters(self) -> pd.DataFrame:
        """Each feature's median in each cluster, in the original units."""
        return (
            self.features.groupby(self.labels[self.features.index]).median().rename_axis("cluster")
        )

    @property
    def typical(self) -> pd.DataFrame:
        """The rows of the table nearest to each cluster's middle, indexed by cluster and row."""
        Z = pd.DataFrame(self.search.space.Z, self.rows.searched.index)
        far = ((Z - Z.groupby(self.chosen.labels).transform("median")) ** 2).sum(axis=1)
        nearest = far.groupby(self.chosen.labels).nsmallest(TYPICAL).index
        rows = self.table.iloc[nearest.get_level_values(1)]
        return rows.set_index([nearest.get_level_values(0).rename("cluster"), rows.index])

    @property
    def outliers(self) -> pd.DataFrame:
        """The rows of the table that lie far from all others, the loneliest first."""
        return self.table.iloc[self.rows.outliers]

    @cached_property
    def by_scaling(self) -> dict[str, Candidate]:
        """What the search finds under each scaling, this one first."""
        X, found = self.rows.searched.to_numpy(), {self.scaling: self.search.found}
        others = [name for name in COMPARED if name != self.scaling]
        for name in progress(others, "Scalings", len(others)):
            found[name] = search(X, self.rows.smooth, name, self.search.chance.seed).found
        return found

    @property
    def scalings(self) -> pd.DataFrame:
        """What each scaling finds, and its agreement with the chosen clusters."""
        said = {name: (finding(c), self._agreement(c)) for name, c in self.by_scaling.items()}
        return pd.DataFrame.from_dict(said, "index", columns=["finds", "agreement"])

    @cached_property
    def resamples(self) -> pd.DataFrame:
        """The choice among the contenders, made again without each fifth of the rows."""
        X, smooth, runs = self.rows.searched.to_numpy(), self.rows.smooth, []
        fifths = np.random.default_rng(0).permutation(len(X)) % RESAMPLES
        contenders = self.search.contenders
        for run in progress(range(RESAMPLES), "Resamples", RESAMPLES):
            kept = fifths != run
            space = Space(X[kept], smooth[kept], self.scaling)
            again = Search(space, self.search.chance, only=contenders).found
            runs.append((again.k, self._agreement(again, kept)))
        return pd.DataFrame(runs, columns=["clusters", "agreement"])

    @property
    def stability(self) -> float:
        """The mean agreement of the `resamples` with these clusters: 1 if nothing changes."""
        return float(self.resamples["agreement"].mean())

    def _scaled(self, complete: pd.DataFrame) -> Any:
        return self.search.space.transform(self.preparation.transform(complete).to_numpy())

    def _agreement(self, other: Candidate, rows: Any = slice(None)) -> float:
        return adjusted_rand_score(self.chosen.labels[rows], other.labels)

    def _scores(self, c: Candidate) -> tuple[object, ...]:
        chance = np.nan if c.winds else c.by_chance
        gap = np.nan if c.too_small else np.inf
        valley = min((b.valley for b in c.borders), default=gap)
        sag = np.nan if c.winds else min((b.sag for b in c.borders), default=gap)
        outcomes = {
            "chosen": c is self.search.found,
            "stands": c.stands and c.shown == c.k,
            "stands but for a border": c.stands,
            "a cluster is too small": c.too_small,
            "no better than chance": not c.winds and not c.beats_chance,
            "no valley": True,
        }
        outcome = next(said for said, true in outcomes.items() if true)
        return c.method, c.k, c.silhouette, chance, valley, sag, outcome


def finding(candidate: Candidate) -> str:
    """Say what a search found."""
    if candidate.k == 1:
        return "no evidence of clusters"
    return f"{candidate.k} {'separated' if candidate.separated else 'overlapping'} clusters"
