"""The main job: `coursekit lab`, a lesson, two sliders and a picture that follows them."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.drag import Drag
from tests.browser.driver import PANEL, Notebook, new_page, picture, serve, step

LESSON, EXPLORER = "10_k_means.ipynb", "explore.kmeans("
ANOTHER_KERNEL = '{"argv": ["no-such-python"], "display_name": "Other", "language": "python"}'


@pytest.fixture(scope="module")
def url(browser, tmp_path_factory):
    """The server of a student who has another kernel installed under the usual name."""
    home = tmp_path_factory.mktemp("student")
    (home / "kernels/python3").mkdir(parents=True)
    (home / "kernels/python3/kernel.json").write_text(ANOTHER_KERNEL, encoding="utf-8")
    with serve(home / "omat työt", JUPYTER_PATH=str(home)) as url:
        yield url


@pytest.fixture(scope="module")
def lesson(browser, url):
    notebook = Notebook(new_page(browser), url, LESSON)
    notebook.run_all()
    return notebook


def test_the_server_is_on_loopback_and_wants_its_token(browser, url):
    base, _, token = url.partition("?")
    assert urlsplit(url).hostname == "127.0.0.1"
    visitor = browser.new_context().request
    assert visitor.get(f"{base}api/contents").status == 403
    assert visitor.get(f"{base}api/contents?{token}").status == 200


def test_the_course_opens_at_its_start_with_no_pop_up_and_no_network(browser, url):
    page, hosts = new_page(browser), set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    Notebook(page, url).run_all()
    assert "00_start_here" in page.url
    assert page.locator(".jp-Dialog, .Toastify__toast").count() == 0
    assert hosts - {None} == {"127.0.0.1"}
    page.close()


def test_both_sliders_change_the_picture(lesson):
    cell = lesson.cell(EXPLORER)
    step(cell, "k")
    assert "k = 4, raw" in picture(cell).get_attribute("alt")
    step(cell, "scaling")
    assert "k = 4, min-max" in picture(cell).get_attribute("alt")
    assert lesson.fits(cell)


def test_a_drag_shows_no_blank_and_leaves_no_backlog(lesson):
    cell = lesson.cell(EXPLORER)
    with Drag(cell, "k") as drag:
        drag.move(0.5)
        drag.wait_for_pictures(1)  # while the button is still down
        for share in [0.1, 0.3, 0.7, 0.5] * 10 + [1]:
            drag.move(share)
        cell.get_by_text("k = 10,").wait_for()
    assert drag.log["blanks"] == 0
    assert len(drag.late_pictures()) <= 3  # one on its way, one being drawn, and the right one


def test_the_picture_and_its_alt_text_outlive_the_kernel(browser, url, lesson):
    cell = lesson.cell(EXPLORER)
    step(cell, "k", "ArrowLeft")
    shown = {name: picture(cell).get_attribute(name) for name in ("src", "alt")}
    lesson.command("docmanager:save")
    lesson.page.evaluate(f"{PANEL}.sessionContext.shutdown()")
    lesson.page.close()
    reopened = picture(Notebook(new_page(browser), url, LESSON).cell(EXPLORER))
    expect(reopened).to_be_visible()
    assert {name: reopened.get_attribute(name) for name in shown} == shown
