import numpy as np
import pytest

from benchmarks import harness


def test_a_time_does_not_count_unless_the_results_agree():
    case = harness.Case("Sum", lambda n: n + n, {"product": lambda n: n * n})
    with pytest.raises(harness.DisagreementError, match="product"):
        harness.measure(case, 3)


def test_a_row_tells_the_peaks_the_growth_and_a_missed_goal(monkeypatch):
    monkeypatch.setattr(harness, "PAUSE", 0)
    monkeypatch.setattr(harness, "TURN", 1e-9)
    case = harness.Case("Ones", np.ones, {"peer": np.ones}, goals={100_000: 1e9})
    tenth, whole = (harness.measure(case, size) for size in (10_000, 100_000))
    row = dict(zip(harness.HEADER, harness.describe(case, 100_000, whole, tenth), strict=True))
    assert (row["Peer"], row["Peak MB"]) == ("peer", "0.80 / 0.80")
    assert "missed" in row["Goal"] and "memory ×10.0" in row["Growth"]
