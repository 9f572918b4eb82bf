import nbformat
import pytest

from tests.teaching.toy import toy_lesson


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A notebooks folder, in place of the real one, that holds the toy lesson."""
    folder = tmp_path / "notebooks"
    folder.mkdir()
    nbformat.write(toy_lesson(), folder / "01_toy.ipynb")
    for module in ("lessons", "copies"):
        monkeypatch.setattr(f"coursekit.teaching.{module}.course_folder", lambda name: folder)
    return folder
