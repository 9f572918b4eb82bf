"""Write a table so that a spreadsheet shows its text as text."""

import csv
import io
import math
from datetime import datetime, time
from typing import TYPE_CHECKING

from coursekit.progress import progress

if TYPE_CHECKING:
    import pandas as pd

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS = 2**20, 2**14, 2**15 - 1


def as_text(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    >>> as_text("=1+1"), as_text("Ii")
    ("'=1+1", 'Ii')
    """
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def csv_bytes(rows: list[list[str]]) -> bytes:
    """Return a CSV file in UTF-8, with the byte-order mark that Excel needs to show ä and ö."""
    csv.writer(file := io.StringIO()).writerows(rows)
    return file.getvalue().encode("utf-8-sig")


def check_fits(rows: int, columns: int) -> None:
    """Refuse a table that is too large for a spreadsheet."""
    if rows >= EXCEL_ROWS or columns > EXCEL_COLUMNS:
        size = f"{rows:,} rows of {columns:,} columns"
        raise ValueError(f"A spreadsheet cannot hold {size}. Use ck.assess instead.")


def xlsx_bytes(table: "pd.DataFrame", sheet: str = "clusters") -> bytes:
    """Return the table as xlsx, which unlike CSV can say that 00100 and =1+1 are text.

    A column keeps the format, such as a percentage, that `read_table` noted in `table.attrs`.
    """
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.utils import get_column_letter

    check_fits(*table.shape)
    book = Workbook(write_only=True)
    page = book.create_sheet(sheet)
    page.freeze_panes = "A2"
    formats = [table.attrs.get("formats", {}).get(name) for name in table.columns]
    for i, (_, column) in enumerate(table.items(), start=1):
        if column.dtype.kind == "M":  # in a column of the usual width, Excel shows ####
            page.column_dimensions[get_column_letter(i)].width = 20

    def cell(value: object, shown: str | None) -> object:
        if isinstance(value, str) or value in (math.inf, -math.inf):  # Excel has no infinity
            text = ILLEGAL_CHARACTERS_RE.sub(lambda c: f"_x{ord(c[0]):04X}_", str(value))
            cut = text[: EXCEL_CHARACTERS - 1] + "…" if len(text) > EXCEL_CHARACTERS else text
            written = WriteOnlyCell(page, cut)
            written.data_type, written.number_format = "s", "@"
            return written
        if isinstance(value, datetime) and value.time() == time():
            value = value.date()
        if shown in (None, "General") or value is None:
            return value
        written = WriteOnlyCell(page, value)
        written.number_format = shown
        return written

    rows = [
        list(table.columns),
        *table.astype(object).where(table.notna(), None).to_numpy().tolist(),
    ]
    for row in progress(rows, "Rows written", len(rows)):
        page.append(list(map(cell, row, formats)))
    book.save(file := io.BytesIO())
    return file.getvalue()
