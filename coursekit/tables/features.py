"""Which columns of a table are features, and why the others are not.

Only a column's values decide. Its name and the order of the rows never do.
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from coursekit.methods._core.inputs import LARGEST_EXACT_INTEGER, check_choice

FEWEST_ROWS = 6
MOST_CATEGORIES = 12
LONG_RUN = 15  # steps of 1 between values that never repeat
CATEGORY, IDENTIFIER = "a category", "an identifier"


def as_table(X: Any) -> pd.DataFrame:
    """Return an array, list or DataFrame as a DataFrame whose columns are named by texts."""
    if not isinstance(X, dict) and np.ndim(X) not in (1, 2):
        raise ValueError("X must be a table, such as dataset.X or ck.read_table(path).")
    table = (X if isinstance(X, pd.DataFrame) else pd.DataFrame(X)).infer_objects()
    unnamed = isinstance(table.columns, pd.RangeIndex) and not hasattr(X, "columns")
    table = table.rename(columns=lambda name: f"feature {name + 1}" if unnamed else str(name))
    if table.columns.has_duplicates:
        name = table.columns[table.columns.duplicated()][0]
        raise ValueError(f"Two columns are called {name!r}. Rename one of them.")
    return table


def choose_features(
    table: pd.DataFrame, wanted: Sequence[str] | None = None, exclude: Sequence[str] = ()
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Return the features, indexed by position, and why each other column is left out.

    Any category splits a table in parts, so it is a feature only if it is `wanted`, or if most
    columns are yes or no.

    >>> table = pd.DataFrame({"id": range(6), "sex": list("FFFMMM"), "mass": [1.5, 2, 4] * 2})
    >>> choose_features(table)[1]
    {'id': 'an identifier', 'sex': 'a category'}
    """
    if len(table) < FEWEST_ROWS:
        raise ValueError(f"The table has {len(table)} row(s). Give at least {FEWEST_ROWS}.")
    excluded = _names(exclude, "exclude", table)
    reasons = {
        name: "excluded" if name in excluded else _why_not(table[name]) for name in table.columns
    }
    if wanted is None:
        if table.shape[1] > 1:
            reasons = {name: why or _why_unwise(table[name]) for name, why in reasons.items()}
        yes_no = [name for name in reasons if reasons[name] == CATEGORY and is_numeric(table[name])]
        if len(yes_no) > list(reasons.values()).count(""):
            reasons |= dict.fromkeys(yes_no, "")
    else:
        chosen = [name for name in _names(wanted, "columns", table) if name not in excluded]
        for name in chosen:
            if reasons[name] not in ("", CATEGORY):
                raise ValueError(f"Column {name!r} is {reasons[name]}, so leave it out.")
        reasons = {name: "" if name in chosen else "not chosen" for name in reasons}
    if all(reasons.values()):
        listed = "; ".join(f"{name!r} is {why}" for name, why in list(reasons.items())[:8])
        raise ValueError(
            f"No column is a measurement: {listed}. Give columns of measurements, or name the "
            "columns to use."
        )
    features = as_numbers(table[[name for name, why in reasons.items() if not why]], like=table)
    return features, {name: why for name, why in reasons.items() if why}


def as_numbers(table: pd.DataFrame, like: pd.DataFrame) -> pd.DataFrame:
    """Return the columns as floats. A text column of `like` gives a 0/1 column for each value."""
    named = [name for name in table if not is_numeric(like[name])]
    for name in table.columns.difference(named):
        if not is_numeric(table[name]) and table[name].notna().any():
            raise ValueError(f"Column {name!r} must hold numbers.")
    numbers = pd.get_dummies(table, columns=named, prefix_sep=": ").astype(float)
    return numbers.replace([np.inf, -np.inf], np.nan).reset_index(drop=True)


def is_numeric(column: pd.Series) -> bool:
    """Say whether a column holds numbers, or yes and no."""
    return column.dtype.kind in "biuf"


def is_category(column: pd.Series) -> bool:
    """Say whether a column has two values, or a few texts that each occur often."""
    most = 2 if is_numeric(column) else min(MOST_CATEGORIES, column.count() // 3)
    return bool(2 <= column.nunique() <= most)


def short_labels(names: Sequence[str]) -> list[str]:
    """Fit names on two axes, by leaving out their middles: a unit often stands last.

    >>> short_labels([f"Income of the households, {m}, euros a year" for m in ("mean", "sd")])
    ['…mean, euros a year', '…sd, euros a year']
    """

    def fitted(name: str) -> str:
        return name if len(name) <= 38 else f"{name[:24]}…{name[-13:]}"

    if len(set(map(fitted, names))) < len(set(names)):  # start where they begin to differ
        shared = len(list(takewhile(lambda both: len(set(both)) == 1, zip(*names, strict=False))))
        names = ["…" + name[name.rfind(" ", 0, shared) + 1 or shared :] for name in names]
    return list(map(fitted, names))


def _names(given: Sequence[str], option: str, table: pd.DataFrame) -> list[str]:
    names = [given] if isinstance(given, str) else [str(name) for name in given]
    for name in names:
        check_choice(name, f"Each of {option}", list(table.columns))
    return names


def _why_not(column: pd.Series) -> str:
    if column.isna().all():
        return "empty"
    if column.dtype.kind in "mM":
        return "dates or times"
    if is_category(column):
        return CATEGORY
    if not is_numeric(column):
        return "text"
    if column.dtype.kind in "iu" and column.astype(float).abs().max() > LARGEST_EXACT_INTEGER:
        return "too long to compute with"
    return "constant" if _finite(column).nunique() < 2 else ""


def _why_unwise(column: pd.Series) -> str:
    values = _finite(column)
    if len(values) < len(column) / 2:
        return "mostly missing"
    if (values % 1).any() or values.nunique() < 0.9 * len(values):
        return ""
    # A measurement that so often differs by 1 would sometimes differ by 0.
    runs = (np.diff(np.sort(values)) == 1).sum()
    counts_rows = values.is_unique and runs >= min(LONG_RUN, 0.8 * len(values))
    digits = np.log10(values.clip(1)).astype(int) + 1
    # Phone numbers are long, and of one or two lengths. Large amounts vary more, or are round.
    long = digits.min() >= 6 + digits.nunique() and (values % 10 == 0).mean() < 0.5
    return IDENTIFIER if counts_rows or (long and digits.nunique() <= 2) else ""


def _finite(column: pd.Series) -> pd.Series:
    values = column.astype(float)
    return values[np.isfinite(values)]
