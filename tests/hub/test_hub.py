import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.browser.driver import PANEL, Notebook, chromium, new_page, picture, slider
from tests.hub.classroom import classroom, megabytes, run

pytestmark = pytest.mark.skipif(
    os.environ.get("COURSEKIT_TEST_HUB") != "1",
    reason="The hub test adds accounts for a while. To run it, set COURSEKIT_TEST_HUB=1, as root.",
)

LESSON, HEAVIEST = "10_k_means.ipynb", "09_families_of_methods.ipynb"
MEGABYTES_A_STUDENT = 500  # what the sizing in docs/hosting.md allows


@pytest.fixture(scope="module")
def room():
    with classroom(n_students=3) as room:
        yield room


@pytest.fixture
def browser():
    with chromium() as browser:
        yield browser


def log_in(browser, room, name, password=None):
    page = new_page(browser)
    page.goto(f"{room.url}hub/login")
    page.fill("#username_input", name)
    page.fill("#password_input", password or room.passwords[name])
    page.click("#login_submit")
    return page


def open_lesson(page, room, name, lesson):
    page.wait_for_url(lambda url: f"/user/{name}/lab" in url)
    return Notebook(page, f"{room.url}user/{name}/", lesson)


def run_everywhere(lessons):
    """Start every student's lesson before waiting for any."""
    for lesson in lessons:
        lesson.page.evaluate(
            "() => { window.run = jupyterapp.commands.execute('notebook:run-all-cells') }"
        )
    for lesson in lessons:
        assert lesson.page.evaluate("window.run")


def test_students_work_side_by_side_and_see_only_their_own(browser, room):
    with room.hub():
        pages = {name: log_in(browser, room, name) for name in room.passwords}
        lessons = [open_lesson(page, room, name, LESSON) for name, page in pages.items()]
        run_everywhere(lessons)
        cells = [lesson.cell("explore.kmeans(") for lesson in lessons]
        before = [picture(cell).get_attribute("src") for cell in cells]
        for presses, cell in enumerate(cells, start=1):
            for _ in range(presses):
                slider(cell, "k").press("ArrowRight")
        for k, cell, old in zip([4, 5, 6], cells, before, strict=True):
            cell.get_by_text(f"k = {k},").wait_for()
            assert picture(cell).get_attribute("src") != old

        homes = {name: Path(f"~{name}").expanduser() for name in pages}
        for lesson, me in zip(lessons, homes, strict=True):
            places = {name: f"{home}/my-course/{LESSON}" for name, home in homes.items()}
            places["instructor"] = f"{room.checkout}/instructor/hub/jupyterhub_config.py"
            code = (
                f"import os; print('I read', [n for n, p in {places}.items() if os.access(p, 4)])"
            )
            assert printed(lesson, code) == f"I read {[me]}"
            for name in homes:
                answer = lesson.page.request.get(f"{room.url}user/{name}/files/{LESSON}")
                assert ('"cells"' in answer.text()) == (name == me)
            assert (homes[me] / "my-course/homework/hw1.ipynb").owner() == me
            lesson.page.close()
        assert not list(room.environment.rglob("instructor"))


def printed(lesson, code):
    output = lesson.type(1, code).locator(".jp-OutputArea-output")  # is drawn before its text
    return output.filter(has_text=re.compile(r"\S")).inner_text().strip()


def test_only_students_with_the_right_password_get_in(browser, room):
    name = next(iter(room.passwords))
    with room.hub():
        log_in(browser, room, name, "mistyped").get_by_text(
            "Invalid username or password"
        ).wait_for()
        run("gpasswd", "--delete", name, room.group)
        try:
            log_in(browser, room, name).get_by_text("Invalid username or password").wait_for()
        finally:
            run("gpasswd", "--add", name, room.group)


def test_work_survives_a_restart_and_an_update(browser, room):
    name = next(iter(room.passwords))
    with room.hub():
        lesson = open_lesson(log_in(browser, room, name), room, name, LESSON)
        assert printed(lesson, "print('oma työ')") == "oma työ"
        lesson.command("docmanager:save")
        lesson.page.close()
    installed = next(room.environment.rglob(f"notebooks/{LESSON}"))
    updated = installed.read_bytes().replace(b"## Takeaways", b"## Summary")
    installed.unlink()  # it may be a hard link into the installer's cache
    installed.write_bytes(updated)
    with room.hub():
        page = open_lesson(log_in(browser, room, name), room, name, LESSON).page
        assert page.evaluate(f"{PANEL}.model.cells.get(1).sharedModel.source") == "print('oma työ')"
        assert LESSON in page.request.get(f"{room.url}user/{name}/files/WHAT IS NEW.txt").text()
        page.close()


def test_the_heaviest_lesson_fits_the_sizing(browser, room):
    with room.hub():
        pages = {name: log_in(browser, room, name) for name in room.passwords}
        lessons = [open_lesson(page, room, name, HEAVIEST) for name, page in pages.items()]
        run_everywhere(lessons)
        used = [megabytes(name) for name in pages]
    print("MB a student:", *(f"{size:.0f}" for size in used))
    assert max(used) < MEGABYTES_A_STUDENT


def test_the_hub_will_not_start_from_a_checkout_that_students_can_read(room):
    room.checkout.chmod(0o755)
    try:
        result = subprocess.run(room.command, cwd=room.checkout, capture_output=True, timeout=120)
    finally:
        room.checkout.chmod(0o700)
    assert result.returncode != 0
    assert b"Students could read the solutions" in result.stderr
