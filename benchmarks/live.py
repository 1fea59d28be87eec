"""The page in headless Chromium, against the display's own frame rate."""

import statistics
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from svm_core.scene.links import from_link
from svm_core.scene.snapshot import solved
from svm_core.server.assets import TABS
from tests.chromium import find_chromium
from tests.serving import Server


@contextmanager
def pages():
    """Yields a function that opens a link, closing the page before it."""
    with Server() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright))

        def open_page(link):
            for context in browser.contexts:
                context.close()
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.goto(f"{server.url}#{link}")
            page.wait_for_selector("[data-state=solved]")
            page.wait_for_timeout(1000)
            page.evaluate(Path(__file__).with_suffix(".js").read_text().partition("\n")[2])
            return page

        yield open_page


def drag(page, link):
    """Fits a second while a support vector is dragged in circles."""
    fit = solved(from_link(link)).fit
    x, y = fit.X[min(fit.support, key=lambda n: abs(fit.X[n]).sum())]
    canvas = page.get_by_test_id("canvas")
    left, right, bottom, top = map(float, canvas.get_attribute("data-box").split())
    across, down, width, height = map(float, canvas.get_attribute("data-area").split())
    corner = canvas.bounding_box()
    pixel = (
        corner["x"] + across + width * (x - left) / (right - left),
        corner["y"] + down + height * (top - y) / (top - bottom),
    )
    page.mouse.move(*pixel)
    page.mouse.down()
    rate = page.evaluate("at => bench.drag(at)", pixel)[1]
    page.mouse.up()
    assert page.get_by_test_id("status").get_attribute("data-points") == str(len(fit.y))
    return rate


def frame_rates():
    """Fits drawn per display frame, RBF on moons."""
    with pages() as open_page:
        for count in (200, 2000):
            link = f"preset=moons&n={count}"
            for gesture in ("a point", "C", "σ"):
                page = open_page(link)
                display = page.evaluate("bench.idle()")[0]
                slid = gesture != "a point"
                rate = (
                    page.evaluate("s => bench.slide(s)", gesture)[1] if slid else drag(page, link)
                )
                print(
                    f"  N = {count:,}, {gesture}: {rate / display:.2f} of {display:.0f} Hz",
                    flush=True,
                )


def views():
    """Fits drawn in a drag at N = 200 with each view open, against none."""
    with pages() as open_page:
        for preset in ("overlap", "moons"):
            link = f"preset={preset}&n=200"
            alone = drag(open_page(link), link)
            shares = {view: drag(open_page(f"{link}&view={view}"), link) / alone for view in TABS}
            listed = ", ".join(f"{view} {share:.2f}" for view, share in shares.items())
            print(f"  {preset} ({alone:.0f} a second alone): {listed}", flush=True)


def click():
    """Click to painted, beyond an empty echo in the same page; medians of 30, N = 200."""
    with pages() as open_page:
        page = open_page("preset=moons&n=200")
        frame = 1000 / page.evaluate("bench.idle()")[0]
        echoes, clicks = [], []
        for n in range(30):
            page.wait_for_timeout(100 + n)
            echoes.append(page.evaluate("bench.echo()"))
            page.evaluate("bench.awaitClick()")
            page.mouse.click(500 + 20 * n, 250 + 8 * n)
            clicks.append(page.evaluate("clicked"))
        echo, press = statistics.median(echoes), statistics.median(clicks)
        print(
            f"  {(press - echo) / frame:.1f} display frames ({press:.0f} ms against {echo:.0f} ms)"
        )
