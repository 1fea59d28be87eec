"""Placing, moving and removing points with a mouse and keys."""

import numpy as np
from playwright.sync_api import expect

from tests.opening import from_link

EIGHT = from_link("")


def armed(lab):
    lab.painted()
    return [
        b.get_attribute("data-tool")
        for b in lab.page.locator("[data-tool][aria-pressed=true]").all()
    ]


def test_no_click_is_lost(lab):
    assert lab.count("points") == 8
    assert armed(lab) == ["1"]
    lab.click((1.5, 0.25))
    scene = lab.scene(lambda s: len(s.data) == 9)
    assert scene.data.labels[8] == 1
    assert lab.near(scene.data.X[8], (1.5, 0.25))

    lab.click((-1.5, 0.25), button="right")
    assert lab.scene(lambda s: len(s.data) == 10).data.labels[9] == 0
    lab.button("Pink").click()
    assert armed(lab) == ["0"]
    row = [lab.spot(0.05 + 0.045 * i, 0.95) for i in range(20)]
    for pixel in row + [lab.spot(0.05, 0.5)] * 20:
        lab.page.mouse.click(*pixel)
    lab.settle(points=50)
    scene = lab.scene(lambda s: len(s.data) == 50)
    assert (scene.data.labels[10:] == 0).all()
    assert (np.diff(scene.data.X[10:30, 0]) > 0).all()
    assert (scene.data.X[30:] == scene.data.X[30]).all()


def test_a_spray_or_a_held_button_is_one_step(lab):
    mouse, keys = lab.page.mouse, lab.page.keyboard
    lab.press(lab.spot(0.9, 0.5))
    lab.until(lambda: lab.count("points") >= 14)
    mouse.up()
    lab.settle()
    sprayed = lab.count("points")
    scene = lab.scene(lambda s: len(s.data) == sprayed)
    assert (scene.data.labels[8:] == 1).all()
    assert lab.near(scene.data.X[8:], scene.data.X[8], pixels=120)

    lab.button("Pink").hover()
    mouse.down()
    lab.until(lambda: lab.count("points") >= sprayed + 5)
    mouse.up()
    lab.settle()
    streamed = lab.count("points")
    assert (lab.scene(lambda s: len(s.data) == streamed).data.labels[sprayed:] == 0).all()

    for chord, points in [
        ("Control+z", sprayed),
        ("Meta+z", 8),
        ("Control+Shift+z", sprayed),
        ("Control+y", streamed),
    ]:
        keys.press(chord)
        lab.settle(points=points)


def test_a_drag_refits_on_the_way_and_is_one_step(lab):
    x, y = lab.pixel(EIGHT.data.X[0])
    lab.press((x, y))
    for step in (1, 2, 3):
        drawn = lab.count("frame")
        lab.page.mouse.move(x - 25 * step, y + 10 * step)
        lab.until(lambda drawn=drawn: lab.count("frame") > drawn)
    lab.page.mouse.up()
    scene = lab.scene(lambda s: np.allclose(lab.pixel(s.data.X[0]), (x - 75, y + 30), atol=2))
    assert np.array_equal(scene.data.X[1:], EIGHT.data.X[1:])
    lab.page.keyboard.press("Control+z")
    lab.scene(lambda s: np.array_equal(s.data.X, EIGHT.data.X))
    expect(lab.button("Undo")).to_have_attribute("aria-disabled", "true")
    lab.button("Redo").click()
    lab.scene(lambda s: np.array_equal(s.data.X, scene.data.X))


def test_flip_erase_snap_and_type(lab):
    lab.button("Flip class").click()
    lab.click(EIGHT.data.X[2])
    assert np.flatnonzero(
        lab.scene(lambda s: s.data.labels[2] != EIGHT.data.labels[2]).data.labels
        != EIGHT.data.labels
    ).tolist() == [2]

    lab.button("Eraser").click()
    lab.page.mouse.click(*lab.spot(0.02, 0.5))
    lab.click(EIGHT.data.X[0])
    lab.click(EIGHT.data.X[5])
    assert np.array_equal(
        lab.scene(lambda s: len(s.data) == 6).data.X, np.delete(EIGHT.data.X, [0, 5], 0)
    )

    lab.button("Green").click()
    lab.button("Snap to grid").click()
    lab.click((2.1, -0.9))
    assert lab.scene(lambda s: len(s.data) == 7).data.X[6].tolist() == [2, -1]

    lab.page.get_by_label("More edits").click()
    lab.page.get_by_label("Horizontal").fill("−1,25")
    lab.page.get_by_label("Vertical").fill("high")
    lab.button("Add Pink").click()
    expect(lab.notice).to_contain_text("'high' is not a number")
    lab.page.get_by_label("Vertical").fill("0.123456789")
    lab.button("Add Pink").click()
    scene = lab.scene(lambda s: len(s.data) == 8)
    assert [*scene.data.X[7], scene.data.labels[7]] == [-1.25, 0.123456789, 0]

    # A point typed beyond the edge must not vanish.
    lab.type(lab.page.get_by_label("Vertical"), "25")
    lab.settle(points=9)
    lab.until(lambda: lab.box[3] > 25)


def test_disarmed_a_drag_pans(lab):
    lab.page.keyboard.press("Escape")
    assert armed(lab) == []
    lab.button("Pink").click()
    lab.page.mouse.click(4, 400)
    assert armed(lab) == []

    lab.page.mouse.click(*lab.spot(0.1, 0.8))
    before, (x, y) = np.array(lab.pixel((0, 0))), lab.spot(0.1, 0.8)
    lab.drag((x, y), (x + 120, y - 50))
    lab.settle(points=8)
    assert np.allclose(lab.pixel((0, 0)) - before, (120, -50), atol=1)


def test_gestures_and_keys_do_only_what_they_say(lab):
    page, X = lab.page, EIGHT.data.X
    lab.button("Pink").click()
    page.get_by_label("More edits").click()
    page.get_by_label("Horizontal").fill("2")
    lab.type(page.get_by_label("Vertical"), "0")
    assert lab.scene(lambda s: len(s.data) == 9).data.labels[8] == 0
    page.get_by_label("Vertical").press("Control+z")  # the field's own undo
    lab.click((-1, -1.8))  # which only closes the menu
    expect(page.get_by_label("Vertical")).to_be_hidden()
    lab.settle(points=9)

    lab.press(lab.pixel((4.5, 0)))
    lab.until(lambda: lab.count("points") > 11)
    page.mouse.up()
    page.keyboard.press("Control+z")
    lab.settle(points=9)

    lab.button("Eraser").click()
    lab.press(lab.pixel((-0.6, 1)))
    page.mouse.move(*lab.pixel((6.5, 1)))  # in one leap
    page.mouse.up()
    left = lab.scene(lambda s: len(s.data) < 9).data.X
    assert left.tolist() == [*X[X[:, 1] != 1].tolist(), [2, 0]]

    lab.unfold("Lessons")
    page.locator("#lessons button").first.click()
    assert armed(lab) == ["1"]
