import nbformat
import pytest

from coursekit.teaching.copies import copy_lessons
from coursekit.teaching.lessons import read_notebook
from tests.teaching.toy import toy_lesson


@pytest.fixture
def mine(course, tmp_path):
    assert copy_lessons(tmp_path / "omat työt") == ""
    return tmp_path / "omat työt"


def test_the_copy_has_no_outputs_and_no_lecturers_notes(mine):
    copy = read_notebook(mine / "01_toy.ipynb")
    nbformat.validate(copy)
    assert copy.cells[2].source == "## First\n\nLong prose."
    assert "Secret" not in nbformat.writes(copy)
    assert not any(cell.get("outputs") for cell in copy.cells)


def test_headings_and_pictures_start_slides(mine):
    cells = read_notebook(mine / "01_toy.ipynb").cells
    starts = [i for i, cell in enumerate(cells) if cell.metadata.slideshow.slide_type == "slide"]
    assert starts == [0, 2, 3, 4, 6]


def test_running_again_adds_what_is_missing_and_keeps_the_students_work(course, mine):
    work = read_notebook(mine / "01_toy.ipynb")
    work.cells[1].source = "my own"
    nbformat.write(work, mine / "01_toy.ipynb")
    for name in ("homework", ".ipynb_checkpoints"):
        (course / name).mkdir()
        nbformat.write(toy_lesson(), course / name / "hw1.ipynb")
    (course / "table.csv").write_bytes(b"1")
    assert copy_lessons(mine) == ""
    (mine / "table.csv").write_bytes(b"2")
    copy_lessons(mine)
    assert read_notebook(mine / "01_toy.ipynb") == work
    assert (mine / "table.csv").read_bytes() == b"2"
    files = {path.relative_to(mine).as_posix() for path in mine.rglob("*.*")}
    assert files == {"01_toy.ipynb", "homework/hw1.ipynb", "table.csv"}


def test_the_homeworks_checks_follow_the_course(course, mine):
    for version in (b"1", b"2"):
        (course / "hw1.checks.json").write_bytes(version)
        copy_lessons(mine)
        assert (mine / "hw1.checks.json").read_bytes() == version


def test_a_newer_version_is_announced_until_the_student_takes_it(course, mine):
    before = (mine / "01_toy.ipynb").read_bytes()
    lesson = toy_lesson()
    lesson.cells[3].outputs = []
    lesson.cells[2].source = lesson.cells[2].source.replace("Secret", "Better")
    nbformat.write(lesson, course / "01_toy.ipynb")
    assert copy_lessons(mine) == ""  # nothing that a student sees has changed
    lesson.cells[0].source += " Corrected."
    nbformat.write(lesson, course / "01_toy.ipynb")
    assert "newer version of:\n  01_toy.ipynb\n" in copy_lessons(mine)
    (mine / "01_toy.ipynb").rename(mine / "old.ipynb")
    assert copy_lessons(mine) == ""
    assert (mine / "old.ipynb").read_bytes() == before
    assert b"Corrected." in (mine / "01_toy.ipynb").read_bytes()


def test_the_courses_own_folder_is_left_alone(course):
    assert copy_lessons(course) == ""
    with pytest.raises(ValueError, match="inside the course's own files"):
        copy_lessons(course / "mine")
    assert [path.name for path in course.iterdir()] == ["01_toy.ipynb"]
    assert "Secret" in nbformat.writes(read_notebook(course / "01_toy.ipynb"))
