"""Write a table so that a spreadsheet shows its text as text."""

from pathlib import Path

import pandas as pd


def as_text(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    >>> as_text("=1+1"), as_text(-1)
    ("'=1+1", -1)
    """
    runs = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if runs else cell


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write UTF-8 with the byte-order mark that Excel needs to show ä and ö."""
    safe = table.copy()
    for name in table.select_dtypes(exclude="number"):
        safe[name] = table[name].map(as_text)
    safe.rename(columns=as_text).to_csv(path, index=False, encoding="utf-8-sig")
