import numpy as np
import pytest
from sklearn import datasets

import coursekit as ck


@pytest.mark.parametrize("name", ["wine", "breast_cancer", "digits"])
def test_tables_equal_scikit_learns_copies(name):
    ours, theirs = ck.datasets.load(name), getattr(datasets, f"load_{name}")()
    assert np.array_equal(ours.X, theirs.data)
    assert ck.adjusted_rand_score(ours.y, theirs.target) == 1


def test_unmeasured_penguins_leave_every_part():
    penguins = ck.datasets.load("penguins")
    assert len(penguins.X.dropna()) == len(penguins.y) == len(penguins.other) == 342


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="'wine'"):
        ck.datasets.load("vine")


def test_blobs_have_the_centres_and_spreads_asked_for():
    data = ck.datasets.blobs([[0, 0], [9, 5]], sizes=[4000, 2000], spread=[[1, 2], [3, 0.5]])
    groups = data.X.groupby(data.y)
    assert np.allclose(groups.mean(), [[0, 0], [9, 5]], atol=0.2)
    assert np.allclose(groups.std(), [[1, 2], [3, 0.5]], rtol=0.05)


@pytest.mark.parametrize("make", [ck.datasets.rings, ck.datasets.stripes, ck.datasets.uniform])
def test_generators_follow_their_seed_and_say_that_they_simulate(make):
    assert make(random_state=1).X.equals(make(random_state=1).X)
    assert not make(random_state=1).X.equals(make(random_state=2).X)
    assert make().description.startswith("Simulated")
