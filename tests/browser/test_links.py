"""The address holds the scene."""

import json
import re

import numpy as np
from playwright.sync_api import expect

from svm_core.scene.saving import to_link
from tests.opening import from_link


def test_a_reload_and_a_copied_link_restore_everything(visit):
    lab = visit("preset=rings&n=40", permissions=["clipboard-read", "clipboard-write"])
    lab.type(lab.field("σ"), "0.7")
    lab.open_view("Dual")
    expect(lab.view).to_be_visible()
    lab.canvas.press("-")
    lab.settle()
    lab.page.mouse.click(*lab.spot(0.05, 0.5))
    lab.button("Copy link").click()
    expect(lab.notice).to_contain_text("Link copied")
    address, box = lab.page.evaluate("navigator.clipboard.readText()"), lab.box
    saved = lab.export("Scene (JSON)")

    friend = visit(address.split("#")[1])
    assert friend.count("points") == 41
    assert friend.export("Scene (JSON)") == saved
    expect(friend.field("σ")).to_have_value("0.7")
    expect(friend.view.get_by_role("heading")).to_have_text("Dual")
    friend.until(lambda: np.allclose(friend.box, box))

    lab.page.mouse.click(*lab.spot(0.95, 0.5))
    lab.page.reload()  # before the address has caught up
    lab.settle(points=42)
    assert lab.scene(lambda s: len(s.data) == 42).settings.sigma == 0.7


def test_a_reload_never_passes_through_the_default_scene(visit):
    lab, sent, addresses = visit("preset=rings&n=40"), [], []
    lab.page.mouse.click(*lab.spot(0.05, 0.5))
    lab.scene(lambda s: len(s.data) == 41)
    lab.page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.append(text)))
    lab.page.on("framenavigated", lambda frame: addresses.append(frame.url.partition("#")[2]))
    lab.page.reload()
    lab.settle(points=41)
    # It starts from the stored scene or, if that was not yet written, from the first link.
    first = json.loads(sent[0])[1][0]
    assert first["op"] in ("restore", "start") and "rings" in json.dumps(first)
    assert {len(from_link(link).data) for link in addresses if link} == {41}


def test_back_leaves_a_lesson_for_the_points_before_it(lab):
    lab.click((1.5, 0.25))
    lab.scene(lambda s: len(s.data) == 9)
    lab.page.locator("summary", has_text="Lessons").click()
    lab.page.locator("details[open] button").first.click()
    lab.scene(lambda s: s.lesson)
    lab.page.go_back()
    lab.settle(points=9)
    assert lab.near(lab.scene(lambda s: not s.lesson).data.X[8], (1.5, 0.25))


def test_a_damaged_link_says_so(visit):
    link = to_link(from_link("preset=moons"))
    lab = visit(link[:-40])
    expect(lab.notice).to_contain_text("damaged")
    assert lab.count("points") == 8
    lab.go(link)
    for bad, cause in {
        "preset=spoons": "no preset",
        "lesson=none": "no lesson",
        "stored": "too large for a link",
    }.items():
        lab.go(bad)
        expect(lab.notice).to_contain_text(cause)
        assert lab.count("points") == 200
    lab.page.mouse.click(*lab.spot(0.05, 0.5))
    lab.scene(lambda s: len(s.data) == 201)


def test_a_files_rows_leave_the_tab_only_by_copy_link_or_the_code(visit):
    lab, addresses = visit(permissions=["clipboard-read", "clipboard-write"]), []
    lab.page.on("framenavigated", lambda frame: addresses.append(frame.url.partition("#")[2]))
    rows = [f"{30 + 3 * n},{20 + n % 5},{9000 + 77 * n % 400},{'ab'[n > 5]}" for n in range(12)]
    lab.pick("staff.csv", "\n".join(["age,bmi,salary,group", *rows]))
    lab.settle(points=12)
    lab.view.get_by_label("Role of salary").select_option("unused")
    expect(lab.view).to_contain_text("2 features")
    lab.button("Copy link").click()
    carried = "12 rows, and 3 of its 4 columns"
    expect(lab.notice).to_contain_text(carried)
    copied = from_link(lab.page.evaluate("navigator.clipboard.readText()").partition("#")[2])
    assert copied.data.column_names == ("age", "bmi", "group") and not copied.private
    lab.menu("Present", "Show a QR code of the link")
    expect(lab.page.get_by_role("dialog")).to_contain_text(carried)
    lab.page.reload()
    lab.settle(points=12)
    assert set(addresses) - {""} == {"stored"}


def test_the_code_follows_a_lesson_and_a_link_says_what_has_no_effect(visit):
    lab = visit("lesson=dual&step=2&mode=present")
    lab.page.locator("#quick-code").click()
    link = lab.page.locator("#code-link")
    expect(link).to_have_text(re.compile("#lesson=dual&step=2$"))
    lab.page.keyboard.press("PageDown")
    expect(link).to_have_text(re.compile("#lesson=dual&step=3$"))
    lab.page.keyboard.press("Escape")
    lab.go("preset=Nine&sigma=1/2")
    expect(lab.notice).to_contain_text("sigma has no effect")
