"""The course's data: bundled tables by name, and seeded generators."""

from coursekit.datasets.bundled import NAMES, Dataset, load
from coursekit.datasets.shapes import blobs, rings, stripes, uniform

__all__ = ["NAMES", "Dataset", "blobs", "load", "rings", "stripes", "uniform"]
