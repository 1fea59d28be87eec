"""The page in headless Chromium, against the display's own frame rate."""

import statistics
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks import SECONDS
from benchmarks.hands import point_to_drag
from benchmarks.relay import WIFI, relay
from svm_core.scene.dataset import Dataset
from svm_core.scene.projection import Projection
from svm_core.scene.saving import to_link
from svm_core.views import VIEWS
from tests.chromium import find_chromium
from tests.opening import from_link
from tests.serving import Server

ROUNDS = 3  # of a comparison, whose median counts


@contextmanager
def pages(server):
    """Yields a function that opens a link, closing the page before it."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright))

        def open_page(link, url=server.url, seconds=SECONDS):
            for context in browser.contexts:
                context.close()
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(120_000)
            page.goto(f"{url}#{link}")
            page.wait_for_selector("[data-state=solved]")
            page.wait_for_timeout(250 * SECONDS)
            page.evaluate(Path(__file__).with_suffix(".js").read_text(), seconds)
            return page

        yield open_page


def drag(page, link, meter=lambda: 0, lead_in=0.5):
    """Fits a second as a support vector is dragged in circles, and what ``meter`` counts a fit.

    The first ``lead_in`` seconds, until the flow is steady, are not counted.
    """
    x, y = point_to_drag(link)[1]
    canvas, status = page.get_by_test_id("canvas"), page.get_by_test_id("status")
    left, right, bottom, top = map(float, canvas.get_attribute("data-box").split())
    across, down, width, height = map(float, canvas.get_attribute("data-area").split())
    corner = canvas.bounding_box()
    pixel = (
        corner["x"] + across + width * (x - left) / (right - left),
        corner["y"] + down + height * (top - y) / (top - bottom),
    )
    page.mouse.move(*pixel)
    page.mouse.down()
    page.evaluate("([at, seconds]) => bench.drag(at, seconds)", [pixel, lead_in])
    before = meter()
    drawn = page.evaluate("at => bench.drag(at)", pixel)
    counted = meter() - before
    page.mouse.up()
    assert drawn["fits"] and status.get_attribute("data-points") == str(len(from_link(link).data))
    return drawn["fits"] / drawn["seconds"], counted / drawn["fits"]


def display_rate(page):
    idle = page.evaluate("bench.idle()")
    return idle["frames"] / idle["seconds"]


def frame_rates():
    """Fits drawn per display frame, RBF on moons."""

    def slide(page, symbol):
        drawn = page.evaluate("symbol => bench.slide(symbol)", symbol)
        return drawn["fits"] / drawn["seconds"]

    with Server() as server, pages(server) as open_page:
        for count in (200, 2000):
            link = f"preset=moons&n={count}"
            for gesture in ("a point", "C", "σ"):
                page = open_page(link)
                display = display_rate(page)
                rate = drag(page, link)[0] if gesture == "a point" else slide(page, gesture)
                print(f"  N = {count:,}, {gesture}: {rate / display:.2f} of {display:.0f} Hz")


def wifi():
    """The share of a drag's loopback frame rate kept at an 80 ms round trip and 2 Mbit/s."""
    with Server() as server, relay(server) as (url, wire), pages(server) as open_page:
        for count in (200, 2000):
            link = f"preset=moons&n={count}"
            near, page = drag(open_page(link), link)[0], open_page(link, url)
            wire.become(**WIFI)
            far = drag(page, link)[0]
            wire.become()
            print(f"  N = {count:,}: {far / near:.2f} ({far:.0f} against {near:.0f} a second)")


def slowing():
    """The same, over three seconds, if the connection turns that slow just as the drag begins."""
    with Server() as server, relay(server) as (url, wire), pages(server) as open_page:

        def rate(link, **conditions):
            page = open_page(link, url, seconds=0.75 * SECONDS)
            wire.become(**conditions)
            fits = drag(page, link, lead_in=0)[0]
            wire.become()
            return fits

        for count in (200, 2000):
            link = f"preset=moons&n={count}"
            _report(f"N = {count:,}", [(rate(link, **WIFI), rate(link)) for _ in range(ROUNDS)])


def _report(name, rates):
    """The median of some pairs of frame rates."""
    rate, plain = sorted(rates, key=lambda pair: pair[0] / pair[1])[len(rates) // 2]
    print(f"  {name}: {rate / plain:.2f} ({rate:.0f} against {plain:.0f} a second)")


def _against_plain(open_page, link, variants):
    """The share of its drag's rate that a link keeps with each of these added to it."""

    def rate(link):
        return drag(open_page(link, seconds=SECONDS / 2), link.partition("&view=")[0])[0]

    rounds = [(rate(link), [rate(f"{link}&{each}") for each in variants]) for _ in range(ROUNDS)]
    for n, variant in enumerate(variants):
        _report(f"{link}&{variant}", [(rates[n], plain) for plain, rates in rounds])


def side_views():
    """The share of a drag's frame rate kept with Lift or Dual open."""
    with Server() as server, pages(server) as open_page:
        for preset in ("overlap", "moons"):
            _against_plain(open_page, f"preset={preset}&n=200", ["view=lift", "view=dual"])


def typed_kernels():
    """A drag under a typed kernel, against the built-in RBF; and the wait for its first fit."""
    link, formulas = "preset=moons&n=200", ["exp(-dist1/sigma)", "rbf+0.5*linear"]
    with Server() as server, pages(server) as open_page:
        page = open_page(link)  # first, while the server has seen no formula
        typed, built_in = (
            page.evaluate("link => bench.open(link)", f"{link}&kernel={kernel}")
            for kernel in (formulas[0], "poly")
        )
        print(f"  the first fit: {typed / built_in:.1f} x ({typed:.0f} against {built_in:.0f} ms)")
        _against_plain(open_page, link, [f"kernel={formula}" for formula in formulas])


def downloads():
    """What reaches the browser until its first fit, headers and all."""
    with Server() as server, relay(server) as (url, wire), sync_playwright() as playwright:
        context = playwright.chromium.launch(
            executable_path=find_chromium(playwright)
        ).new_context()
        for visit in ("first", "second"):
            page, before = context.new_page(), wire.down.carried
            page.goto(url)
            page.wait_for_selector("[data-state=solved]")
            print(f"  a {visit} visit: {(wire.down.carried - before) / 1000:.0f} kB")
            page.close()


def start():
    """From the command to a page that shows progress, and to the first fit."""
    with sync_playwright() as playwright, TemporaryDirectory() as empty:
        page = playwright.chromium.launch(executable_path=find_chromium(playwright)).new_page()
        for name, cache in (("compiled", {}), ("not yet compiled", {"NUMBA_CACHE_DIR": empty})):
            began = time.perf_counter()
            with Server(environment=cache, wait_for="alive") as server:
                page.goto(server.url)
                shown = time.perf_counter() - began
                page.wait_for_selector("[data-state=solved]", timeout=300_000)
                print(f"  {name}: {shown:.1f} s and {time.perf_counter() - began:.1f} s")


def traffic():
    """What reaches the browser for each fit that it draws in a drag, and the fits a second."""
    with Server() as server, relay(server) as (url, wire), pages(server) as open_page:
        for count in (200, 2000, 20_000):
            link = f"preset=moons&n={count}"
            rate, size = drag(open_page(link, url), link, meter=lambda: wire.down.carried)
            print(f"  N = {count:,}: {size / 1000:.1f} kB a fit, {rate:.0f} fits a second")


def _with_more_features(link, count):
    """The same points with further columns, each a little related to the class."""
    scene = from_link(link)
    data = scene.data
    more = np.random.default_rng(0).normal(size=(len(data), count - 2)) + 0.3 * data.labels[:, None]
    wide = replace(
        scene,
        data=Dataset.of(np.column_stack([data.X, more]), data.labels),
        projection=Projection(features=tuple(range(count))),
        settings=scene.settings.changed({"gamma": 1 / count}),
        recipe=None,
    )
    return to_link(wide)


def richer():
    """Fits drawn in a drag under RBF, against two classes and two features at the same N."""
    cases = {
        "three classes, N = 600": ("preset=three&n=600&kernel=rbf", "preset=moons&n=600"),
        "13 features, N = 270": (
            _with_more_features("preset=moons&n=270", 13),
            "preset=moons&n=270",
        ),
    }
    with Server() as server, pages(server) as open_page:
        for name, links in cases.items():
            rich, plain = (drag(open_page(link), link)[0] for link in links)
            print(f"  {name}: {rich / plain:.2f} ({rich:.0f} against {plain:.0f} a second)")


def _views(preset):
    with Server() as server, pages(server) as open_page:
        link = f"preset={preset}&n=200"
        alone = drag(open_page(link), link)[0]
        shares = {view: drag(open_page(f"{link}&view={view}"), link)[0] / alone for view in VIEWS}
        listed = ", ".join(f"{view} {share:.2f}" for view, share in shares.items())
        print(f"  {preset} ({alone:.0f} a second alone): {listed}")


def linear_views():
    """Fits drawn in a linear drag at N = 200 with each view open, against none."""
    _views("overlap")


def rbf_views():
    """Fits drawn in an RBF drag at N = 200 with each view open, against none."""
    _views("moons")


def click():
    """Click to painted, beyond an empty echo in the same page; medians of 30, N = 200."""
    with Server() as server, pages(server) as open_page:
        page = open_page("preset=moons&n=200")
        frame, canvas = 1000 / display_rate(page), page.get_by_test_id("canvas").bounding_box()
        echoes, clicks = [], []
        for n in range(30):
            page.wait_for_timeout(100 + n)
            echoes.append(page.evaluate("bench.echo()"))
            page.evaluate("bench.awaitClick()")
            # Along the bottom, where no point is in the way.
            page.mouse.click(canvas["x"] + 100 + 22 * n, canvas["y"] + canvas["height"] - 60)
            clicks.append(page.evaluate("clicked"))
        echo, press = statistics.median(echoes), statistics.median(clicks)
        frames = (press - echo) / frame
        print(f"  {frames:.1f} display frames ({press:.0f} ms against {echo:.0f} ms)")


PARTS = {
    "live": frame_rates,
    "wifi": wifi,
    "slowing": slowing,
    "traffic": traffic,
    "richer": richer,
    "side-views": side_views,
    "linear-views": linear_views,
    "rbf-views": rbf_views,
    "typed": typed_kernels,
    "click": click,
    "downloads": downloads,
    "start": start,
}
