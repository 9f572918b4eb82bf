import numpy as np
import pytest
from matplotlib.figure import Figure

from coursekit.plot.unsupervised import images


def test_images_are_tiled_row_by_row_with_blank_lines_between():
    ax = images(np.arange(12).reshape(3, 4), columns=2, ax=Figure().subplots())
    assert ax.images[0].get_array().filled(-1).tolist() == [
        [0, 1, -1, 4, 5],
        [2, 3, -1, 6, 7],
        [-1, -1, -1, -1, -1],
        [8, 9, -1, -1, -1],
        [10, 11, -1, -1, -1],
    ]


@pytest.mark.parametrize("X", [np.ones((2, 5)), np.ones(64)])
def test_rows_that_are_not_square_images_are_refused(X):
    with pytest.raises(ValueError, match="do not make a square image"):
        images(X)
