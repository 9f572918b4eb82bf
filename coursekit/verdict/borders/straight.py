"""A valley seen from the side: the samples are counted in windows along a straight line."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from coursekit.methods._core.inputs import Floats, Samples
from coursekit.verdict.drawing import thinned

BINS = 24  # from one centre to the other, and as many again beyond each
WIDTHS = (4, 8, 12, 16)  # of the windows, in bins: the narrowest is too noisy for a sag
DEEP = 0.6  # a sag falls to this share of the counts beside it, however many samples there are
CURVED = 0.05  # of a cluster's spread around a straight line, that a parabola explains
SIDES = np.random.default_rng(0).normal(size=(3, 60))  # to look for one from
FEW = 12  # samples: with fewer in a window, no count can show a clear valley
BLUR = 0.35  # standard deviations: samples so near sideways are in line with each other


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
    positions = _line(A, B)
    widths = _widths(np.vstack([A, B]), positions, np.sort(positions)[len(A)])
    if curved:
        widths **= 4  # so any narrowing at all is fatal
    elif neck:
        widths = np.ones(2)

    below = np.searchsorted(np.sort(positions), np.linspace(-1, 2, 3 * BINS + 1)).astype(float)
    valley, sag = _void(positions[: len(A)], positions[len(A) :]), 0.0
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
    return float(valley), float(sag), (positions[: len(A)], positions[len(A) :])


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


def _widths(X: Samples, positions: Floats, border: float) -> Floats:
    """Return how many times wider than their border the two clusters are, from 1 to 2."""
    X, along = X - X.mean(axis=0), positions - positions.mean()
    aside = X - np.outer(along, along @ X / (along @ along or 1))
    axes = np.linalg.svd(aside, full_matrices=False)
    aside = axes.U[:, : min(2, X.shape[1] - 1)] * len(X) ** 0.5
    off = np.abs(positions - border)
    at_border = off <= max(1 / 8, np.sort(off)[min(FEW - 1, len(X) // 4)])
    apart = cdist(thinned(aside[at_border], 100), aside, "sqeuclidean")
    in_line = np.exp(-apart / (2 * BLUR**2)).mean(axis=0)  # each sample, with the border's
    own = (in_line[at_border].sum() - 1) / (at_border.sum() - 1)
    sides = (~at_border & (positions < border), ~at_border & (positions > border))
    ratios = [own * side.sum() / (in_line[side].sum() + 1e-9) for side in sides]
    return np.clip(ratios, 1, 2) ** _seen(axes.S)


def is_curved(X: Samples) -> bool:
    """Say whether, from some side, a parabola explains more of a cluster's spread than by luck."""
    far = (np.linalg.svd(X - X.mean(axis=0), full_matrices=False).U ** 2).sum(axis=1)
    X = X[far.argsort()[: len(X) - len(X) // 20]]  # a parabola would reach for the strays
    axes = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    white = axes.U[:, :3][:, axes.S[:3] > 1e-6 * axes.S[0]]  # its main axes, each of length 1
    along = white @ SIDES[: white.shape[1]]
    along /= np.linalg.norm(along, axis=0)
    curves = along**2 - 1 / len(X) - along * (along**3).sum(axis=0)  # what no straight line has
    explained = ((white.T @ curves) ** 2).sum(axis=0) / (curves**2).sum(axis=0).clip(1e-12)
    return bool(_seen(axes.S[1:]) * explained.max() > CURVED + 14 / len(X))


def _seen(spreads: Floats) -> float:
    """Return the first two axes' share of the spread that stands out from the noise."""
    signal = (spreads**2 - np.median(spreads**2) if len(spreads) > 2 else spreads**2).clip(1e-12)
    return float(signal[:2].sum() / (signal.sum() or 1))
