"""Find Chromium. As a script, try to install Playwright's own if there is none."""

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

# The headless shell opens a page with half the work of the whole browser.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")


def find_chromium(playwright):
    candidates = [*map(shutil.which, NAMES), playwright.chromium.executable_path]
    return next((path for path in candidates if path and Path(path).exists()), None)


if __name__ == "__main__":
    with sync_playwright() as driver:
        found = find_chromium(driver)
    install = [sys.executable, "-m", "playwright", "install", "chromium"]
    if not found and subprocess.run(install, check=False).returncode:
        print("No Chromium could be found or installed: the browser tests will be skipped.")
