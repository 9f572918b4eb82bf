"""The course's data: bundled tables by name, and seeded generators."""

from coursekit.datasets.bundled import NAMES, Dataset, load
from coursekit.datasets.people import customers, study_records
from coursekit.datasets.shapes import blobs, rings, stripes, uniform
from coursekit.datasets.trips import car_trips

__all__ = [
    "NAMES",
    "Dataset",
    "blobs",
    "car_trips",
    "customers",
    "load",
    "rings",
    "stripes",
    "study_records",
    "uniform",
]
