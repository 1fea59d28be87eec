"""Servers that die, pages that load slowly, and Panel's own server."""

import sys

import numpy as np
from playwright.sync_api import expect

from tests.browser.lab import tint
from tests.serving import Server


def test_the_page_outlives_its_server(visit):
    with Server() as server:
        lab = visit("preset=moons&n=30", url=server.url)
        lab.type(lab.field("C"), "4")
        lab.page.mouse.click(*lab.spot(0.05, 0.5))
        scene = lab.scene(lambda s: len(s.data) == 31)
        lab.page.evaluate("window.samePage = true")
        before = tint(lab.picture())
        server.kill()
        lab.settle("offline")
        expect(lab.status).to_contain_text("Offline")
        assert (tint(lab.picture()) == before).mean() > 0.95
        server.start()
        expect(lab.status).to_have_attribute("data-state", "solved")
        lab.settle(points=31)
        expect(lab.field("C")).to_have_value("4")

        # Again, in the middle of a drag, which the hand then finishes.
        drawn = lab.count("frame")
        lab.press(lab.pixel(scene.data.X[30]))
        lab.page.mouse.move(*lab.spot(0.2, 0.3), steps=3)
        lab.until(lambda: lab.count("frame") > drawn)
        server.kill()
        lab.settle("offline")
        lab.page.mouse.move(*lab.pixel((0, 0)), steps=3)
        lab.page.mouse.up()
        lab.click((1, 1), button="right")
        server.start()
        expect(lab.status).to_have_attribute("data-state", "solved")
        lab.settle(points=32)
        back = lab.scene(lambda s: len(s.data) == 32)
        assert back.settings == scene.settings
        assert np.array_equal(back.data.X[:30], scene.data.X[:30])
        assert lab.near(back.data.X[30:], [(0, 0), (1, 1)])
        assert lab.page.evaluate("window.samePage")
        lab.forgive_knocks()


def test_offline_another_scene_shows_nothing_of_the_last_ones_fit(visit):
    with Server() as server:
        lab = visit("preset=moons&n=30", url=server.url)
        lab.page.locator("summary", has_text="Lessons").click()
        lab.page.get_by_role("button", name="From a table").click()
        lab.settle(points=333)
        server.kill()
        lab.settle("offline")
        lab.page.locator("#lesson").get_by_role("button", name="Leave").click()
        expect(lab.page.locator("#lesson")).to_be_hidden()
        expect(lab.page.get_by_text("Skipped 9 rows")).to_have_count(0)
        lab.painted()
        assert 0 < np.mean(tint(lab.picture()) != 0) < 0.05  # points, and no regions
        lab.button("Linear").click()
        expect(lab.button("Linear")).to_have_attribute("aria-pressed", "true")
        picture = lab.export("Picture (SVG)").decode()
        assert "server was away" in picture and "x₁" in picture and "f(x)" not in picture
        server.start()
        expect(lab.status).to_have_attribute("data-state", "solved")
        lab.settle(points=30)
        lab.forgive_knocks()


def test_a_link_to_a_score_picture_frames_the_scores(visit):
    left, right, bottom, top = visit("lesson=table&step=2").box
    assert left < -1 < 1 < right < 20 and bottom < 0 < top


def test_a_loading_state_stands_in_for_the_page(visit):
    lab, held = visit(state=None), []
    lab.page.route("**/bokeh.min.js*", lambda route: held.append(route))
    lab.page.goto(lab.url, wait_until="commit")
    expect(lab.page.get_by_text("Loading SVM Lab")).to_be_visible()
    lab.until(lambda: held)[0].continue_()
    lab.settle()
    expect(lab.page.get_by_text("Loading SVM Lab")).to_be_hidden()


def test_panel_serve(visit):
    command = [sys.executable, "-m", "panel", "serve", "app.py", "--liveness"]
    with Server("--address", "127.0.0.1", command=command) as server:
        lab = visit(url=f"http://localhost:{server.port}/app")
        lab.click((1.5, 0.25))
        lab.settle(points=9)
        lab.page.evaluate("window.samePage = true")
        server.kill()
        lab.settle("offline")
        lab.click((1.5, -0.75))
        server.start()
        lab.settle(points=10)
        lab.button("Undo").click()
        lab.settle(points=9)
        assert lab.page.evaluate("window.samePage")
        lab.forgive_knocks()
        assert "Traceback" not in server.log
        lab.page.close()  # before its server goes
