"""Lesson 07's test: what silhouette does k-means reach in simulated tables that have no groups?"""

import numpy as np
from scipy.special import ndtri

from coursekit.methods._core.inputs import Samples
from coursekit.methods.clustering.kmeans import KMeans
from coursekit.methods.scaling import scale
from coursekit.methods.validation.nulls import Null, null_sample
from coursekit.methods.validation.silhouette import silhouette_score

FIRST, FURTHER = 2, 3  # simulations of each null, and then of the hardest
ROWS = 300  # of a simulated table: with more, the slightest quirk of a lump would count
MARGIN = 0.05  # the lead to reach at that size, three or four times a simulated score's spread
ERROR = 0.03  # by so much may the mean of so few simulations be off


def skewed_lump(X: Samples, rng: np.random.Generator) -> Samples:
    """Draw one lump with the data's spreads, correlations and skews: a shifted log-normal."""
    low, middle, high = np.percentile(X, [5, 50, 95], axis=0)
    skew = np.log((high - middle + 1e-12) / (middle - low + 1e-12)).clip(-2, 2) / ndtri(0.95) + 1e-9
    bell = null_sample(scale(X.argsort(axis=0).argsort(axis=0), "standard"), "gaussian", rng)
    return scale(np.expm1(skew * bell) / skew, "standard") * X.std(axis=0)


NULLS: tuple[Null, ...] = ("uniform", "rotated", skewed_lump)


class Chance:
    """The scores of tables simulated from `X`. Each k is simulated when it is first asked for."""

    def __init__(self, X: Samples, seed: int) -> None:
        self._X, self.seed = np.random.default_rng(0).permutation(X), seed
        self._hardest: dict[tuple[int, int], float] = {}
        self.margin = MARGIN * max(1, ROWS / len(X)) ** 0.5

    def hardest(self, k: int, effort: int = 1) -> float:
        """Return the mean silhouette at `k` of the null that is hardest to beat."""
        if (k, effort) not in self._hardest:
            X, rng = self._X[: max(ROWS, 10 * k)], np.random.default_rng([self.seed, k])

            def scores(null: Null, times: int) -> list[float]:
                return [_score(null_sample(X, null, rng), k) for _ in range(times * effort)]

            first = {null: scores(null, FIRST) for null in NULLS}
            null = max(first, key=lambda null: sum(first[null]))
            self._hardest[k, effort] = float(np.mean(first[null] + scores(null, FURTHER)))
        return self._hardest[k, effort]


def _score(X: Samples, k: int) -> float:
    return silhouette_score(X, KMeans(k, random_state=0).fit_predict(X))
