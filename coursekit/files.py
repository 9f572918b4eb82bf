"""Where the course's own files are."""

from pathlib import Path


def course_folder(name: str) -> Path:
    """Return `data` or `notebooks`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
