import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.cluster import hierarchy as scipy_tree

import coursekit as ck
from coursekit.plot.style import GREY, PALE

POINTS = np.random.default_rng(0).normal(size=(12, 2))
TREE = ck.AgglomerativeClustering().fit(POINTS).hierarchy_


def draw(tree=TREE, *args, **options):
    return ck.plot.dendrogram(tree, *args, **options, ax=Figure().subplots())


def bridges(ax, color=None):
    lines = [line for line in ax.lines if line.get_linestyle() == "-"]
    corners = [line.get_xydata() for line in lines if color in (None, line.get_color())]
    return np.concatenate(corners).reshape(-1, 5, 2)[:, :4]


def test_the_bridges_and_names_stand_where_scipy_puts_them():
    table = TREE.to_linkage()
    table[:, :2] = TREE.children
    expected = scipy_tree.dendrogram(table, no_plot=True)
    outlines = np.dstack([(np.array(expected["icoord"]) - 5) / 10, expected["dcoord"]])
    ax = draw(names=range(12))
    assert sorted(bridges(ax).tolist()) == sorted(outlines.tolist())
    assert [text.get_text() for text in ax.get_xticklabels()] == expected["ivl"]


def test_each_sample_wears_the_colour_and_marker_of_the_scatter_plot():
    labels, colors = TREE.cut(3), [4, 0, 2]
    ax = draw(TREE, labels, colors=colors)
    scatter = ck.plot.clusters(POINTS, labels, colors=colors, ax=Figure().subplots())
    feet = {(line.get_color(), line.get_marker()): line.get_xdata() for line in ax.lines}
    for cluster, line in enumerate(scatter.lines):
        rows = TREE.order[feet[line.get_color(), line.get_marker()]]
        assert sorted(rows) == np.flatnonzero(labels == cluster).tolist()
    assert len(bridges(ax, GREY)) == 2


def test_merges_still_to_come_are_pale():
    assert bridges(draw(merges=4), PALE)[:, 1, 1].tolist() == TREE.heights[4:].tolist()


@pytest.mark.parametrize("X", [np.arange(1200) ** 2, [1, 1], [1]])
def test_deep_and_flat_trees_are_drawn(X):
    ax = draw(ck.AgglomerativeClustering(1, "single").fit(X).hierarchy_)
    ax.figure.draw_without_rendering()
    assert len(bridges(ax)) == len(X) - 1


def test_names_stay_text():
    ax = draw(names=[r"$\oops$"] * 12)
    ax.figure.draw_without_rendering()
    assert ax.get_xticklabels()[0].get_text() == r"\$\oops\$"


@pytest.mark.parametrize("args", [(POINTS,), (TREE, [0, 1]), (TREE, None, ["a"])])
def test_what_does_not_fit_is_refused(args):
    with pytest.raises(ValueError, match=r"hierarchy_|one a sample"):
        draw(*args)
