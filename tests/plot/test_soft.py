import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

import coursekit as ck
from coursekit.plot.soft import ellipses, memberships
from coursekit.plot.style import color


def test_a_sure_sample_is_solid_and_an_undecided_one_hollow():
    shares = [[1, 0], [0.5, 0.5], [0, 1]]
    ax = memberships([0, 1, 2], shares, centers=[-1, 3], colors=[2, 0], ax=Figure().subplots())
    faces = {x: to_rgb(line.get_markerfacecolor()) for line in ax.lines for x in line.get_xdata()}
    assert sorted(faces) == [-1, 0, 1, 2, 3]
    assert np.allclose([faces[x] for x in range(3)], [to_rgb(c) for c in (color(2), "w", color(0))])


@pytest.mark.parametrize("kind", ["full", "diag", "spherical"])
def test_ellipses_lie_at_one_and_two_standard_deviations(kind):
    X = np.random.default_rng(0).normal(size=(50, 2)) @ [[3, 1], [0, 1]]
    mixture = ck.GaussianMixture(1, kind).fit(X).mixture_
    ax = ellipses(mixture, ax=Figure().subplots())
    for size, line in zip([1, 2], ax.lines, strict=True):
        gaps = line.get_xydata() - mixture.means
        assert np.allclose((gaps @ np.linalg.inv(mixture.matrices[0]) * gaps).sum(axis=1), size**2)


def test_mismatched_results_are_refused():
    with pytest.raises(ValueError, match="two features, not 1"):
        ellipses(ck.GaussianMixture().fit([0, 1]).mixture_, ax=Figure().subplots())
    with pytest.raises(ValueError, match="2 samples, but shares has 1"):
        memberships([0, 1], [[1, 0]], ax=Figure().subplots())
