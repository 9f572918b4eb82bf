"""Which rows the search sees. Copies, rounding and outliers would each fake or hide clusters."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import rankdata, zscore
from sklearn.neighbors import NearestNeighbors

from coursekit.methods._core.inputs import Floats, Labels, Samples
from coursekit.methods._core.memory import row_blocks

MOST_ROWS = 5000  # the search takes a random sample of more
NEIGHBORS = 10
NEAR = 0.05  # of the features' ranges: however dense the samples, this distance is never unusual
LONELY = 3  # an outlier is this many times further from its neighbours than is usual
FEW_VALUES = 10  # so few are choices on a form, and an unpopular choice is no valley
REACH = 20  # a rounded value looks this many values away for another as popular


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows to search, and what was learnt about all the rows."""

    searched: pd.DataFrame
    smooth: Samples  # the same rows with their rounding undone: the evidence is taken from these
    outliers: pd.Index  # the loneliest first
    set_aside: pd.Index  # those of them that would otherwise have been searched
    n_copies: int
    sampled: bool


def choose_rows(features: pd.DataFrame) -> Rows:
    """Count copied rows once, undo rounding, take a sample if need be, and set outliers aside."""
    rng = np.random.default_rng(0)  # no part of the experiment, so the same for any `random_state`
    kept = features.drop_duplicates() if _has_copies(features, rng) else features
    smooth = kept.apply(lambda column: spread_rounded(column.to_numpy(), rng))
    chosen = kept.sample(MOST_ROWS, random_state=0) if len(kept) > MOST_ROWS else kept
    loneliness = pd.Series(_loneliness(smooth, chosen.index), kept.index)
    lonely = loneliness.reindex(features.index).ffill()  # a copy follows the row that it repeats
    outliers = lonely[lonely > LONELY].sort_values(ascending=False, kind="stable").index
    set_aside = chosen.index.intersection(outliers).sort_values()
    searched = chosen.drop(index=set_aside)
    return Rows(
        searched,
        smooth.loc[searched.index].to_numpy(),
        outliers,
        set_aside,
        len(features) - len(kept),
        len(chosen) < len(kept),
    )


def spread_rounded(x: Floats, rng: np.random.Generator) -> Floats:
    """Spread each repeated value at random over what may have been rounded to it.

    That reaches halfway to the next values that are about as popular, for people who mostly answer
    30 or 45 may round 37 to either. A step far longer than that on the other side is a true gap.
    """
    if few := len(np.unique(x)) <= min(FEW_VALUES, len(x) / 3):
        x = _evened(x)
    size = np.ptp(x) or 1.0
    values, which, counts = np.unique(
        ((x - x.min()) / size).round(7), return_inverse=True, return_counts=True
    )
    steps = np.full((2, len(values)), np.nan)  # down and up
    for by in range(min(REACH, len(values) - 1), 0, -1):
        apart = values[by:] - values[:-by]
        np.copyto(steps[0, by:], apart, where=3 * counts[:-by] >= counts[by:])
        np.copyto(steps[1, :-by], apart, where=3 * counts[by:] >= counts[:-by])
    beside = np.diff(np.r_[-np.inf, values, np.inf])
    shorter = np.fmin(*steps)
    shorter = np.where(np.isnan(shorter), np.minimum(beside[:-1], beside[1:]), shorter)
    steps = np.where(np.isnan(steps), shorter, np.minimum(steps, 3 * shorter))
    down, up = steps * (counts > 1) * (1.0 if few else 0.5)
    if not few:  # a pile at either end holds what a floor or a ceiling cut off
        down[0] = max(down[0], _room_for_pile(values, counts))
        up[-1] = max(up[-1], _room_for_pile(values[::-1], counts[::-1]))
    spread = x - x.mean() + size * rng.uniform(-down[which], up[which])
    # A feature that is nearly always 0 must not become noise that drowns the others.
    return np.asarray(x.mean() + spread * x.std() / (spread.std() or 1))


def _room_for_pile(values: Floats, counts: Labels) -> float:
    """Return the room that the first value's repeats need, to be no denser than those after it."""
    if len(values) < 3 or counts[0] <= 3 * counts[1]:
        return 0.0
    after = counts[2:].cumsum()
    last = min(int(after.searchsorted(counts[0])), len(after) * 9 // 10)  # short of a far tail
    return float(abs(values[last + 2] - values[1]) * counts[0] / after[last])


def _evened(x: Floats) -> Floats:
    """Return ranks with the values' mean and spread, unless one step dwarfs those beside it."""
    steps = np.diff(np.unique(x))
    if len(steps) < 2 or (steps > 5 * np.maximum(np.r_[0, steps[:-1]], np.r_[steps[1:], 0])).any():
        return x
    return np.asarray(x.mean() + x.std() * zscore(rankdata(x)))


def _has_copies(features: pd.DataFrame, rng: np.random.Generator) -> bool:
    """Say whether equal rows are copies, rather than equal by chance because values are coarse.

    Shuffling the columns tells: it breaks up copies, but makes new equal rows from coarse values.
    Chance also leaves many rows without an equal, which copying the whole table does not.
    """
    shuffled = pd.DataFrame(rng.permuted(features.to_numpy(), axis=0))
    repeated, by_chance = features.duplicated(keep=False).mean(), shuffled.duplicated().mean()
    return bool(repeated > 0 and by_chance < (0.6 if repeated > 0.99 else 0.1))


def _loneliness(X: pd.DataFrame, chosen: pd.Index) -> Floats:
    """Return each sample's mean distance to its neighbours among the `chosen`, over the usual one.

    The usual one is that of a typical sample, or of its own neighbours if they are sparser,
    so that a wide cluster is not taken for outliers.
    """
    low, middle, high = np.percentile(X, [5, 50, 95], axis=0)
    Z = (X.to_numpy() - middle) / np.where(high > low, high - low, 1)
    among = X.index.get_indexer(chosen)
    search = NearestNeighbors(n_neighbors=min(NEIGHBORS, len(among) // 3) + 1)
    usual = search.fit(Z[among]).kneighbors(Z[among])[0][:, 1:].mean(axis=1)
    scores, nearby = np.empty((2, len(Z)))
    for rows in row_blocks(len(Z), 1):
        distances, neighbors = search.kneighbors(Z[rows])
        scores[rows] = distances[:, 1:].mean(axis=1)
        nearby[rows] = np.percentile(usual[neighbors[:, 1:]], 25, axis=1)
    return scores / np.maximum(nearby, max(np.median(scores), NEAR))
