"""Principal component analysis: fewer dimensions that keep most of the spread (slides 7 and 8)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from coursekit.methods.estimator import Transformer
from coursekit.methods.inputs import Floats, Samples, as_samples, check_count
from coursekit.methods.scaling import feature_means


@dataclass(eq=False)
class PCA(Transformer):
    """Project the samples on the `n_components` directions of most variance; None keeps all.

    >>> pca = PCA(1).fit([[0, 0], [3, 4], [6, 8]])
    >>> pca.components_.round(3).tolist(), pca.transform([[6, 8]]).round(3).tolist()
    ([[0.6, 0.8]], [[5.0]])
    """

    n_components: int | None = None

    def _fit(self, X: Samples, y: Any) -> None:
        wanted = min(X.shape) if self.n_components is None else self.n_components
        keep = check_count(wanted, "n_components", high=min(X.shape))
        mean = feature_means(X)
        _, spreads, axes = np.linalg.svd(X - mean, full_matrices=False)
        if not spreads[0]:
            raise ValueError("All samples are the same, so there is no variance to explain.")
        variances = spreads**2 / (len(X) - 1)
        self.mean_, self.n_components_ = mean, keep
        self.components_ = _with_fixed_signs(axes[:keep])
        self.explained_variance_ = variances[:keep]
        self.explained_variance_ratio_ = variances[:keep] / variances.sum()

    def _transform(self, X: Samples) -> Samples:
        return (X - self.mean_) @ self.components_.T

    def inverse_transform(self, X: ArrayLike) -> Any:
        """Return projected samples to the original features, less what the projection lost."""
        self._check_fitted()
        scores = as_samples(X)
        if scores.shape[1] != self.n_components_:
            raise ValueError(f"X has {scores.shape[1]} column(s), not {self.n_components_}.")
        original = scores @ self.components_ + self.mean_
        return self._like(X, original, lambda _: Transformer.get_feature_names_out(self))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """Return the names of the components: PC1, PC2 and so on."""
        self._check_fitted()
        return np.array([f"PC{i + 1}" for i in range(self.n_components_)], dtype=object)


def _with_fixed_signs(axes: Floats) -> Floats:
    """Point each axis so that its largest entry is positive: the first, if rounding ties them."""
    sizes = np.abs(axes)
    largest = (sizes > sizes.max(axis=1, keepdims=True) - 1e-8).argmax(axis=1)
    return axes * np.sign(axes[np.arange(len(axes)), largest])[:, None]
