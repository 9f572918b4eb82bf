import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist, pdist

import coursekit as ck

IN_SCIPY = {"manhattan": "cityblock"} | {m: m for m in ("euclidean", "chebyshev", "cosine")}
T = 1.7e9


@pytest.mark.parametrize("metric", IN_SCIPY)
@pytest.mark.parametrize("shape", [(5, 3), (300, 2), (600, 9)])
def test_distances_are_scipys_and_exactly_symmetric(metric, shape):
    X = np.random.default_rng(0).normal(size=shape)
    expected, ours = cdist(X, X, IN_SCIPY[metric]), ck.pairwise_distances(X, metric=metric)
    assert_allclose(ours, expected, atol=1e-12)
    assert_allclose(ck.pairwise_distances(X[:4], X, metric), expected[:4], atol=1e-12)
    assert_array_equal(ours, ours.T)
    assert not ours.diagonal().any()


def test_slide_1_scaling_changes_the_third_samples_nearest_neighbour():
    raw = ck.datasets.load("lecture_3").X
    scaled = ck.MinMaxScaler().fit_transform(raw)
    table = [[1, 0, 1, 0.98], [0, 0.72, 0.75, 0], [0.36, 1, 0, 1]]
    assert_allclose(scaled, table, atol=0.005)
    for X, nearest, l2, l1 in [(raw, 0, 41.54, 73.2), (scaled, 1, 1.331, 2.392)]:
        for metric, printed in [("euclidean", l2), ("manhattan", l1)]:
            from_third = ck.pairwise_distances(X, metric=metric)[2, :2]
            assert from_third.argmin() == nearest
            assert float(f"{from_third.min():.4g}") == printed


def test_an_offset_costs_no_digits():
    assert ck.pairwise_distances([T], T + np.array([1, 3, 10])).tolist() == [[1, 3, 10]]


@pytest.mark.parametrize("gap", [1e2, 1e5, T])
def test_groups_far_from_each_other_are_as_exact_as_differences(gap):
    X = np.random.default_rng(0).normal(size=(300, 5)) + gap * (np.arange(300) % 3)[:, None]
    assert_allclose(ck.pairwise_distances(X), cdist(X, X), rtol=1e-11)


def test_whole_numbers_are_exact_so_that_ties_stay_ties():
    X = np.random.default_rng(0).integers(100, size=(300, 6))
    assert_array_equal(ck.pairwise_distances(X), cdist(X, X))


def test_unsigned_bytes_do_not_wrap_round():
    X = np.array([[10, 20], [13, 24]], np.uint8)
    assert ck.pairwise_distances(X, metric="manhattan")[0, 1] == 7
    assert ck.pairwise_distances(X)[0, 1] == 5


def test_columns_are_matched_by_name():
    X = pd.DataFrame({"a": [0, 3], "b": [0, 4]})
    assert ck.pairwise_distances(X, X[["b", "a"]]).tolist() == [[0, 5], [5, 0]]


@pytest.mark.parametrize(
    ("metric", "in_scipy"), [("euclidean", "sqeuclidean"), ("manhattan", "cb")]
)
def test_shares_are_each_features_part_of_all_the_distances(metric, in_scipy):
    X = np.random.default_rng(0).normal(size=(20, 3)) * [1, 5, 0] + T
    parts = [pdist(feature[:, None], in_scipy).sum() for feature in X.T]
    assert_allclose(ck.distance_shares(X, metric), parts / pdist(X, in_scipy).sum())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.arange(200_000),), r"320\.0 GB.*random sample"),
        (([[1, 1], [0, 0]], None, "cosine"), "Row 1 of X"),
        (([[1, 1]], [[1, 2, 3]]), "Y has 3 feature"),
        (([1, 2], None, "l7"), "metric must be one of"),
    ],
)
def test_impossible_requests_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        ck.pairwise_distances(*arguments)
