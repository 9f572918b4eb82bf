"""What the cells of a column mean: numbers in either notation, codes, text or nothing."""

import re
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

Cell = str | float  # a workbook's numbers need no interpreting, so they stay numbers

BLANKS = frozenset({"", ".", "..", "...", "…", "-", "–", "—"})
MISSING = BLANKS | {  # in a column of text only if the numbers use them too: NA is Namibia
    *("?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?"),
    *("#PUUTTUU!", "#JAKO/0!", "#ARVO!", "#LUKU!", "#VIITTAUS!", "#NIMI?"),
}
OTHER_MARK = {".": ",", ",": "."}
SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
UNITS = "%€"  # Excel writes them after the number, if the cell's format has one


def _notation(decimal: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:(?:[{SPACES}]\d{{3}})+|(?:[{OTHER_MARK[decimal]}]\d{{3}})+)"
    digits = rf"\d++(?:[{decimal}]\d++)?|{grouped}(?:[{decimal}]\d+)?|[{decimal}]\d+"
    return rf"[-+−–]?(?:{digits})(?:[eE][-+−]?\d+)?+(?:[{SPACES}]?[{UNITS}])?+"


NUMBER = {mark: re.compile(_notation(mark)) for mark in OTHER_MARK}
_NUMBER_LINES = {mark: re.compile(rf"\n(?:{_notation(mark)}\n)*+") for mark in OTHER_MARK}
_CODE = re.compile(r"\n(?:0\d+|\d{16,})\n")  # a number would lose some of the digits
_CLOCK_LINES = re.compile(r"(?:\n[012]?\d\.[0-5]\d)+\n")  # 9.05, as Finns write the time


def is_number(cell: Cell) -> bool:
    """Say whether the cell is a number with a decimal point or a decimal comma."""
    return not isinstance(cell, str) or any(number.fullmatch(cell) for number in NUMBER.values())


def is_text(cell: Cell) -> bool:
    """Say whether the cell is neither a number nor a mark for a missing one."""
    return cell not in MISSING and not is_number(cell)


class Column:
    """One column's cells, and the decimal marks with which all of them read as numbers."""

    def __init__(self, name: str, cells: Sequence[Cell], lines: Sequence[int]) -> None:
        self.name, self.cells, self.lines = name, cells, lines
        self.gaps = MISSING.intersection(cells)
        present = [cell for cell in cells if cell not in MISSING] if self.gaps else cells
        self.typed = [cell for cell in present if isinstance(cell, str)]
        self.text = "\n".join(["", *self.typed, ""])  # one text is read faster than many cells
        self.is_code = bool(_CODE.search(self.text))
        alike = all(self.text.count(unit) in (0, len(present)) for unit in UNITS)
        plain = self.text.count("\n") == len(self.typed) + 1 and alike and not self.is_code
        marks = "." if "," not in self.text and "." not in self.text else ".,"
        self.marks = {m for m in marks if plain and _NUMBER_LINES[m].fullmatch(self.text)}

    def shows(self, mark: str, decimal: str) -> bool:
        """Say whether the column holds `mark` and can only be read with this decimal mark."""
        return self.marks == {decimal} and mark in self.text

    def as_numbers(self, decimal: str) -> pd.Series:
        """Return int64 if every number is written whole and none is missing, else float64."""
        plain = str.maketrans(f"{decimal}−–", ".--", SPACES + UNITS + OTHER_MARK[decimal])
        values = np.array(self.text.translate(plain).split(), dtype=float)
        if len(values) < len(self.cells):
            read: dict[Cell, float] = dict(zip(self.typed, values.tolist(), strict=True))
            read |= dict.fromkeys(self.gaps, np.nan)
            values = np.array([read.get(cell, cell) for cell in self.cells], dtype=float)
        whole = decimal not in self.text and (abs(values) < 2**53).all() and not (values % 1).any()
        return pd.Series(values.astype(np.int64) if whole else values)

    def as_text(self, missing: frozenset[str]) -> pd.Series:
        """Return the cells as they were typed. Warn if a few of them keep it from being numbers."""
        sample = [cell for cell in self.cells[:1000] if cell not in MISSING]
        if not self.marks and not self.is_code and 2 * sum(map(is_number, sample)) > len(sample):
            usual = max(NUMBER.values(), key=lambda n: sum(map(bool, map(n.fullmatch, self.typed))))
            unlike = [cell for cell in self.typed if not usual.fullmatch(cell)]
            odd = (unlike or [cell for cell in self.typed if cell[-1] in UNITS])[0]
            warnings.warn(
                f"Column {self.name!r} is read as text, because {self.quote(odd)} is not a number "
                "like the others. If it should be one, mend the cell or empty it.",
                stacklevel=2,
            )
        blanks = missing - {"-"} if "+" in self.typed else missing
        return pd.Series([None if cell in blanks else str(cell) for cell in self.cells])

    def quote(self, cell: Cell) -> str:
        """Name a cell and its line for a message."""
        return f"{cell!r} on line {self.lines[self.cells.index(cell)]}"


def interpret(columns: list[Column], separator: str | None, decimal: str | None) -> pd.DataFrame:
    """Turn the columns that are numbers into numbers, and leave the others as text."""
    table = {}
    gaps = {gap for column in columns if column.marks for gap in column.gaps}
    commas = decimal == "," or (not decimal and any(column.shows(",", ",") for column in columns))
    for column in columns:
        if not column.marks or (commas and _CLOCK_LINES.fullmatch(column.text)):
            table[column.name] = column.as_text(BLANKS | gaps)
        elif len(column.marks) == 1:
            table[column.name] = column.as_numbers(*column.marks)
        else:
            mark = decimal or _settle_mark(column, columns, separator)
            table[column.name] = column.as_numbers(mark)
    return pd.DataFrame(table)


def _settle_mark(column: Column, columns: list[Column], separator: str | None) -> str:
    """Decide whether 1,234 or 1.234 is about one or about a thousand, by the rest of the table."""
    mark = "," if "," in column.text else "."
    other = OTHER_MARK[mark]
    shown = {decimal for decimal in ".," if any(c.shows(mark, decimal) for c in columns)}
    if not shown and separator not in (";", "\t"):  # those two come with either notation
        commas = any(c.shows(",", ",") for c in columns)
        points = any(c.shows(".", ".") for c in columns)
        if not commas and (mark == "." or (points and separator == ",")):
            return "."
    if len(shown) == 1:
        return shown.pop()
    cell = next(cell for cell in column.typed if mark in cell)
    raise ValueError(
        f"In column {column.name!r}, {column.quote(cell)} may have decimals or thousands. "
        f'Give decimal="{mark}" if they are decimals, or decimal="{other}" if they are thousands.'
    )
