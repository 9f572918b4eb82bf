import numpy as np
import pandas as pd
import pytest

import coursekit as ck


def test_every_sample_lands_in_one_part_with_its_own_class():
    parts = ck.split(np.arange(100), np.arange(100) * 2, test=0.07, random_state=0)
    assert [len(part.X) for part in parts] == [73, 20, 7]
    assert sorted(np.concatenate([part.X for part in parts])) == list(range(100))
    assert all((part.y == 2 * part.X).all() and (part.rows == part.X).all() for part in parts)


def test_the_seed_decides_the_deal():
    first, again, other = (ck.split(range(50), random_state=s).test.X.tolist() for s in (1, 1, 2))
    assert first == again != other


def test_frames_keep_their_columns_and_index():
    X = pd.DataFrame({"a": range(10)}, index=list("abcdefghij"))
    test = ck.split(X, X["a"], random_state=0).test
    pd.testing.assert_frame_equal(test.X, X.loc[test.y.index])


@pytest.mark.parametrize("seed", range(20))
def test_stratified_parts_have_every_class_in_proportion(seed):
    rng = np.random.default_rng(seed)
    counts = rng.integers(10, 80, size=rng.integers(2, 8))
    y = np.repeat(np.arange(len(counts)), counts)
    parts = ck.split(y, y, test=0.15, random_state=seed, stratify=True)
    for part, plain in zip(parts, ck.split(y, test=0.15), strict=True):
        assert len(part.y) == len(plain.X)
        assert np.abs(np.bincount(part.y) - counts * len(part.y) / len(y)).max() < 1.5


def test_a_rare_class_is_in_each_part_or_there_is_a_message():
    y = ["common"] * 18 + ["rare"] * 2
    train, validation, test = ck.split(range(20), y, validation=0, stratify=True)
    assert "rare" in train.y and "rare" in test.y and not len(validation.y)
    with pytest.raises(ValueError, match="'rare' has 2 sample"):
        ck.split(range(20), y, stratify=True)


@pytest.mark.parametrize("shares", [(0.2, 0.2), (0.45, 0.4), (0.1, 0.7), (0.7, 0.1)])
@pytest.mark.parametrize("counts", [(3, 3, 30), (3, 4, 5, 28), (3, 3, 3, 3, 88)])
def test_rare_classes_reach_every_part_whatever_the_shares(counts, shares):
    y = np.repeat(np.arange(len(counts)), counts)
    for part, plain in zip(ck.split(y, y, *shares, 0, True), ck.split(y, y, *shares), strict=True):
        assert (len(set(part.y)), len(part.y)) == (len(counts), len(plain.y))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"test": 20}, "test must be a share"),
        ({"validation": -0.1}, "validation must be a share"),
        ({"test": 0.5, "validation": 0.5}, "none of the 10"),
        ({"y": [0, 1]}, "y has 2"),
        ({"stratify": True}, "give y"),
        ({"y": [0, 1] * 5, "test": 0.1, "stratify": True}, "cannot hold all 2"),
    ],
)
def test_impossible_requests_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        ck.split(range(10), **arguments)
