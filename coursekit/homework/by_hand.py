"""Self-checks of the calculations by hand. They test an answer backwards and never work one out.

Each returns the id of a mistake in the assignment's key, "wrong", or None if the answer fits.
"""

import numpy as np
from numpy.typing import ArrayLike

from coursekit.homework.questions import TWO_DECIMALS
from coursekit.methods.inputs import Floats


def scaled(answer: Floats, patients: Floats) -> str | None:
    """Scaling back must give the table."""
    if _scales_back(answer, patients, patients):
        return None
    if _scales_back(answer.T, patients.T, patients.T):
        return "wrong_axis"
    return "divided_by_maximum" if _near(answer.max(0), 1) and answer.min() > 0.1 else "wrong"


def newcomer_scaled(answer: Floats, patients: Floats, newcomer: Floats) -> str | None:
    """Scaling back by the three patients' factors must give the newcomer."""
    if _scales_back(answer, newcomer, patients):
        return None
    return "clipped" if answer.min() >= 0 and answer.max() <= 1 else "wrong"


def _scales_back(answer: Floats, original: Floats, fitted: Floats) -> bool:
    low, spread = fitted.min(axis=0), np.ptp(fitted, axis=0)
    return _near(low + answer * spread, original, spread)


def _near(a: ArrayLike, b: ArrayLike, unit: ArrayLike = 1) -> bool:
    return bool(np.all(np.abs(np.subtract(a, b)) <= np.multiply(TWO_DECIMALS, unit)))
