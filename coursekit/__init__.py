"""The companion package of the course on feature scaling and clustering.

Importing it loads the methods, which need NumPy alone. Everything else loads on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from coursekit.methods.distances import distance_shares, pairwise_distances
from coursekit.methods.kmeans import KMeans, kmeans_plusplus, kmeans_repairs, kmeans_steps
from coursekit.methods.neighbors import KNeighborsClassifier
from coursekit.methods.pca import PCA
from coursekit.methods.scaling import (
    SCALINGS,
    MeanNormalizer,
    MinMaxScaler,
    RobustScaler,
    StandardScaler,
    UnitVectorScaler,
    scale,
)
from coursekit.methods.splitting import split
from coursekit.methods.validity import adjusted_rand_score, silhouette_samples, silhouette_score

if TYPE_CHECKING:  # lets editors complete the names that load on first use
    from coursekit import datasets, explore, plot

_LAZY_LAYERS = ("datasets", "explore", "plot")
_LAZY_NAMES: dict[str, str] = {}

__all__ = [
    "PCA",
    "SCALINGS",
    "KMeans",
    "KNeighborsClassifier",
    "MeanNormalizer",
    "MinMaxScaler",
    "RobustScaler",
    "StandardScaler",
    "UnitVectorScaler",
    "adjusted_rand_score",
    "datasets",
    "distance_shares",
    "explore",
    "kmeans_plusplus",
    "kmeans_repairs",
    "kmeans_steps",
    "pairwise_distances",
    "plot",
    "scale",
    "silhouette_samples",
    "silhouette_score",
    "split",
]


def __getattr__(name: str) -> Any:
    if name in _LAZY_LAYERS:
        return import_module(f"coursekit.{name}")
    if name in _LAZY_NAMES:
        return getattr(import_module(f"coursekit.{_LAZY_NAMES[name]}"), name)
    raise AttributeError(f"module 'coursekit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
