import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors

from coursekit.methods.distances import METRICS
from coursekit.methods.outliers import center_outlier_scores, neighbor_outlier_scores

X = np.random.default_rng(0).normal(size=(300, 4))


@pytest.mark.parametrize("metric", METRICS)
def test_neighbour_scores_agree_with_scikit_learn(metric):
    distances, _ = NearestNeighbors(n_neighbors=7, metric=metric).fit(X).kneighbors()
    assert_allclose(neighbor_outlier_scores(X, 7, metric), distances.mean(axis=1))


def test_a_duplicate_is_a_neighbour_but_the_sample_itself_is_not():
    assert neighbor_outlier_scores([0, 0, 3], 1).tolist() == [0, 0, 3]


def test_centre_scores_agree_with_scipy():
    assert_allclose(center_outlier_scores(X, X[:3] / 2), cdist(X, X[:3] / 2).min(axis=1))
    assert_allclose(center_outlier_scores(X), cdist(X, [np.median(X, axis=0)])[:, 0])


def test_centres_are_matched_by_column_name():
    table = pd.DataFrame({"a": [0, 3], "b": [10, 14]})
    assert center_outlier_scores(table, table.loc[:0, ["b", "a"]]).tolist() == [0, 5]


def test_groups_far_from_each_other_are_scored_exactly():
    far = np.r_[[0, 1, 3], 1.7e9 + np.array([0, 1, 3])]
    assert neighbor_outlier_scores(far, 1).tolist() == [1, 1, 2] * 2
    assert center_outlier_scores(far, [0, 1.7e9]).tolist() == [0, 1, 3] * 2


def test_meaningless_requests_are_refused():
    with pytest.raises(ValueError, match="n_neighbors must be a whole number from 1 to 2"):
        neighbor_outlier_scores([1, 2, 3], 3)
    with pytest.raises(ValueError, match="single sample"):
        neighbor_outlier_scores([1])
    with pytest.raises(ValueError, match="centers has 2 feature"):
        center_outlier_scores(X, [[0, 0]])
