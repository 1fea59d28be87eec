"""The example of docs/notebook.md, under `panel serve`."""

import re
import sys

from playwright.sync_api import expect

from tests.server.pages import PATIENCE, add_point, expect_points
from tests.serving import ROOT, Server


def test_two_labs_are_independent_and_python_follows_and_sets_them(browser, tmp_path):
    text = (ROOT / "docs/notebook.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(import panel.*?)```", text, re.DOTALL)
    assert len(example.splitlines()) <= 10
    (app := tmp_path / "two_labs.py").write_text(example)
    command = [sys.executable, "-m", "panel", "serve", app, "--liveness", "--address", "127.0.0.1"]
    with (
        Server(command=command) as server,
        browser.new_page(viewport={"width": 1366, "height": 1700}) as page,
    ):
        faults, address = [], f"http://localhost:{server.port}/"
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request", lambda r: r.url.startswith((address, "blob:", "data:")) or faults.append(r)
        )
        page.goto(address + "two_labs")
        curved, straight = (page.locator(".lab.embedded").nth(n) for n in range(2))
        expect_points(straight, 8)
        add_point(curved)
        expect(page.get_by_text("RBF: 9 points")).to_be_visible(timeout=PATIENCE)
        expect_points(straight, 8)

        page.get_by_role("button", name="Copy the points").click()
        add_point(straight, before=9)
        expect_points(curved, 9)
        for left in (9, 8):
            straight.get_by_role("button", name="Undo", exact=True).first.click()
            expect_points(straight, left)
        assert faults == [] and "Traceback" not in server.log, server.log
