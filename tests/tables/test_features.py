import numpy as np
import pandas as pd
import pytest

from coursekit.tables.features import as_table, choose_features

RNG = np.random.default_rng(0)
MASS = RNG.normal(70, 10, 20)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("town", ["Ii", "Oulu"] * 10, "text"),
        ("day", pd.date_range("2024-01-01", periods=20), "dates or times"),
        ("dose", [0.1] * 20, "constant"),
        ("notes", [np.nan] * 20, "empty"),
        ("height", [1.6, 1.7] + [np.nan] * 18, "mostly missing"),
        ("anything", RNG.permutation(20) + 101, "an identifier"),
        ("customerId", [7, 93] * 10, "an identifier"),
        ("Opiskelijanumero", RNG.choice(10**6, 20), "an identifier"),
        ("postinumero", [90100, 33100] * 10, "an identifier"),
        ("stamp", 2**60 + np.arange(20), "too long to compute with"),
        ("cluster", [0, 1] * 10, "probably known classes"),
        ("variety", [1] * 10 + [2] * 10, "probably known classes"),
        ("malic_acid", [1, 3] * 10, None),
        ("price", np.sort(RNG.choice(10**6, 20)), None),
        ("body mass index", MASS / 3, None),
        ("smoker", [True, False] * 10, None),
    ],
)
def test_why_a_column_is_left_out(name, values, reason):
    features, left_out = choose_features(pd.DataFrame({"mass": MASS, name: values}))
    assert left_out == ({name: reason} if reason else {})
    assert list(features) == (["mass"] if reason else ["mass", name])


def test_the_users_choice_overrules_the_guesses():
    table = pd.DataFrame({"id": range(20), "mass": MASS})
    assert choose_features(table, ["id"])[1] == {"mass": "not chosen"}


def test_incomplete_rows_are_dropped_and_the_others_keep_their_positions():
    table = pd.DataFrame({"mass": [1, np.nan, 3, np.inf, 5, 6, 7, 8.5]}, index=list("aabbccdd"))
    assert choose_features(table)[0].index.tolist() == [0, 2, 4, 5, 6, 7]


@pytest.mark.parametrize(
    ("X", "wanted", "message"),
    [
        ("my.csv", None, "read_table"),
        ([1, 2, 3], None, "3 row"),
        ([["a", 1]] * 9, None, "'feature 1' is text; 'feature 2' is constant"),
        (pd.DataFrame([[1, 2]] * 9, columns=["a", "a"]), None, "Two columns are called 'a'"),
        ({"mass": MASS}, ["Mass"], "one of 'mass', not 'Mass'"),
        ({"mass": MASS, "name": ["a"] * 20}, ["name"], "'name' is text"),
        ({"a": MASS, "b": [1.5, 2] + [None] * 18}, ["a", "b"], "Leave out 'b'"),
    ],
)
def test_refusals(X, wanted, message):
    with pytest.raises(ValueError, match=message):
        choose_features(as_table(X), wanted)
