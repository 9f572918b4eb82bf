import pytest

import coursekit as ck
from coursekit.datasets.trips import car_trips


@pytest.mark.parametrize("seed", range(5))
def test_the_scaling_decides_whether_k_means_finds_the_cars_whatever_the_seed(seed):
    trips = car_trips(random_state=seed)
    raw, scaled = (
        ck.adjusted_rand_score(trips.y, ck.KMeans(2, random_state=0).fit_predict(X))
        for X in (trips.X, ck.scale(trips.X, "min-max"))
    )
    assert raw < 0.1 < 0.9 < scaled
    assert trips.description.startswith("Simulated")
