"""A slider dragged in a real browser: from the mouse's move to the frame with the new picture."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from benchmarks.harness import Table
from tests.browser.drag import Drag
from tests.browser.driver import CHROMIUM, Notebook, chromium, new_page, serve

DATA = """import coursekit as ck
X = ck.datasets.blobs([[0, 0], [0, 6], [12, 0], [12, 6]], sizes=150).X.to_numpy()"""
RECIPES = {
    "Ours": 'ck.explore.kmeans(X, k=2, scaling="standard")',
    "`interact`, scikit-learn and pyplot": """import matplotlib.pyplot as plt
from ipywidgets import IntSlider, interact
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler

@interact(k=IntSlider(2, 1, 10))
def usual(k):
    labels = KMeans(k, n_init=10, random_state=0).fit_predict(StandardScaler().fit_transform(X))
    plt.figure(figsize=(8.8, 3.8), layout="none")
    plt.scatter(X[:, 0], X[:, 1], c=labels)
    plt.show()""",
}
ROUNDS = 4
KS = [3, 4, 5, 6, 7, 8, 7, 6, 5, 4, 3, 2]
SWEEP_PAUSE, SETTLE = 30, 1500  # milliseconds between a sweep's moves, and to wait after them
HEADER = ("Recipe", "One step, move to pixels", "Sweep: pictures", "Last picture's lag", "Blanks")


def steps(cell: Any) -> list[float]:
    """Drag one notch at a time, waiting for each picture. Return the waits in milliseconds."""
    with Drag(cell, "k") as drag:
        for count, k in enumerate(KS, start=1):
            drag.move((k - 1) / 9)
            drag.wait_for_pictures(count)
            cell.page.wait_for_timeout(100)
    moves, pictures = drag.log["moves"], drag.log["pictures"]
    return [shown - max(moved for moved in moves if moved < shown) for shown in pictures]


def sweep(cell: Any) -> tuple[int, float, int]:
    """Drag without waiting. Return the pictures seen, the last one's lag and the blank frames."""
    with Drag(cell, "k") as drag:
        for k in KS:
            drag.move((k - 1) / 9)
            cell.page.wait_for_timeout(SWEEP_PAUSE)
        cell.page.wait_for_timeout(SETTLE)
    return len(drag.log["pictures"]), max(drag.late_pictures(), default=0), drag.log["blanks"]


def cases(outside: Path | None) -> Iterator[Table]:
    if not CHROMIUM:
        yield Table("A drag in the browser: not run, as Chromium is not on PATH", HEADER, [])
        return
    waits: dict[str, list[float]] = {name: [] for name in RECIPES}
    sweeps: dict[str, list[tuple[int, float, int]]] = {name: [] for name in RECIPES}
    with TemporaryDirectory() as folder, chromium() as browser, serve(folder) as url:
        race = new_notebook(cells=[new_code_cell(code) for code in (DATA, *RECIPES.values())])
        nbformat.write(race, Path(folder, "race.ipynb"))
        notebook = Notebook(new_page(browser), url, "race.ipynb")
        notebook.run_all()
        for _ in range(ROUNDS):
            for name, code in RECIPES.items():
                waits[name] += steps(notebook.cell(code))
                sweeps[name].append(sweep(notebook.cell(code)))
    rows = []
    for name in RECIPES:
        pictures, lag, blanks = map(median, zip(*sweeps[name], strict=True))
        seen = f"{pictures:g} of {len(KS)}"
        rows.append((name, f"{median(waits[name]):.0f} ms", seen, f"{lag:.0f} ms", f"{blanks:g}"))
    yield Table("The k slider dragged in Chromium, 600 points, medians", HEADER, rows)
