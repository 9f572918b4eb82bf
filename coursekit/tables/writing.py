"""Write a table so that a spreadsheet shows its text as text."""

import csv
import io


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
