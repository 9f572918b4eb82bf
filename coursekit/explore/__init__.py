"""Controls tied to a picture: one mechanism, `Explorer`, and the lessons' thin explorers."""

from coursekit.explore.chance import line_up, stretch
from coursekit.explore.colors import ColorKeeper
from coursekit.explore.controls import Stepper, menu, scaling_slider, slider
from coursekit.explore.explorer import Explorer
from coursekit.explore.families import memberships, mixture_stepper, profiles
from coursekit.explore.k_means import kmeans
from coursekit.explore.k_means_steps import kmeans_by_hand, kmeans_repairer, kmeans_stepper
from coursekit.explore.own_file import FileExplorer
from coursekit.explore.reduction import reduced_kmeans, shadows
from coursekit.explore.scalings import distances, feature_pairs, neighbors, squeeze
from coursekit.explore.scores import outliers, silhouettes
from coursekit.explore.tree_steps import divisive_stepper, merge_by_hand
from coursekit.explore.trees import hierarchy, leave_out

__all__ = [
    "ColorKeeper",
    "Explorer",
    "FileExplorer",
    "Stepper",
    "distances",
    "divisive_stepper",
    "feature_pairs",
    "hierarchy",
    "kmeans",
    "kmeans_by_hand",
    "kmeans_repairer",
    "kmeans_stepper",
    "leave_out",
    "line_up",
    "memberships",
    "menu",
    "merge_by_hand",
    "mixture_stepper",
    "neighbors",
    "outliers",
    "profiles",
    "reduced_kmeans",
    "scaling_slider",
    "shadows",
    "silhouettes",
    "slider",
    "squeeze",
    "stretch",
]
