"""Fingers and pens, through the browser's own input pipeline."""

import numpy as np
from playwright.sync_api import expect

from tests.opening import from_link

EIGHT = from_link("")


def test_tap_drag_hold_and_pinch(visit):
    lab = visit(size=(390, 844), has_touch=True, is_mobile=True)
    device = lab.page.context.new_cdp_session(lab.page)

    def touch(kind, *pixels):
        fingers = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(pixels)]
        device.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})

    lab.button("Pink").tap()
    lab.page.touchscreen.tap(*lab.pixel((0, -2.5)))
    scene = lab.scene(lambda s: len(s.data) == 9)
    assert scene.data.labels[8] == 0
    assert lab.near(scene.data.X[8], (0, -2.5))

    touch("Start", lab.pixel(EIGHT.data.X[0]))
    touch("Move", lab.pixel((0, 0)))
    touch("Move", lab.pixel((0, 2.5)))
    touch("End")
    assert len(lab.scene(lambda s: lab.near(s.data.X[0], (0, 2.5))).data.labels) == 9

    width, (x, y) = np.ptp(lab.box[:2]), lab.spot(0.5, 0.5)
    touch("Start", (x - 30, y), (x + 30, y))
    for reach in (45, 60):
        touch("Move", (x - reach, y), (x + reach, y))
    touch("End")
    lab.until(lambda: np.isclose(np.ptp(lab.box[:2]), width / 2, rtol=0.02))
    lab.settle(points=9)

    touch("Start", lab.spot(0.1, 0.1))
    lab.until(lambda: lab.count("points") > 12)
    touch("End")
    lab.button("Undo").tap()
    lab.settle(points=9)

    # The first finger of a pinch lands on a point.
    lab.button("Zoom to data").tap()
    for tool in ("Eraser", "Flip class"):
        lab.button(tool).tap()
        lab.settle()
        x, y = lab.pixel(EIGHT.data.X[1])
        touch("Start", (x, y))
        touch("Start", (x, y), (x - 60, y))
        touch("Move", (x, y), (x - 50, y))
        touch("End")
    lab.page.touchscreen.tap(*lab.pixel(EIGHT.data.X[2]))
    labels = lab.scene(lambda s: s.data.labels[2] != EIGHT.data.labels[2]).data.labels
    assert np.flatnonzero(labels != scene.data.labels).tolist() == [2]


def test_pen(lab):
    device = lab.page.context.new_cdp_session(lab.page)

    def pen(kind, place, button="left"):
        x, y = lab.pixel(place)
        event = {"type": f"mouse{kind}", "x": x, "y": y, "button": button, "clickCount": 1}
        device.send("Input.dispatchMouseEvent", {**event, "pointerType": "pen"})

    pen("Moved", EIGHT.data.X[1], "none")
    expect(lab.card).to_contain_text("Point 2")
    pen("Pressed", EIGHT.data.X[1])
    pen("Moved", (1.5, 0.25))
    pen("Released", (1.5, 0.25))
    pen("Pressed", (1.5, -1.5))
    pen("Released", (1.5, -1.5))
    scene = lab.scene(lambda s: len(s.data) >= 9)
    assert lab.near(scene.data.X[[1, 8]], [(1.5, 0.25), (1.5, -1.5)])
