"""`import coursekit` in a fresh interpreter, which may cost at most twice `import numpy`."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Case


def start(module: str) -> int:
    return subprocess.run([sys.executable, "-c", f"import {module}"], check=True).returncode


def cases(outside: Path | None) -> Iterator[Case]:
    peers = {"import numpy": lambda _: start("numpy")}
    yield Case(
        "import coursekit", lambda _: start("coursekit"), peers, goals={1: 0.5}, memory=False
    )
