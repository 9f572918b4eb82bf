"""The signs that two clusters are really one bent band, which a straight line would misjudge."""

import numpy as np
from scipy.spatial.distance import cdist

from coursekit.methods._core.inputs import Floats, Samples
from coursekit.verdict.drawing import thinned

BLUR = 0.35  # standard deviations: samples so near sideways are in line with each other
NEAR, FEWEST = 1 / 8, 12  # a border's samples: those so near it on the line, or else so many
CURVED = 0.05  # of a cluster's spread around a straight line, that a parabola explains
SIDES = np.random.default_rng(0).normal(size=(3, 60))  # to look for one from


def widths(X: Samples, positions: Floats, border: float) -> Floats:
    """Return how many times wider than their border the two clusters are, from 1 to 2."""
    X, along = X - X.mean(axis=0), positions - positions.mean()
    aside = X - np.outer(along, along @ X / (along @ along or 1))
    axes = np.linalg.svd(aside, full_matrices=False)
    aside = axes.U[:, : min(2, X.shape[1] - 1)] * len(X) ** 0.5
    off = np.abs(positions - border)
    at_border = off <= max(NEAR, np.sort(off)[min(FEWEST - 1, len(X) // 4)])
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
