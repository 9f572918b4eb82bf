import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import power_divergence

from benchmarks.assessment import letter_s, wave
from coursekit.verdict.borders import CLEAR, find_borders, straight
from coursekit.verdict.borders.links import Links


def weakest(X, labels, winds):
    borders = find_borders(X, labels.astype(int), Links(X), winds)
    return min((border.valley for border in borders), default=np.inf)


@pytest.mark.parametrize("counts", [(60, 40), (12, 1), (3, 500)])
def test_the_excess_is_the_root_of_the_g_test(counts):
    g = power_divergence(counts, lambda_="log-likelihood").statistic
    assert straight.excess(*counts) == pytest.approx(np.sign(counts[0] - counts[1]) * g**0.5)


def test_the_links_between_clusters_are_those_of_mutual_neighbours():
    X = np.random.default_rng(0).normal(size=(55, 3))  # 3 log 55 is 12 neighbours
    near = cdist(X, X).argsort().argsort() <= 12
    left = X[:, 0] < 0
    assert Links(X).between(left * 1)[0, 1] == (near & near.T)[left][:, ~left].sum()


@pytest.mark.parametrize("band", [letter_s, wave])
@pytest.mark.parametrize("winds", [False, True])
def test_a_bent_band_cut_in_half_has_no_valley(band, winds):
    for seed in range(10):
        X = band(np.random.default_rng(seed), 800, 3 + seed % 4)
        X /= X.std(axis=0)
        for axis in (0, 1):
            assert weakest(X, X[:, axis] > 0, winds) < CLEAR


def test_two_discs_joined_by_a_neck_have_a_valley():
    X = np.random.default_rng(0).uniform([-2.2, -1], [2.2, 1], (1500, 2))
    X = X[(np.hypot(abs(X[:, 0]) - 1.2, X[:, 1]) < 1) | (abs(X[:, 1]) < 0.2)]
    assert weakest(X, X[:, 0] > 0, winds=False) > CLEAR
