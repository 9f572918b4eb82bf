import pytest

from coursekit.datasets.people import customers, study_records


@pytest.mark.parametrize("simulate", [customers, study_records])
def test_the_tables_are_seeded_plausible_and_called_simulated(simulate):
    data = simulate()
    assert data.description.startswith("Simulated")
    assert data.X.equals(simulate(0).X)
    assert not data.X.equals(simulate(1).X)
    assert data.X.min(axis=None) >= 0
    assert data.X.filter(like="%").max(axis=None) <= 100
    assert data.y[:30].nunique() > 1


def test_each_row_keeps_its_group():
    shop, course = customers(), study_records()
    highest = ["daily top-up", "weekly shop", "bargain hunter"]
    assert shop.X.groupby(shop.y).mean().idxmax().tolist() == highest
    assert course.X.groupby(course.y).mean().idxmin()["right (%)"] == "stuck"
