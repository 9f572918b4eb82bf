"""Cut the rows of data into columns. In a text file, pandas reads those that are plain numbers."""

import io
import warnings
from typing import Any

import numpy as np
import pandas as pd

from coursekit.tables.columns import MISSING, Column, decimal_marks
from coursekit.tables.text import Rows, TextRows, spread


def read_columns(rows: Rows, body: list[int], width: int, decimal: str | None) -> list[Column]:
    """Return the first `width` columns of the lines in `body`."""
    if not isinstance(rows, TextRows):
        return [_column(rows, body, i) for i in range(width)]
    sample, separator = spread(body), rows.separator
    columns = [_column(rows, sample, i) for i in range(width)]
    marks = decimal_marks(columns, separator, decimal)
    mark = "," if "," in marks else "."
    plain = {i for i, c in enumerate(columns) if marks[i] == ("." if c.is_whole else mark)}
    plain -= rows.zero_padded()
    names = separator.join("x" * width).encode()  # pandas takes the width from the first line
    data = b"\n".join([names, rows.chars[rows.starts[body[0]] : rows.ends[body[-1]]].data])

    def parse(wanted: list[int], numbers: set[int]) -> dict[Any, pd.Series]:
        with warnings.catch_warnings(action="ignore"):  # of mixed columns, which are read again
            table = pd.read_csv(  # type: ignore[call-overload]
                io.BytesIO(data),
                sep=separator,
                decimal=mark,
                usecols=wanted,
                names=range(width),
                header=0,
                index_col=False,
                skipinitialspace=True,
                dtype={i: object for i in wanted if i not in numbers},
                na_values=dict.fromkeys(numbers, MISSING),
                keep_default_na=False,
                dtype_backend="numpy_nullable",  # whole numbers stay whole beside missing ones
            )
        if len(table) != len(body):
            raise ValueError("A quotation mark is not closed at the end of its cell. Mend it.")
        return dict(table.items())

    table = parse(list(range(width)), plain)
    misread = [i for i in plain if not _as_foreseen(table[i], columns[i])]
    table |= parse(misread, set()) if misread else {}
    for i, cells in table.items():
        if cells.dtype == object:
            columns[i] = Column(cells.to_numpy(), body)
            continue
        if gaps := [body[row] for row in spread(np.flatnonzero(cells.array.isna()).tolist())]:
            columns[i] = _column(rows, sample + gaps, i)  # to learn how the file marks them
        columns[i].parsed = cells.to_numpy(float, na_value=np.nan) if gaps else cells.to_numpy()
    return columns


def _column(rows: Rows, lines: list[int], i: int) -> Column:
    return Column([row[i] if i < len(row := rows[line]) else "" for line in lines], lines)


def _as_foreseen(cells: pd.Series, sample: Column) -> bool:
    """Say whether pandas found the kind of numbers that the sample has, and no long codes."""
    if not sample.is_whole:
        return cells.dtype.kind == "f"
    return cells.dtype.kind == "i" and abs(cells.to_numpy(float, na_value=0)).max() < 1e15
