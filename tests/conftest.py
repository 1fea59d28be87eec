import gc
import os

import pytest
from playwright.sync_api import sync_playwright

from tests.chromium import find_chromium
from tests.serving import Server

gc.set_threshold(20_000)  # by default, collections scan Panel and scikit-learn again and again


def missing(what):
    """Skip for want of a program; under CI, which installs them all, fail."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} was not found")


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    # Per module, since Playwright holds the thread's event loop while it runs.
    with sync_playwright() as playwright:
        path = find_chromium(playwright) or missing("Browser tests were skipped: Chromium")
        # Otherwise an error page reloads by itself, in a race with the test.
        yield playwright.chromium.launch(executable_path=path, args=["--disable-auto-reload"])
