import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import preprocessing

import coursekit as ck

BY_FEATURE = [ck.MinMaxScaler, ck.MeanNormalizer, ck.StandardScaler, ck.RobustScaler]


@pytest.mark.parametrize("shape", [(2, 1), (7, 3), (9_001, 5), (40, 900)])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (ck.MinMaxScaler(), preprocessing.MinMaxScaler()),
        (ck.StandardScaler(), preprocessing.StandardScaler()),
        (ck.RobustScaler(), preprocessing.RobustScaler()),
        (ck.UnitVectorScaler(), preprocessing.Normalizer()),
        (ck.UnitVectorScaler("l1"), preprocessing.Normalizer("l1")),
    ],
)
def test_scalers_agree_with_scikit_learn_on_new_samples(ours, theirs, shape):
    train, test = np.random.default_rng(0).normal(3, 2, (2, *shape))
    assert_allclose(ours.fit(train).transform(test), theirs.fit(train).transform(test), atol=1e-12)
    for name in vars(ours).keys() & vars(theirs).keys() - {"norm"}:
        assert_allclose(getattr(ours, name), getattr(theirs, name), err_msg=name)


def test_mean_normalisation_is_the_slides_formula():
    X = np.random.default_rng(0).normal(size=(50, 3))
    assert_allclose(ck.scale(X, "mean"), (X - X.mean(axis=0)) / np.ptp(X, axis=0))


@pytest.mark.parametrize("scaler", BY_FEATURE)
def test_inverse_transform_returns_the_frame_that_went_in(scaler):
    X = pd.DataFrame({"a": [1.0, 2, 9], "b": 0.1}, index=list("xyz"))
    fitted = scaler().fit(X)
    pd.testing.assert_frame_equal(fitted.inverse_transform(fitted.transform(X)), X)


@pytest.mark.parametrize("scaler", BY_FEATURE)
def test_a_constant_feature_becomes_exactly_zero(scaler):
    assert not scaler().fit_transform([0.1] * 3).any()


@pytest.mark.parametrize("scaler", BY_FEATURE)
@pytest.mark.parametrize(("unit", "offset"), [(1e-200, 0), (1e90, 0), (1, 1.7e9)])
def test_a_features_unit_and_offset_make_no_difference(scaler, unit, offset):
    x = np.array([0, 1, 2, 10, 11, 12])
    scaled = scaler().fit_transform(np.column_stack([x, x * unit + offset]))
    assert_allclose(scaled[:, 1], scaled[:, 0], rtol=1e-14)


def test_min_max_is_exact_at_both_ends_however_narrow_the_range():
    assert ck.scale([1, 6], "min-max").ravel().tolist() == [0, 1]
    assert_allclose(ck.scale(np.float32([4e-7, 5e-7, 6e-7]), "min-max").ravel(), [0, 0.5, 1], 1e-6)


def test_short_vectors_still_have_a_direction():
    X = [[3e-17, 4e-17], [3e-200, 4e-200], [3, 4]]
    assert_allclose(ck.scale(X, "unit-vector"), [[0.6, 0.8]] * 3, rtol=1e-15)


@pytest.mark.parametrize("norm", ["l1", "l2"])
def test_a_zero_row_is_named(norm):
    with pytest.raises(ValueError, match="Row 70000 of X"):
        ck.UnitVectorScaler(norm).fit_transform([*[1] * 70_000, 0])


def test_slide_4_prints_124_values_and_we_get_each_of_them():
    X, printed = ck.datasets.load("lecture_18").X, ck.datasets.load("lecture_18_printed").X
    ours = np.hstack([ck.scale(X, "min-max"), ck.scale(X, "unit-vector")])
    on_slide = printed.notna().to_numpy()
    assert on_slide.sum() == 124
    assert ours.round(2)[on_slide].tolist() == printed.to_numpy()[on_slide].tolist()
