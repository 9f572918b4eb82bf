"""What the cells of a column mean: numbers in either notation, yes or no, codes, dates or text."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date, time, timedelta
from typing import Any

import numpy as np
import pandas as pd

Cell = str | float | date | time | timedelta  # a workbook's cells come with their types

BLANKS = frozenset({"", ".", "..", "...", "…", "-", "–", "—"})
MISSING = BLANKS | {  # in a column of text only if the numbers use them too: NA is Namibia
    *("?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?"),
    *("#PUUTTUU!", "#JAKO/0!", "#ARVO!", "#LUKU!", "#VIITTAUS!", "#NIMI?"),
}
TRUTH = {"true": True, "false": False, "tosi": True, "epätosi": False}
OTHER_MARK = {".": ",", ",": "."}
SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
UNITS = "%€$£"  # Excel writes them beside the number, if the cell's format has one
TO_ASCII = dict(zip("０１２３４５６７８９．，＋－−–", "0123456789.,+---", strict=True))
_UNUSUAL = re.compile(f"[{''.join(TO_ASCII)}]")
_AMOUNT = (
    rf"[€$£]?[\d.,{SPACES}]{{1,20}}[.,]\d++(?:[{SPACES}]?[€$£])?"  # (1) is a note, and 65- an age
)
_OWED = re.compile(rf"^(?:\(({_AMOUNT})\)|({_AMOUNT})-)$", re.MULTILINE)


def _notation(decimal: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:(?:[{SPACES}]\d{{3}})+|(?:[{OTHER_MARK[decimal]}]\d{{3}})+)"
    fraction = r"\.\d*+" if decimal == "." else r",\d++"
    digits = rf"\d++(?:{fraction})?|{grouped}(?:{fraction})?|[{decimal}]\d+|(?i:inf(?:inity)?)"
    sign = rf"[-+]?(?:[€$£][{SPACES}]?)?|[€$£][{SPACES}]?-"
    return rf"(?:{sign})(?:{digits})(?:(?<![fFyY])[eE][-+]?\d+)?+(?:[{SPACES}]?[{UNITS}])?+"


NUMBER = {mark: re.compile(_notation(mark)) for mark in OTHER_MARK}
_ANY_NUMBER = re.compile("|".join(map(_notation, OTHER_MARK)))
_NUMBER_LINES = {mark: re.compile(rf"\n(?:{_notation(mark)}\n)*+") for mark in OTHER_MARK}
_CODE = re.compile(r"\n(?:0\d+|\d{16,})\n")  # a number would lose some of the digits
_CLOCK_LINES = re.compile(r"(?:\n[012]?\d\.[0-5]\d)++\n")  # 9.05, as Finns write the time


def tidy(cell: Cell) -> Cell:
    """Strip a text, and give ä one spelling: macOS may write it as a and two dots."""
    return unicodedata.normalize("NFC", cell).strip() if isinstance(cell, str) else cell


def _plain(text: str) -> str:
    """Replace full-width digits, true minus signs and the negative amounts of bookkeeping."""
    text = text if text.isascii() else _UNUSUAL.sub(lambda c: TO_ASCII[c[0]], text)
    return _OWED.sub(r"-\1\2", text) if "(" in text or "-" in text else text


def is_number(cell: Cell) -> bool:
    """Say whether the cell is a number with a decimal point or a decimal comma."""
    if not isinstance(cell, str):
        return isinstance(cell, int | float)
    return bool(_ANY_NUMBER.fullmatch(_plain(cell)))


def is_text(cell: Cell) -> bool:
    """Say whether the cell is neither a number nor a mark for a missing one."""
    return cell not in MISSING and not is_number(cell)


class Column:
    """One column's distinct cells, and the decimal marks with which all of them read as numbers."""

    parsed: np.ndarray | None = None  # if pandas has read the numbers, the cells are but a sample

    def __init__(self, cells: Sequence[Cell] | np.ndarray, lines: Sequence[int]) -> None:
        self.order, distinct = pd.factorize(np.asarray(cells, dtype=object))
        self.cells, self.lines = list(map(tidy, distinct.tolist())), lines
        self.gaps = MISSING.intersection(self.cells)
        present = [cell for cell in self.cells if cell not in MISSING]
        self.typed = [str(cell) for cell in present if not isinstance(cell, (int, float))]
        self.text = _plain("\n".join(["", *self.typed, ""]))  # faster than cell by cell
        self.is_code = bool(_CODE.search(self.text))
        self.is_whole = "," not in self.text and "." not in self.text
        alike = all(self.text.count(unit) in (0, len(present)) for unit in UNITS)
        plain = self.text.count("\n") == len(self.typed) + 1 and alike and not self.is_code
        marks = "." if self.is_whole else ".,"
        self.marks = {m for m in marks if plain and _NUMBER_LINES[m].fullmatch(self.text)}

    def shows(self, mark: str, decimal: str) -> bool:
        """Say whether `mark` stands before digits, and only this decimal mark fits the column."""
        return self.marks == {decimal} and bool(re.search(rf"[{mark}]\d", self.text))

    def as_numbers(self, decimal: str) -> np.ndarray:
        """Return int64 if every number is written whole and none is missing, else float64."""
        plain = str.maketrans(decimal, ".", SPACES + UNITS + OTHER_MARK[decimal])
        read: dict[Cell, Any] = dict.fromkeys(self.gaps, np.nan)
        read.update(zip(self.typed, self.text.translate(plain).split(), strict=True))
        values = np.array([float(read.get(cell, cell)) for cell in self.cells])
        whole = decimal not in self.text and (abs(values) < 2**53).all() and not (values % 1).any()
        return values.astype(np.int64 if whole else float)[self.order]

    def as_others(self, missing: frozenset[str]) -> Any:
        """Return yes or no as booleans, a workbook's dates as dates, and the rest as text."""
        if all(cell.lower() in TRUTH for cell in self.typed) and not any(
            map(is_number, self.cells)
        ):
            truths = [TRUTH.get(str(cell).lower()) for cell in self.cells]
            return pd.array(truths, "boolean" if self.gaps else "bool")[self.order]
        blanks = missing - {"-"} if "+" in self.typed else missing
        cells = [None if c in blanks else c if type(c) is str else _kept(c) for c in self.cells]
        return pd.Series(cells).array[self.order]

    def stray(self) -> str | None:
        """Return one of the few cells that keep the column from being numbers."""
        sample = [self.cells[i] for i in self.order[:200] if self.cells[i] not in MISSING]
        if self.marks or self.is_code or 2 * sum(map(is_number, sample)) <= len(sample):
            return None
        fits = [[n.fullmatch(_plain(c)) for c in self.typed] for n in NUMBER.values()]
        usual = min(fits, key=lambda fit: fit.count(None))
        with_unit = (cell for cell in self.typed if set(cell) & set(UNITS))
        return self.typed[usual.index(None)] if None in usual else next(with_unit)

    def quote(self, cell: str) -> str:
        """Name a cell and its line for a message."""
        position = int(np.argmax(self.order == list(map(str, self.cells)).index(cell)))
        return f"{cell[:60]!r} on line {self.lines[position]}"


def _kept(cell: Cell) -> Cell:
    return pd.Timestamp(cell) if isinstance(cell, date) else str(cell) if is_number(cell) else cell


def decimal_marks(columns: list[Column], separator: str, decimal: str | None) -> list[str]:
    """Return each column's decimal mark: "" if it is not numbers, and "?" if either would do."""
    shown = {mark: {d for d in ".," if any(c.shows(mark, d) for c in columns)} for mark in ".,"}
    commas, points = decimal == "," or (not decimal and "," in shown[","]), "." in shown["."]

    def settle(column: Column) -> str:
        if not column.marks or (commas and _CLOCK_LINES.fullmatch(column.text)):
            return ""
        if len(column.marks) == 1:
            return min(column.marks)
        mark = "," if "," in column.text else "."  # is 1,234 about one, or about a thousand?
        if decimal or len(shown[mark]) == 1:
            return decimal or min(shown[mark])
        either = shown[mark] or commas or separator in (";", "\t")
        return "." if not either and (mark == "." or (points and separator == ",")) else "?"

    return list(map(settle, columns))


def interpret(
    columns: dict[str, Column], separator: str, decimal: str | None
) -> tuple[pd.DataFrame, list[str]]:
    """Return the table, and a notice for each column that a stray cell turns into text."""
    table, notices = {}, []
    gaps = {gap for column in columns.values() if column.marks for gap in column.gaps}
    marks = decimal_marks(list(columns.values()), separator, decimal)
    for (name, column), mark in zip(columns.items(), marks, strict=True):
        if mark == "?":
            seen = "," if "," in column.text else "."
            cell = next(cell for cell in column.typed if seen in _plain(cell))
            raise ValueError(
                f"In column {name!r}, {column.quote(cell)} may have decimals or thousands. Give "
                f'decimal="{seen}" if they are decimals, or decimal="{OTHER_MARK[seen]}" if they '
                "are thousands."
            )
        if column.parsed is not None:
            table[name] = column.parsed
        else:
            table[name] = column.as_numbers(mark) if mark else column.as_others(BLANKS | gaps)
        if stray := column.stray():
            notices.append(
                f"Column {name!r} is read as text, because {column.quote(stray)} is not a number "
                "like the others. If it should be one, mend the cell or empty it."
            )
    return pd.DataFrame(table), notices
