"""Marking in nbgrader's formgrader, in a real browser that cannot reach the network."""

import os
import re
import signal
import subprocess
import sys

import pytest

from coursekit.grading.marking import mark
from tests.browser.conftest import browser  # noqa: F401
from tests.browser.driver import new_page
from tests.grading.classroom import WRONG_AXIS, feedback, graded, notebook, place, read_grades

ADDRESS = re.compile(r"(http://127.0.0.1:\d+)\S+")
SCRIPT = "<img src=x onerror='window.ran = true'>"


def with_html_output(cells):
    data = {"text/html": SCRIPT, "text/plain": SCRIPT, "image/png": f'">{SCRIPT}'}
    cells[place(cells, "centre")].outputs = [{"output_type": "display_data", "data": data}]
    return cells


def test_a_mark_given_in_the_browser_reaches_the_reports(browser, tmp_path):  # noqa: F811
    answer = f"My reason.\n\n{SCRIPT}\n\n$${SCRIPT}$$ [link](javascript:alert(1))"
    handed_in = notebook(why=answer, centre=f"{WRONG_AXIS} # {SCRIPT}", edit=with_html_output)
    graded(tmp_path, {f"Opiskelija Ä {SCRIPT}.ipynb": handed_in})
    server = subprocess.Popen(
        [sys.executable, "-m", "coursekit", "homework", "mark", tmp_path / "out"],
        env=os.environ | {"BROWSER": "true", "JUPYTER_RUNTIME_DIR": str(tmp_path / "run")},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    try:
        address = next(filter(None, map(ADDRESS.search, server.stdout)))
        page, requests, errors = new_page(browser), [], []
        page.set_default_timeout(30_000)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.goto(address[0])
        page.get_by_text("Submission #1").click()
        page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments.loaded")
        shown = page.inner_text("#notebook")
        assert all(text in shown for text in ("My reason.", SCRIPT, "Secret rubric", "your `axis`"))
        assert shown.index("Why centre?") < shown.index("My reason.") < shown.index("Add up")
        for field, typed in (("#why", "2.5"), ("#why-comment", "Say <b>why</b>.")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(field, typed)
                page.locator(field).blur()
        assert not page.evaluate("window.ran")
        assert not errors
        assert all(url.startswith(address[1]) for url in requests)
        token = {"Authorization": f"token {address[0].partition('token=')[2]}"}
        for path in ("api/kernels", "formgrader/api/assignment/tiny/generate_feedback"):
            assert page.request.post(f"{address[1]}/{path}", headers=token).status in (403, 404)
    finally:
        server.send_signal(signal.SIGINT)
        said = server.communicate()[0]
    assert "1 graded" in said
    (row,) = read_grades(tmp_path / "out").values()
    assert (row["points"], row["status"], row["why"]) == ("3.5", "graded", "2.5")
    assert "Say &lt;b&gt;why&lt;/b&gt;." in feedback(tmp_path / "out", "Opiskelija*")


def test_there_must_be_something_to_mark(tmp_path):
    with pytest.raises(ValueError, match="holds no grading"):
        mark(tmp_path)
