"""Reading a table that we must work out, beside pandas when it is told the format."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import coursekit as ck
from benchmarks.harness import Case


def table(n_rows: int) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(size=(n_rows, 10)).round(5)
    return pd.DataFrame(values).add_prefix("feature ")


def finnish_csv(n_rows: int) -> bytes:
    return table(n_rows).to_csv(sep=";", decimal=",", index=False).encode("cp1252")


def xlsx(n_rows: int) -> bytes:
    table(n_rows).to_excel(file := io.BytesIO(), index=False)
    return file.getvalue()


def cases(outside: Path | None) -> Iterator[Case]:
    yield Case(
        "Read a CSV with decimal commas, 10 features",
        ck.read_table,
        {
            "pandas, told the format": lambda data: pd.read_csv(
                io.BytesIO(data), sep=";", decimal=","
            )
        },
        finnish_csv,
        sizes=(1000, 10_000, 100_000),
    )
    yield Case(
        "Read an xlsx, 10 features",
        ck.read_table,
        {"pandas": lambda data: pd.read_excel(io.BytesIO(data))},
        xlsx,
        sizes=(500, 5000),
    )
