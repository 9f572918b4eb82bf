"""Each student's own data, drawn from their student number.

A variant is built so that it has no ties and takes the same steps as every other. None is solved
here.
"""

from __future__ import annotations

import hashlib
import re
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from coursekit import datasets

if TYPE_CHECKING:
    from numpy.typing import NDArray


def tidy_number(number: object) -> str:
    """Return a student number without spaces, case or leading zeros, or "" if it is not one.

    >>> tidy_number(" 0123 456"), tidy_number("H12345"), tidy_number("my number")
    ('123456', 'h12345', '')
    """
    text = "".join(str(number).split()).lower().lstrip("0")
    return text if re.fullmatch(r"[a-z]*[0-9][0-9a-z-]*", text) else ""


def read_number(source: str) -> str:
    """Return the student number typed in a cell, without running the cell.

    >>> read_number('STUDENT_NUMBER = "0123456"  # mine')
    '123456'
    """
    typed = re.findall(r"""^STUDENT_NUMBER\s*=\s*["']?([^"'#;\n]*)""", source, re.MULTILINE)
    return tidy_number(typed[-1]) if typed else ""


def generator(number: object, topic: str) -> np.random.RandomState:
    """Return the random numbers of one student for one topic. An empty number is for practice.

    NumPy promises never to change `RandomState`, so student and grader draw the same numbers.
    """
    if number != "" and not tidy_number(number):
        raise ValueError(f'{number!r} is not a student number. Write it like "2412345".')
    digest = hashlib.sha256(f"{topic} {tidy_number(number)}".encode()).digest()
    return np.random.RandomState(list(digest))


def three_patients(number: object) -> tuple[pd.DataFrame, pd.Series[Any]]:
    """Simulate patients A, B and C, and a newcomer. Scaling changes C's nearest neighbour."""
    rng = generator(number, "patients")
    # In fiftieths of each range: C is near A in the widest feature, and near B in the others.
    c, newcomer = rng.randint([38, 38, 1], [50, 50, 20]), rng.randint([51, 1, -10], [61, 50, 0])
    steps = np.array([[0, 0, 0], [50, 50, 50], c, newcomer]) - 25
    middle = rng.randint([70, 80, 290], [85, 95, 340])
    values = (middle + steps * rng.choice([-1, 1], 3) * [1, 1, 5]) / [10, 1, 1]
    columns = ["glucose (mmol/l)", "pulse (1/min)", "platelets (10⁹/l)"]
    table = pd.DataFrame(values, index=["A", "B", "C", "newcomer"], columns=columns)
    return table.iloc[:3], table.iloc[3]


def penguins(number: object) -> tuple[pd.DataFrame, NDArray[Any], NDArray[Any]]:
    """Draw 60 penguins of each species: their measurements, species and part of the split."""
    rng, birds = generator(number, "penguins"), datasets.load("penguins")
    species = np.asarray(birds.y, dtype=str)
    rows = [rng.permutation(np.flatnonzero(species == name))[:60] for name in np.unique(species)]
    parts = np.tile(np.repeat(["train", "validation", "test"], [30, 15, 15]), 3)
    order = rng.permutation(len(parts))
    chosen = np.concatenate(rows)[order]
    return birds.X.iloc[chosen].reset_index(drop=True), species[chosen], parts[order]
