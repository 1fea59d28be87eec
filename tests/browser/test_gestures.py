"""A gesture does what the hand meant, and nothing else."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.sight import out_of_sight
from tests.opening import from_link

EIGHT = from_link("")


def swipe(lab, start, by):
    device = lab.page.context.new_cdp_session(lab.page)
    for kind, share in (("Start", 0), ("Move", 0.2), ("Move", 0.6), ("Move", 1), ("End", None)):
        finger = [] if share is None else [np.add(start, np.multiply(by, share)).tolist()]
        fingers = [{"x": x, "y": y} for x, y in finger]
        device.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
        lab.painted()


def test_a_pause_a_held_key_and_undo_in_a_field(lab):
    lab.press(lab.pixel(EIGHT.data.X[0]))
    lab.page.wait_for_timeout(1000)
    lab.page.mouse.move(*lab.pixel((4, 1.5)), steps=3)
    lab.page.mouse.up()
    assert len(lab.scene(lambda scene: lab.near(scene.data.X[0], (4, 1.5))).data) == 8

    lab.slider("C").focus()
    for _ in range(5):
        lab.page.keyboard.down("ArrowRight")
    lab.page.keyboard.up("ArrowRight")
    lab.scene(lambda scene: scene.settings.C == 1.78)
    lab.button("Undo").click()
    lab.scene(lambda scene: scene.settings.C == 1)

    lab.type(lab.field("C"), "5/2")
    lab.scene(lambda scene: scene.settings.C == 2.5)
    lab.field("C").press("Control+z")
    lab.scene(lambda scene: scene.settings.C == 1)
    expect(lab.field("C")).to_have_value("1")

    lab.go("preset=eight&view=hulls")
    cap = lab.view.get_by_label("Value of μ")
    lab.type(cap, "abc")
    expect(lab.notice).to_contain_text("'abc' is not a number")
    lab.type(cap, "1/2")
    lab.scene(lambda scene: scene.options.get("hulls.cap") == 0.5)


def test_a_scroll_that_starts_on_a_slider_leaves_it_alone(visit):
    lab = visit("preset=moons", size=(390, 664), has_touch=True, is_mobile=True)
    track = lab.slider("C").bounding_box()
    start = track["x"] + 0.85 * track["width"], track["y"] + track["height"] / 2
    swipe(lab, start, (0, -80))
    lab.settle()
    assert lab.page.locator("#pane").evaluate("pane => pane.scrollTop") > 20
    expect(lab.field("C")).to_have_value("10")
    track = lab.slider("C").bounding_box()
    swipe(lab, (start[0], track["y"] + track["height"] / 2), (-40, 0))
    lab.scene(lambda scene: scene.settings.C > 10)


def test_an_embedded_lab_lets_its_page_scroll_and_has_a_reset(visit):
    lab = visit(state=None, has_touch=True)
    course = f'<iframe src="{lab.url}#preset=eight" width=900 height=600></iframe>' + "<br>" * 99
    lab.page.route("**/course", lambda route: route.fulfill(body=course, content_type="text/html"))
    lab.page.goto(lab.url + "course")
    frame = lab.page.frame_locator("iframe")
    lab.canvas, lab.status = frame.get_by_test_id("canvas"), frame.get_by_test_id("status")
    lab.settle(points=8)
    box = lab.box

    def scrolls(gesture):
        gesture(lab.spot(0.9, 0.9))
        lab.until(lambda: lab.page.evaluate("scrollY") > 20)
        lab.page.wait_for_timeout(500)  # longer than a finger takes to start spraying
        lab.page.evaluate("scrollTo(0, 0)")
        lab.settle(points=8)
        assert (lab.box == box).all()

    scrolls(lambda at: (lab.page.mouse.move(*at), lab.page.mouse.wheel(0, 100)))
    lab.click((5, 2))
    lab.settle(points=9)
    frame.get_by_role("button", name="Reset").click()
    lab.settle(points=8)
    scrolls(lambda at: swipe(lab, at, (0, -100)))


def test_the_first_hint_leads_to_a_curved_boundary_and_covers_nothing(lab):
    hint, uncovered = lab.page.locator("#caption"), ["#caption", "#plot", "#legends", "#status"]
    expect(hint).to_contain_text("Click to put a green point")
    expect(lab.page.locator("#equation")).to_have_text("f(x) = x₁ − 2")
    area = lab.area
    lab.click((-0.7, 0.8))
    expect(hint).to_contain_text("Choose the RBF kernel")
    lab.page.locator("[data-named]").get_by_role("button", name="RBF").click()
    expect(hint).to_contain_text("Move σ")
    assert out_of_sight(lab, every=[*uncovered, ".slider[data-named]"]) == []
    lab.type(lab.field("σ"), "1.5")
    expect(hint).to_be_empty()
    lab.button("Clear").click()
    expect(lab.notice).to_contain_text("Cleared 9 points")
    assert out_of_sight(lab, every=["#notice", *uncovered[1:]]) == []
    assert (lab.area == area).all()
