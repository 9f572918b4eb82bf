"""Controls tied to a picture: one mechanism, `Explorer`, and the lessons' thin explorers."""

from coursekit.explore.colors import ColorKeeper
from coursekit.explore.controls import Stepper, menu, scaling_slider, slider
from coursekit.explore.explorer import Explorer
from coursekit.explore.k_means import kmeans
from coursekit.explore.k_means_steps import kmeans_by_hand, kmeans_repairer, kmeans_stepper

__all__ = [
    "ColorKeeper",
    "Explorer",
    "Stepper",
    "kmeans",
    "kmeans_by_hand",
    "kmeans_repairer",
    "kmeans_stepper",
    "menu",
    "scaling_slider",
    "slider",
]
