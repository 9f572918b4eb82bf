import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_moons

import coursekit as ck
from benchmarks.assessment import BANDS, LUMPS, mixture
from coursekit.verdict import chance, drawing, rows
from coursekit.verdict.report import wording

THREE = ck.datasets.blobs([[0, 0], [9, 0], [4, 9]], 40)
X, GROUPS = THREE.X.to_numpy(), THREE.y.to_numpy()
NOISE = np.random.default_rng(1).normal(size=(120, 5))
MORE_LUMPS = {
    "yes or no": lambda rng, n, d: rng.normal(size=(n, d + 2)) > 0,
    "copies": lambda rng, n, d: rng.normal(size=(n // 4, d)).repeat(4, axis=0),
    "rounded copies": lambda rng, n, d: rng.normal(size=(n // 5, 2)).round(1).repeat(5, axis=0),
    "one feature": lambda rng, n, d: rng.normal(size=n),
}


def same(a, b):
    return ck.adjusted_rand_score(a, b) == 1


def messy():
    """Three groups, with a skewed feature, gaps, an empty row, an outlier and text."""
    table = pd.DataFrame(
        {"x": X[:, 0], "size": np.exp(X[:, 1] / 2 + NOISE[:, 1] / 4), "z": X.sum(1)}
    )
    table.iloc[[3, 50], 0], table.iloc[7], table.iloc[9, 2] = np.nan, np.nan, 900
    return table.assign(town=np.array(["Ii", "Oulu", "Kemi"])[GROUPS]).set_axis([7] * 120)


@pytest.mark.parametrize("kind", LUMPS | MORE_LUMPS)
def test_one_lump_is_no_evidence(kind):
    rng = np.random.default_rng(0)
    for n, d in ((300, 2), (100, 8)):
        assert ck.assess((LUMPS | MORE_LUMPS)[kind](rng, n, d)).labels.tolist() == [0] * n


@pytest.mark.parametrize("sign", [1, -1])
def test_a_pile_at_a_ceiling_or_a_floor_is_no_cluster(sign):
    for seed in range(3):
        scores = np.random.default_rng(seed).multivariate_normal(
            [92, 92], [[324, 160], [160, 324]], 2000
        )
        assert ck.assess(sign * scores.clip(max=100).round(1)).n_clusters == 1


@pytest.mark.parametrize("unit", [1, 1000])
def test_uneven_steps_are_no_gaps_in_any_unit(unit):
    rng = np.random.default_rng(5)
    assert ck.assess(np.c_[rng.choice(BANDS, 600) / unit, rng.normal(size=600)]).n_clusters == 1


@pytest.mark.parametrize(("d", "k"), [(10, 2), (5, 4), (2, 8), (2, 14)])
def test_separated_groups_in_unlike_units_are_counted(d, k):
    assert ck.assess(mixture(np.random.default_rng(k), 50 * k, d, k)).n_clusters == k


def test_many_equal_rows_beyond_a_gap_are_a_cluster():
    table = np.vstack([NOISE[:60, :2], np.full((40, 2), 9)])
    assert same(np.arange(100) // 60, ck.assess(table).labels)


def test_a_feature_that_is_nearly_always_zero_drowns_nothing():
    rare = np.zeros((120, 4))
    rare[[5, 45, 85, 100], range(4)], rare[[6, 46, 86, 101], range(4)] = 1, 2
    assert ck.assess(np.c_[X, rare]).n_clusters == 3


@pytest.mark.parametrize("unit", [1, 1000])
def test_groups_that_standardising_squeezes_are_found_in_any_unit(unit):
    data = ck.datasets.blobs([[9 * i, 0] for i in range(20)], 30)
    table = data.X * [1, unit]
    result = ck.assess(table)
    assert (result.scaling, same(data.y, result.labels)) == ("local", True)
    assert same(ck.assess(table, scaling=result.scaling).labels, result.labels)
    exec(result.code, names := {"X": table})
    assert names["labels"].tolist() == result.labels.tolist()


def test_a_given_scaling_is_kept_and_the_report_points_to_a_better_one():
    result = ck.assess(ck.datasets.blobs([[9 * i, 0] for i in range(12)], 15).X, scaling="standard")
    assert "Under raw scaling there are 12 separated clusters." in result._repr_html_()


def test_a_group_amid_four_others_is_found():
    places = [[0, 0], [6, 0], [0, 6], [6, 6], [3, 3]]
    found = [ck.assess(ck.datasets.blobs(places, 40, 0.9, seed).X).n_clusters for seed in range(10)]
    assert found.count(5) >= 9


@pytest.mark.parametrize(
    "table",
    [X + 1.7e9, X.round(), NOISE[:, 0] + 9 * GROUPS, np.c_[X, NOISE], X @ NOISE[:50, :2].T],
    ids=["offset", "rounded", "one feature", "noise features", "fifty features"],
)
def test_the_groups_are_found_in_disguise(table):
    result = ck.assess(table)
    assert result.n_clusters == 3
    assert ck.adjusted_rand_score(GROUPS, result.labels) > 0.85


@pytest.mark.parametrize(
    ("data", "method"),
    [
        (THREE, "k-means"),
        (ck.datasets.stripes(), "Gaussian mixture"),
        (ck.datasets.rings(), "single linkage"),
    ],
)
def test_the_method_fits_the_shape_and_its_code_gives_the_same(data, method):
    result = ck.assess(data.X, scaling="raw")
    assert (result.method, result.chosen.separated) == (method, True)
    assert ck.adjusted_rand_score(data.y, result.labels) > 0.97
    exec(result.code, names := {"X": data.X})
    assert names["labels"].tolist() == result.labels.tolist()


@pytest.mark.parametrize("seed", range(3))
def test_moons_that_touch_are_told_by_the_valley_along_their_border(seed):
    X, y = make_moons(1500, noise=0.13, random_state=seed)
    result = ck.assess(X)
    assert ck.adjusted_rand_score(y, result.labels) > 0.9
    assert result.chosen.winds


def test_moons_that_do_not_touch_are_separated_and_their_code_gives_the_same():
    X, y = make_moons(400, noise=0.07, random_state=0)
    result = ck.assess(X, scaling="raw")
    assert (result.method, result.chosen.separated) == ("single linkage", True)
    assert ck.adjusted_rand_score(y, result.labels) > 0.97
    exec(result.code, names := {"X": X})
    assert names["labels"].tolist() == result.labels.tolist()


def test_three_spiral_arms_are_three_clusters_and_one_arm_is_one():
    t = np.linspace(0.5, 3, 120) * np.pi
    turned = t + 2 * np.pi / 3 * np.arange(3)[:, None]
    arms = np.random.default_rng(0).normal(np.dstack([t * np.cos(turned), t * np.sin(turned)]), 0.1)
    assert same(np.arange(360) // 120, ck.assess(np.vstack(arms)).labels)
    assert ck.assess(arms[0]).n_clusters == 1


@pytest.mark.parametrize("method", drawing.METHODS)
@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
def test_each_methods_code_draws_what_the_method_does(method):
    Z = make_moons(1600, noise=0.07, random_state=0)[0]  # enough rows to be thinned
    drawn = drawing.Methods(Z).draw(method, 2)
    exec(drawn.code, names := {"Z": Z, "ck": ck, "np": np})
    assert names["model"].predict(Z).tolist() == drawn.predict(Z).tolist()


@pytest.mark.parametrize(("name", "k"), [("wine", 3), ("breast_cancer", 2), ("penguins", 3)])
def test_real_classes_are_found_in_any_order_and_unit_and_from_any_seed(name, k):
    data, rng = ck.datasets.load(name), np.random.default_rng(0)
    result = ck.assess(data.X)
    assert (result.n_clusters, result.chosen.separated) == (k, False)
    assert ck.adjusted_rand_score(data.y, result.labels) > 0.6
    order, table = rng.permutation(len(data.X)), data.X.to_numpy()
    other = rng.permutation(table[order], axis=1) * 10 ** rng.uniform(-9, 9, table.shape[1])
    assert same(ck.assess(other, random_state=7).labels, result.labels[order])


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (messy(), {}),
        (messy(), {"columns": ["x", "size", "town"], "scaling": "robust", "k": 4}),
        (X.repeat(2, axis=0).tolist(), {}),
        (X @ NOISE[:50, :2].T, {}),
    ],
    ids=["messy", "a category", "copies in a list", "fifty features"],
)
def test_the_code_and_predict_give_the_same_labels(table, options):
    result = ck.assess(table, **options)
    exec(result.code, names := {"X": table})
    assert names["labels"].tolist() == result.labels.tolist()
    assert result.predict(table[:12]).tolist() == result.labels[:12].tolist()


def test_a_messy_table_is_mended_and_all_of_it_is_said():
    table = messy()
    result = ck.assess(table)
    pd.testing.assert_frame_equal(table, messy())
    assert np.flatnonzero(result.labels < 0).tolist() == [7]
    assert same(np.delete(GROUPS, [7, 9]), np.delete(result.labels, [7, 9]))
    assert result.outliers["z"].tolist() == [900]
    assert (result.typical.groupby("cluster")["town"].nunique() == 1).all()
    for said in ("1 row of 120 had too much", "In 2 rows, missing", "skewed size", "(a category)"):
        assert said in result._repr_html_()


def test_new_rows_are_matched_by_their_columns_names():
    result = ck.assess(THREE.X)
    new = pd.DataFrame({"feature 2": [9, 0, np.nan], "feature 1": [4, 9, np.nan]})
    assert result.predict(new).tolist() == [result.labels[80], result.labels[40], -1]
    with pytest.raises(ValueError, match="lack the column 'feature 1'"):
        result.predict(new[["feature 2"]])


def test_wild_outliers_are_listed_and_hide_nothing():
    result = ck.assess(np.vstack([X, [[900, 2], [3, -50_000]]]))
    assert result.outliers.index.tolist() == [121, 120]
    assert same(GROUPS, result.labels[:120])
    medians = [np.median(result.table[result.labels == cluster], axis=0) for cluster in range(3)]
    np.testing.assert_allclose(result.clusters, medians)


def test_the_headline_owns_up_to_a_group_that_was_left_out():
    table = THREE.X.assign(third=np.where(GROUPS == 2, np.nan, NOISE[:, 0]))
    assert str(ck.assess(table)) == (
        "2 separated clusters. 33% of the rows were left out for missing values."
    )


def test_a_large_table_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(rows, "MOST_ROWS", 90)
    result = ck.assess(X)
    assert "random sample of 90 rows" in result._repr_html_()
    assert same(GROUPS, result.labels)


def test_a_forced_count_is_no_evidence():
    result = ck.assess(np.c_[X, NOISE], columns=["feature 1", "feature 2"], scaling="mean", k=5)
    assert result.verdict == "5 clusters, as you asked. The data shows 3 separated clusters."
    assert (result.scaling, len(set(result.labels))) == ("mean", 5)
    assert list(result.scalings.index) == ["mean", "standard", "min-max", "robust", "raw"]
    assert wording.stability(result).startswith("You set k = 5, and a forced count is no evidence.")


@pytest.mark.parametrize(
    ("found", "agreement", "word"),
    [
        ([3, 3, 3, 3, 3], 0.95, "Stable"),
        ([3, 3, 2, 3, 3], 0.9, "Fairly stable"),
        ([3, 2, 3, 4, 3], 0.9, "Unstable"),
        ([3, 3, 3, 3, 3], 0.4, "Unstable"),
    ],
)
def test_the_headline_carries_the_doubt(found, agreement, word):
    result = ck.assess(X)
    vars(result)["resamples"] = pd.DataFrame({"clusters": found, "agreement": agreement})
    assert wording.stability(result).startswith(f"{word}.")
    assert ("unstable" in result.verdict) == (word == "Unstable")


@pytest.mark.parametrize("table", [[0, 1, 2, 10, 11, 12], NOISE[:20, [0, 0]], NOISE[:30]])
def test_a_report_on_few_rows_says_that_they_show_little_and_what_was_tried(table):
    report = ck.assess(table)._repr_html_()
    assert "so few rows" in report
    assert "<td>k-means</td><td>2</td>" in report


@pytest.mark.parametrize("table", [[1, 2, 3, 4, 5, 9000], [0, 0, 0, 0, 0, 0, 0, 9000]])
def test_a_report_is_made_of_the_few_rows_that_an_outlier_leaves(table):
    assert "No evidence of clusters." in ck.assess(table)._repr_html_()


@pytest.mark.parametrize("size", [6, 9])
def test_a_void_parts_groups_that_are_too_small_to_count(size):
    groups = np.arange(2 * size) // size
    assert same(groups, ck.assess(NOISE[: 2 * size, :2] + 100 * groups[:, None]).labels)


@pytest.mark.parametrize(
    ("spare", "verdict"),
    [
        (0.02, "2 overlapping clusters."),
        (0.005, "2 overlapping clusters, but it is a close call."),
        (-0.005, "No evidence of clusters, but it is a close call."),
        (-0.02, "No evidence of clusters."),
    ],
)
def test_a_verdict_that_hangs_on_the_simulations_says_so(spare, verdict, monkeypatch):
    cancer = ck.datasets.load("breast_cancer").X
    lead = ck.assess(cancer).chosen.lead
    monkeypatch.setattr(chance, "MARGIN", lead - spare)
    monkeypatch.setattr(wording, "_is_unstable", lambda result: False)
    assert ck.assess(cancer).verdict == verdict


@pytest.mark.parametrize("options", [{"k": 0}, {"k": 2.5}, {"k": 120}, {"scaling": "log"}])
def test_meaningless_options_are_refused(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        ck.assess(X, **options)


def test_too_few_rows_with_values_are_blamed_on_the_emptiest_column():
    with pytest.raises(ValueError, match="Leave out 'b'"):
        ck.assess({"a": NOISE[:20, 0], "b": [1.5, 2, 4] + [None] * 17}, columns=["a", "b"])
