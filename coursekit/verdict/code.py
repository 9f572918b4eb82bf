"""The steps that led to the clusters, as a few lines that a student can run and change."""

from collections.abc import Iterator

import numpy as np

from coursekit.tables.features import is_numeric
from coursekit.verdict.drawing import stride
from coursekit.verdict.findings import Findings
from coursekit.verdict.rows import MOST_ROWS
from coursekit.verdict.space import LOCAL, MOST_DIMENSIONS

FILL = """\
from sklearn.impute import KNNImputer
units = (features / features.std()).round(9)
filled = KNNImputer(n_neighbors=1).fit(units{thinned}).transform(units) * [features.std()]
features = features.mask(features.isna(), filled)"""


def write(result: Findings) -> str:
    """Return code that turns `X`, the table that was assessed, into the same `labels`."""
    return "\n".join(_lines(result))


def _lines(result: Findings) -> Iterator[str]:
    table, prepared, rows, space = (
        result.table,
        result.preparation,
        result.rows,
        result.search.space,
    )
    yield "import numpy as np\nimport pandas as pd\nimport coursekit as ck\n"
    yield "table = pd.DataFrame(X).reset_index(drop=True)  # X is what you gave to ck.assess"
    if result.renamed:
        yield f"table.columns = {list(table.columns)!r}"
    if named := [name for name in result.used if not is_numeric(table[name])]:
        yield f"table = pd.get_dummies(table, columns={named!r}, prefix_sep=': ')"
    yield f"features = table[{prepared.order!r}].astype(float)"
    if table[result.used].isin([np.inf, -np.inf]).any(axis=None):
        yield "features = features.replace([np.inf, -np.inf], np.nan)"
    if len(prepared.known) < len(table):
        gappy = f".dropna(subset={prepared.gappy!r})" if prepared.gappy else ""
        yield f"features = features{gappy}.dropna(thresh={prepared.enough})"
    yield "features = features.sort_values(list(features))  # so that no row order matters"
    if prepared.known.isna().any(axis=None):
        step = stride(prepared.known)
        yield FILL.format(thinned=f"[::{step}]" if step > 1 else "")
    if prepared.logged:
        yield f"skewed = {prepared.logged!r}\nfeatures[skewed] = np.log(features[skewed])"
    yield (
        "rows = features"
        + (".drop_duplicates()" if rows.n_copies else "")
        + (f".sample({MOST_ROWS}, random_state=0)" if rows.sampled else "")
        + (f".drop(index={rows.set_aside.tolist()})  # outliers" if len(rows.set_aside) else "")
    )
    scaler = f"ck.SCALINGS[{space.scaling!r}]()"
    if space.scaling != "raw":
        scaler = f"ck.{type(space.scaler).__name__}()"
    if space.pca:
        yield "from sklearn.pipeline import make_pipeline"
        scaler = f"make_pipeline({scaler}, ck.PCA({MOST_DIMENSIONS}))"
    yield f"scaler = {scaler}.fit(rows)"
    scaled = "scaler.transform({})"
    if space.scaling == LOCAL:
        yield f"weights = {space.weights.tolist()}  # neighbours then differ alike in each feature"
        scaled = f"({scaled} * weights)"
    yield f"Z = {scaled.format('rows')}" + ("" if space.scaling == "raw" else ".round(6)")
    yield result.chosen.drawing.code
    yield "labels = np.full(len(table), -1)"
    yield f"labels[features.index] = model.predict({scaled.format('features')})"
