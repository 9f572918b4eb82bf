"""`coursekit report FILE`: write the report and the labelled table beside the user's file."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from coursekit.files import write
from coursekit.tables.reading import read_with_notices
from coursekit.tables.writing import check_fits, xlsx_bytes
from coursekit.verdict.assessment import Assessment, assess
from coursekit.verdict.report.page import whole_page


def report(
    file: Path,
    *,
    out: Path | None = None,
    columns: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    scaling: str | None = None,
    k: int | None = None,
    random_state: int = 0,
    **reading: Any,
) -> str:
    """Assess a file and return a summary. The `reading` options are those of `read_table`."""
    table, notices = read_with_notices(file, command=True, **reading)
    check_fits(len(table), table.shape[1] + 1)  # before the long wait
    table.index += 2  # as the spreadsheet numbers them, below the column names
    result = assess(
        table, columns=columns, exclude=exclude, scaling=scaling, k=k, random_state=random_state
    )
    workbook = xlsx_bytes(labelled(result))
    page, sheet = _free_paths(out or file.expanduser().parent, file.stem)
    where = f"{sheet.name} holds every row with its cluster. The row numbers here are its own."
    write(page, whole_page(result, [*notices, where]))
    write(sheet, workbook)
    return "\n".join([*notices, result.verdict, f"Report: {page}", f"Labelled table: {sheet}"])


def labelled(result: Assessment) -> pd.DataFrame:
    """Return the table with a cluster column, which is empty where too much was missing."""
    table = result.table.copy()
    names = (f"cluster {number}" if number > 1 else "cluster" for number in count(1))
    clusters = pd.Series(result.labels, table.index, "Int64")
    table[next(name for name in names if name not in table)] = clusters.where(clusters >= 0)
    return table


def _free_paths(folder: Path, stem: str) -> tuple[Path, Path]:
    """Return the first pair of names of which neither is taken."""
    ends = (f"-{number}" if number > 1 else "" for number in count(1))
    pairs = ((folder / f"{stem}-report{e}.html", folder / f"{stem}-clusters{e}.xlsx") for e in ends)
    return next(pair for pair in pairs if not any(path.exists() for path in pair))
