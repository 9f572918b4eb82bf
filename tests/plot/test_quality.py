import pytest
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from coursekit.plot.quality import elbow, silhouette
from coursekit.plot.style import color


def test_the_elbow_rings_only_a_chosen_k():
    assert len(elbow([1, 2, 3], [9, 3, 2], ax=Figure().subplots()).lines) == 1
    curve, ring = elbow([1, 2, 3], [9, 3, 2], chosen=2, ax=Figure().subplots()).lines
    assert curve.get_xydata().tolist() == [[1, 9], [2, 3], [3, 2]]
    assert ring.get_xydata().tolist() == [[2, 3]]
    with pytest.raises(ValueError, match="one score for each"):
        elbow([1, 2], [9], ax=Figure().subplots())


def test_silhouette_bars_are_sorted_within_clusters_and_keep_their_colours():
    ax = silhouette([0.2, -0.7, 0.9, 0.4], [0, 1, 0, 1], colors=[3, 1], ax=Figure().subplots())
    (bars,) = ax.collections
    assert [path.vertices[1:5:2, 0].tolist() for path in bars.get_paths()] == [
        [0.9, 0.2],
        [0.4, -0.7],
    ]
    assert tuple(bars.get_facecolor()[0]) == to_rgba(color(3))
    assert ax.lines[0].get_xdata()[0] == pytest.approx(0.2)
    assert ax.get_xlim()[0] < -0.7
