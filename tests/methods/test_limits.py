import numpy as np
import pytest

from coursekit.methods import limits


@pytest.mark.parametrize("shape", [(1, 1), (3, 70_000), (70_000, 3), (300, 700)])
def test_tiles_cover_a_table_once_in_small_pieces(shape):
    covered = np.zeros(shape, int)
    for tile in limits.tiles(*shape):
        covered[tile] += 1
        assert covered[tile].size <= limits.BLOCK_CELLS
    assert (covered == 1).all()


def test_quick_work_is_silent(capsys):
    assert list(limits.progress("abc", "Letters")) == ["a", "b", "c"]
    assert capsys.readouterr().err == ""


def test_slow_work_shows_progress_and_wipes_it(capsys, monkeypatch):
    monkeypatch.setattr(limits, "PATIENCE", -1)
    assert list(limits.progress("abc", "Letters", 3)) == ["a", "b", "c"]
    *_, shown, wiped, end = capsys.readouterr().err.split("\r")
    assert shown.startswith("Letters: ") and shown.endswith(" of 3")
    assert (wiped, end) == (" " * len(shown), "")
