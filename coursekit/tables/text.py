"""From the bytes of a text file to rows of cells."""

import csv
import io
import math
import re
import unicodedata
from collections import Counter
from itertools import islice

from charset_normalizer import from_bytes

from coursekit.tables.columns import NUMBER, Cell, is_number

Rows = dict[int, tuple[Cell, ...]]  # the rows that are not empty, by line number
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of trust: almost any bytes pass as the last
SAMPLE = 200  # lines that are enough to tell the layout


def read_text(data: bytes, separator: str | None) -> tuple[Rows, str]:
    """Return the rows and the separator between their cells."""
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)  # digits look "messy"
    decoded = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    if decoded is None or "\0" in (text := str(decoded)):
        raise ValueError(
            "This is neither an Excel workbook nor text in UTF-8, UTF-16 or Windows-1252. "
            'Save it as "CSV UTF-8" or as xlsx.'
        )
    text = unicodedata.normalize("NFC", text.removeprefix("\ufeff"))
    if text.lstrip().startswith(("<?xml", "<!", "<html", "<table", "{", "[{", "[\n", "%PDF")):
        raise ValueError("This is a web page, JSON or PDF, not a table. Save it as CSV or xlsx.")
    lines = io.StringIO(text, newline=None).readlines()
    separator = separator or _find_separator(lines)
    try:
        rows = _split(lines, separator, strict=True)
    except csv.Error as error:
        raise ValueError(
            f"A quotation mark on line {error} is not closed at the end of its cell. Mend it."
        ) from None
    return _without_padding(rows) if separator == "\t" else rows, separator


def _split(lines: list[str], separator: str, strict: bool = False) -> Rows:
    if separator == " ":
        lines = [re.sub(r"^#\s+", "#", line.strip().replace("\t", " ")) for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: Rows = {}
    line = 1
    try:
        for cells in reader:
            if strict and (reader.line_num > line or (cells and "\n" in cells[-1])):
                # One stray quotation mark would swallow the lines below it without a word.
                spanned = lines[line - 1 : reader.line_num]
                list(csv.reader(spanned, reader.dialect, strict=True))
            if any(row := tuple(map(str.strip, cells))):
                rows[line] = row
            line = reader.line_num + 1
    except csv.Error:
        if strict:
            raise csv.Error(line) from None
    return rows


def _find_separator(lines: list[str]) -> str:
    """Choose the separator that cuts most lines alike and leaves their numbers most whole."""
    sample = list(islice((line for line in lines if line.strip()), SAMPLE))
    sample = [line for line in sample if not line.startswith(("# ", "#\n"))] or sample
    tables = {separator: _usual_rows(sample, separator) for separator in "\t;|, "}
    most = max(map(len, tables.values()))
    alone = sum(is_number(line.strip()) and not re.search(r"[ ,]", line.strip()) for line in sample)
    if most <= alone or 4 * most < len(sample):
        return ";"  # a single column
    fitting = [separator for separator in "\t;|," if 2 * len(tables[separator]) > most]
    digits = {
        separator: sum(len(str(cell)) for row in rows for cell in row if is_number(cell))
        for separator, rows in tables.items()
    }
    best = max(fitting, key=digits.__getitem__, default=" ")
    decimals = any("," in str(cell) and is_number(cell) for row in tables[" "] for cell in row)
    if len(tables[" "]) > len(tables[best]) - decimals and digits[" "] > digits[best]:
        return " "
    return _comma_or_blank(sample) if best == "," else best


def _usual_rows(lines: list[str], separator: str) -> list[tuple[Cell, ...]]:
    rows = [row for row in _split(lines, separator).values() if len(row) > 1]
    widths = Counter(map(len, rows))
    usual = max(widths, key=widths.__getitem__, default=0)
    return [row for row in rows if len(row) == usual]


def _comma_or_blank(lines: list[str]) -> str:
    """Tell a comma between cells from a decimal comma, by the header if the numbers allow both."""
    first = next((i for i, line in enumerate(lines) if re.search(r"\d,\d", line)), 0)
    words = [word for line in lines[first:] for word in line.split() if "," in word]
    if not all(NUMBER[","].fullmatch(word) for word in words):
        return ","
    row, above = lines[first], lines[first - 1] if first else ""
    if above.count(",") == row.count(",") and ", " not in above:
        return ","
    if len(row.split()) > 1 or (above and "," not in above):
        return " " if len(row.split()) > 1 else ";"
    raise ValueError(
        f"{row.strip()!r} may be two cells or one number with a decimal comma. "
        'Give separator="," for two columns, or separator=";" for one.'
    )


def _without_padding(rows: Rows) -> Rows:
    """Drop the extra tabs of a file in which they only line the columns up."""
    filled = {(len(row), len(row) - row.count("")) for row in rows.values()}
    if len({count for _, count in filled}) == 1 < len(filled):
        return {line: tuple(filter(None, row)) for line, row in rows.items()}
    return rows
