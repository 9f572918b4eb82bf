"""Where the table is among a file's rows: titles, then names, then data, then notes."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NoReturn

from coursekit.tables.columns import MISSING, Cell, Column, is_number, is_text
from coursekit.tables.text import SAMPLE, Rows

SUMMARY = re.compile(
    r"(grand )?totals?|sum|mean|summa|(kaikki )?yhteensä|yht\.?|keskiarvo|totalt",
    re.IGNORECASE,
)
NOTE = re.compile(r"\D+:(\s|$)|(\S+\s+){7}")  # "Source: …", or a sentence


class Layout:
    """Tells names from data by what a row holds in the columns that are mostly numbers."""

    def __init__(self, rows: Rows) -> None:
        self.rows, self.lines = rows, list(rows)
        sample = [rows[line] for line in self.lines[:SAMPLE]]
        sample = [row for row in sample if any(map(is_number, row))] or sample
        self.width = Counter(map(len, reversed(sample))).most_common(1)[0][0]
        columns = list(zip(*(row for row in sample if len(row) == self.width), strict=True))
        self.used = sum(cells.count("") < len(cells) for cells in columns)
        self.numeric = [
            i
            for i, cells in enumerate(columns)
            if sum(map(is_number, cells)) >= max(1, sum(map(is_text, cells)))
        ]

    def values(self, line: int) -> list[Cell]:
        """Return what the line holds in the columns of numbers."""
        return [self.rows[line][i] for i in self.numeric if i < len(self.rows[line])]

    def filled(self, line: int) -> int:
        return len(self.rows[line]) - self.rows[line].count("")

    def is_wide(self, line: int) -> bool:
        """Say whether the line reaches across the table, as a title or a comment does not."""
        row = self.rows[line]
        comment = str(row[0]).startswith("#") and len(row) != self.width
        return 2 * self.filled(line) > self.used and not comment

    def is_names(self, line: int) -> bool:
        return self.is_wide(line) and 2 * sum(map(is_text, self.values(line))) > len(self.numeric)

    def is_data(self, line: int) -> bool:
        comment = re.match(r"#($|\D)", str(self.rows[line][0]))
        numbers = any(map(is_number, self.values(line)))
        return self.is_wide(line) and numbers and not comment and not self.is_names(line)

    def is_units(self, line: int) -> bool:
        """Say whether the line could go on with the names above it."""
        values = self.values(line) if line in self.rows else []
        return any(map(is_text, values)) and not any(map(is_number, values))

    def find_header(self) -> int:
        """Return the line of the column names, or 0 if there is none."""
        first = next(filter(self.is_data, self.lines), None)
        if first is None:
            return next(filter(self.is_wide, self.lines), self.lines[0])
        above = [line for line in self.lines if line < first]
        names = [line for line in above if self.is_names(line)]
        plain = [line for line in names if not str(self.rows[line][0]).startswith("#")]
        if plain:
            header = plain[-1]
            if header - 1 not in plain or len(self.rows[header - 1]) != self.width:
                return header
            if self.filled(header) < self.filled(header - 1):  # units under some of the names
                return header - 1
            _refuse(f"Lines {header - 1} and {header} both look like column names.")
        if names and names[-1] == above[-1] and len(self.rows[names[-1]]) == self.width:
            return names[-1]  # a comment, as NumPy writes its header
        if self._numbers_are_names(first):
            return first
        title = self._start_without_names() - 1
        if title in above and not str(self.rows[title][0]).startswith("#"):
            _refuse(
                f"Line {title} does not have a name for each of the {self.used} columns. "
                "If the cells are cut wrongly, give separator=."
            )
        if later := next(filter(self.is_names, self.lines[len(above) : SAMPLE]), None):
            _refuse(f"Line {later} looks like column names, but there are numbers above it.")
        return 0

    def _numbers_are_names(self, line: int) -> bool:
        values = self.values(line)
        below = [self.values(other) for other in self.lines[:SAMPLE] if other > line]
        if any(map(is_text, values)) or (_are_years(values) and not any(map(_are_years, below))):
            return True
        year = _are_years(values, 1) and not any(_are_years(row, 1) for row in below)
        if year or (_are_steps(values) and not all(map(_are_steps, below))):
            _refuse(f"The numbers on line {line} may be column names or data.")
        return False

    def columns(self, header: int) -> list[Column]:
        """Return the columns under `header`, less notes and totals at the bottom."""
        if header:
            names, start = self._names(header)
        else:
            names, start = [""] * self.width, self._start_without_names()
        body = self._without_notes([line for line in self.lines if line >= start])
        if not body:
            raise ValueError("There are no rows of data under the column names.")
        self._check_rows(body, names, header)
        while self._ends_in_summary(body):
            warnings.warn(f"Line {body.pop()} is left out: it sums up the others.", stacklevel=2)
        width, padding = len(names), ("",) * len(names)
        grid = list(chain.from_iterable((self.rows[line] + padding)[:width] for line in body))
        columns: dict[str, Column] = {}
        for i, name in enumerate(names):
            cells = grid[i::width]
            if name or cells.count("") < len(cells):
                name = " ".join(name.split()) or f"column {len(columns) + 1}"
                while name in columns:
                    name += f" (column {len(columns) + 1})"
                columns[name] = Column(name, cells, body)
        return list(columns.values())

    def _names(self, header: int) -> tuple[list[str], int]:
        """Return the names, with any headings above or units below, and the line after them."""
        names, below = list(map(str, self.rows[header])), header + 1
        above = self.rows.get(header - 1, ())
        if len(above) == len(names) and _repeat(names) and not _repeat(_joined(above, names)):
            return _joined(above, names), below
        if not self.is_units(below) or len(self.rows[below]) != len(names):
            return names, below
        if sum(map(is_text, self.values(below))) < 2 and self.rows[below][0] != "":
            return names, below  # a sample with a word in place of a number
        return _joined(names, self.rows[below]), below + 1

    def _start_without_names(self) -> int:
        start = next(filter(self.is_data, self.lines), self.lines[0])
        while (
            len(self.rows.get(start - 1, ())) == self.width
            and set(self.values(start - 1)) <= MISSING
        ):
            start -= 1
        return start

    def _without_notes(self, body: list[int]) -> list[int]:
        end, wordy = len(body), body and NOTE.match(str(self.rows[body[0]][0]))
        for position in reversed(range(1, len(body))):
            line, row = body[position], self.rows[body[position]]
            if any(cell != "" and not is_text(cell) for cell in self.values(line)):
                break
            lone = self.filled(line) == 1 < self.used
            if not (self.numeric or lone):
                break
            sentence = (NOTE.match(str(row[0])) and not wordy) or self.is_units(line)
            apart = line - 1 not in self.rows and not self.is_wide(line)
            if len(row) != self.width or apart or (lone and sentence):
                end = position
        return body[:end]

    def _check_rows(self, body: list[int], names: list[str], header: int) -> None:
        needed = max((i + 1 for i, name in enumerate(names) if name), default=self.used)
        apart = {line for line in body if line - 1 not in self.rows}
        starts = apart - {body[0]} if 2 * len(apart) <= len(body) else set()  # unless double-spaced
        for line in body:
            row = self.rows[line]
            if len(row) < needed or any(row[len(names) :]):
                raise ValueError(
                    f"Line {line} has {len(row)} cell(s), but the table has {len(names)} columns. "
                    "Give every row one cell a column, remove subheadings, and put quotation marks "
                    "around a cell that holds the separator. Or give the right separator=."
                )
            if row == self.rows.get(header) or (line in starts and self.is_names(line)):
                _refuse(f"Another table seems to begin on line {line}. Keep one table in the file.")

    def _ends_in_summary(self, body: list[int]) -> bool:
        labels = (SUMMARY.fullmatch(str(cell).rstrip(":")) for cell in self.rows[body[-1]])
        return len(body) > 2 and any(
            label and all(self.rows[line][i] != label.string for line in body[:-1])
            for i, label in enumerate(labels)
        )


def _repeat(names: list[str]) -> bool:
    named = list(filter(None, names))
    return len(set(named)) < len(named)


def _joined(upper: Sequence[Cell], lower: Sequence[Cell]) -> list[str]:
    """Join two lines of names. A heading reaches to the right as far as the next one."""
    names, heading = [], ""
    for above, below in zip(map(str, upper), map(str, lower), strict=True):
        heading = above or heading
        names.append(f"{heading} {below}" if below else above)
    return names


def _whole_numbers(cells: list[Cell]) -> list[int]:
    return [int(cell) for cell in cells] if all(str(c).isdecimal() for c in cells) else []


def _are_years(cells: list[Cell], at_least: int = 2) -> bool:
    years = _whole_numbers(cells)
    near = all(0 < abs(b - a) <= 10 for a, b in pairwise(years))
    return len(years) >= at_least and near and 1800 < years[0] < 2100


def _are_steps(cells: list[Cell]) -> bool:
    steps = [b - a for a, b in pairwise(_whole_numbers(cells))]
    return len(steps) > 1 and min(steps) == max(steps) > 0


def _refuse(doubt: str) -> NoReturn:
    raise ValueError(f"{doubt} Give header= the line number of the column names, or 0 for none.")
