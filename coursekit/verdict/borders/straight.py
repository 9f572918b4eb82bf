"""A valley seen from the side: the samples are counted in windows along a straight line."""

import numpy as np
from numpy.typing import ArrayLike

from coursekit.methods._core.inputs import Floats, Samples
from coursekit.verdict.borders import bends

BINS = 24  # from one centre to the other, and as many again beyond each
WIDTHS = (4, 8, 12, 16)  # of the windows, in bins: the narrowest is too noisy for a sag
DEEP = 0.6  # a sag falls to this share of the counts beside it, however many samples there are
FEW = 12  # samples: with fewer in a window, no count can show a clear valley


def measure(
    A: Samples, B: Samples, curved: bool, neck: bool
) -> tuple[float, float, tuple[Floats, Floats]]:
    """Return the valley and the sag between two clusters, and their samples' positions.

    Seen from the side, a bent band has heavy ends and a light middle, though it is equally crowded
    all along. So a narrow border counts in full only as a `neck` between two straight clusters.

    >>> heap = np.arange(30.0)[:, None]
    >>> round(measure(heap, heap + 90, curved=False, neck=True)[0])
    6
    """
    positions, widths = _line(A, B), np.ones(2)
    a, b, in_order = positions[: len(A)], positions[len(A) :], np.sort(positions)
    if curved or not neck:
        widths = bends.widths(np.vstack([A, B]), positions, in_order[len(A)])
    if curved:
        widths **= 4  # so any narrowing at all is fatal

    below = np.searchsorted(in_order, np.linspace(-1, 2, 3 * BINS + 1)).astype(float)
    valley, sag = _void(a, b), 0.0
    for width in WIDTHS:
        counts = below[width:] - below[:-width]  # in the window that starts at each bin
        at = np.arange(BINS // 6, BINS - BINS // 6 + 1) + BINS - width // 2  # clear of the centres
        left, right = counts / widths[:, None]
        peaks = np.minimum(
            np.maximum.accumulate(left)[at - width],
            np.maximum.accumulate(right[::-1])[::-1][at + width],
        )
        valley = max(valley, excess(peaks, counts[at]).max())
        if width > WIDTHS[0]:
            sag = max(sag, _sag(left[at - width], counts[at], right[at + width]).max())
    return float(valley), float(sag), (a, b)


def excess(high: ArrayLike, low: ArrayLike) -> Floats:
    """Return by how many standard errors one count exceeds another that should be equal to it.

    This is the likelihood-ratio form of (high − low) / √(high + low), which suits small counts.

    >>> excess([60, 12], [40, 0]).round(1).tolist()
    [2.0, 4.1]
    """
    a, b = np.maximum(high, 1e-12), np.maximum(low, 1e-12)
    deviance = 2 * (a * np.log(2 * a / (a + b)) + b * np.log(2 * b / (a + b)))
    return np.sign(a - b) * np.sqrt(np.abs(deviance))


def _sag(left: Floats, middle: Floats, right: Floats) -> Floats:
    """Compare the middle count with the geometric mean, which no flat or bell shape falls below."""
    left, middle, right = left + 0.5, middle + 0.5, right + 0.5  # so that none is 0
    expected = np.sqrt(left * right)
    error = np.sqrt(1 + expected / left / 4 + expected / right / 4) / 2  # of a count's root
    sag = (np.sqrt(expected) - np.sqrt(middle)) / error
    return np.where(middle < DEEP * expected, sag, 0)


def _void(a: Floats, b: Floats) -> float:
    """Return the valley that an empty stretch makes, even between groups too small to count.

    The chance that it dwarfs m even steps beside it is (their length / all of it) to the m.
    """
    void, sides = max(b.min() - a.max(), 0), (np.sort(a)[-FEW:], np.sort(b)[:FEW])
    return min(np.sqrt(2 * (len(s) - 1) * np.log1p(void / (np.ptp(s) + 1e-9))) for s in sides)


def _line(A: Samples, B: Samples) -> Floats:
    """Return each sample's position on Fisher's discriminant, the line that best tells A from B.

    With many features, such a line would find a gap in anything it was fitted to, so each sample
    is placed on the line that the other samples give.
    """
    step = B.mean(axis=0) - A.mean(axis=0)
    offsets = np.concatenate([A - A.mean(axis=0), B - B.mean(axis=0)])
    scatter = offsets.T @ offsets
    ridge = np.trace(scatter) / len(offsets) + 1e-9 * step @ step  # tames what few samples miss
    inverse = np.linalg.inv(scatter + ridge * np.eye(len(step)))
    direction = inverse @ step
    length = step @ direction or 1.0
    # Leaving a sample out shifts its centre and shrinks the scatter: Sherman and Morrison's rule.
    in_b = np.repeat([0, 1], [len(A), len(B)])
    pull = np.where(in_b, -1 / (len(B) - 1), 1 / (len(A) - 1))
    leverage, ahead = ((offsets @ inverse) * offsets).sum(axis=1), offsets @ direction
    boost = 1 / (1 / (1 + np.abs(pull)) - leverage)
    shifted = ahead + pull * leverage
    lengths = length + pull * (ahead + shifted) + boost * shifted**2
    return in_b + boost * shifted / lengths
