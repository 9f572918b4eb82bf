"""A valley of any shape: even the most crowded crossing must be emptier than the clusters."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import kl_div

from coursekit.methods._core.inputs import Floats, Samples
from coursekit.verdict.drawing import thinned

CROWDS = np.array([0, 1, 2, 3, 5, 8, 12])  # the balls tried are as wide as holds so many samples
USUAL_LENGTH, MOST_LENGTH = 5, 20  # of a border, in ballfuls of samples beside it


def measure(A: Samples, B: Samples) -> tuple[float, float, tuple[Floats, Floats]]:
    """Return the valley, no sag, and the samples' positions by their distance from the other side.

    The valley is how far the count in a ball on the best crossing falls short of a typical ball's.
    Chance leaves a short gap somewhere in many a thin band, but seldom a long one. So a border
    longer than usual adds to the depth, and a shorter one takes from it.

    >>> angles = np.linspace(0, 2 * np.pi, 100, endpoint=False)
    >>> ring = np.c_[np.cos(angles), np.sin(angles)]
    >>> measure(ring, 2 * ring)[0] > 4 > measure(ring[:50], ring[50:])[0]
    True
    """
    both = thinned(np.arange(len(A) + len(B)))
    A, B = A[both[both < len(A)]], B[both[both >= len(A)] - len(A)]
    apart = cdist(A, B)
    in_b, in_a = apart.argmin(axis=1), apart.argmin(axis=0)
    facing = in_a[in_b] == np.arange(len(A))  # each is the other's nearest across the border
    crossings = (A[facing] + B[in_b[facing]]) / 2
    crowds = CROWDS[len(both) >= CROWDS + 2]  # the two facing samples do not count
    radii = np.sort(cdist(crossings, np.vstack([A, B])))[:, crowds + 1].min(axis=0)

    typical = np.minimum(_typical_crowds(A, radii), _typical_crowds(B, radii))
    shortfall = np.sign(typical - crowds) * np.sqrt(2 * kl_div(crowds, typical + 1e-9))  # Poisson's
    a, b = apart.min(axis=1), apart.min(axis=0)
    beside = (np.r_[a, b] <= 3 * radii[:, None]).sum(axis=1)
    length = (beside / (typical + 1)).clip(1e-9, MOST_LENGTH)
    valley = (shortfall + 1.2 * np.log(length / USUAL_LENGTH)).max()
    return max(0.0, float(valley)), 0.0, ((1 - a / np.median(a)) / 2, (1 + b / np.median(b)) / 2)


def _typical_crowds(X: Samples, radii: Floats) -> Floats:
    """Return how many other samples the median sample has within each radius."""
    return np.median((cdist(thinned(X, 50), X) <= radii[:, None, None]).sum(axis=2), axis=1) - 1
