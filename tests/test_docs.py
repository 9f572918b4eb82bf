"""The manual's links and names. Its examples run as doctests."""

import re
from operator import attrgetter
from pathlib import Path

import pytest

import coursekit as ck

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / link if link else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), flags=re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_slide_map_names_real_functions():
    table = (ROOT / "docs/slides.md").read_text("utf-8").partition("|")[2]
    assert all(attrgetter(name)(ck) for name in re.findall(r"`(.+?)`", table))
