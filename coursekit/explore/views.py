"""Where to draw samples of many features, so that they stay put while a slider moves."""

from collections.abc import Sequence

import pandas as pd
from numpy.typing import ArrayLike

from coursekit.methods.inputs import as_samples, check_choice
from coursekit.methods.pca import PCA
from coursekit.methods.scaling import scale
from coursekit.plot.scatter import feature_names


def fixed_view(X: ArrayLike, features: Sequence[str] | None = None) -> pd.DataFrame:
    """Return the named `features`; or `X`, if it fits a plane; or two principal components."""
    table = pd.DataFrame(as_samples(X), columns=feature_names(X))
    if features is not None:
        for name in features:
            check_choice(name, "Each of features", list(table.columns))
        return table[list(features)]
    if table.shape[1] <= 2:
        return table
    flat = PCA(2).fit_transform(scale(table, "standard"))
    return flat.set_axis(["component 1 of the standardised data", "component 2"], axis=1)
