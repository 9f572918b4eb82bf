"""nbval never moves a slider, so this moves every control of every lesson."""

import io

import numpy as np
import pytest
from PIL import Image

from tests.lessons.sweep import LESSONS, explorers_of, moves, positions


def is_cut_off(png):
    """Tell whether any ink reaches the edge of a picture."""
    ink = np.asarray(Image.open(io.BytesIO(png)).convert("L")) < 200
    return ink[[0, -1]].any() or ink[:, [0, -1]].any()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_every_control_through_its_range(lesson):
    explorers = explorers_of(lesson)
    assert explorers
    for explorer in explorers:
        pictures = {explorer.png}
        for control, value in moves(explorer):
            control.value = value
            assert explorer.caption
            assert not is_cut_off(explorer.png), explorer.values
            pictures.add(explorer.png)
        assert len(pictures) > 1
        for end in (0, -1):  # and all controls at one end together
            for control in reversed(explorer.controls.values()):
                control.value = positions(control, 2)[end]
            assert not is_cut_off(explorer.png), explorer.values
        explorer.close()
