import os

import pytest

from tests.browser.driver import BROWSERS, CHROMIUM, chromium


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        give_up = pytest.fail if os.environ.get("COURSEKIT_REQUIRE_TOOLS") else pytest.skip
        give_up(f"No browser to test in: none of {', '.join(BROWSERS)} is on PATH.")
    with chromium() as browser:
        yield browser
