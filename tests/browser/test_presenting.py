"""Presenter mode, the choice of controls, a clicker and the QR code."""

from playwright.sync_api import expect

from tests.opening import from_link


def visible_controls(lab):
    lab.painted()
    shown = lab.page.locator("[data-control]").filter(visible=True)
    return set(shown.evaluate_all("all => all.map(each => each.dataset.control)"))


def type_size(lab):
    return lab.status.evaluate("e => parseFloat(getComputedStyle(e).fontSize)")


def test_a_lecture(visit):
    lab = visit("preset=moons&C=0.1", permissions=["clipboard-read", "clipboard-write"])
    page, everything, ordinary = lab.page, visible_controls(lab), type_size(lab)
    page.locator("summary", has_text="Present").click()
    page.get_by_label("Toolbar").uncheck()
    lab.button("Start presenting").click()
    assert visible_controls(lab) == {"kernel", "C", "sigma", "lessons"}
    assert type_size(lab) > 1.3 * ordinary

    lab.button("QR code").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(f"{lab.url}#preset=moons&C=0.1")
    lab.until(lambda: dialog.get_by_role("img").evaluate("image => image.naturalWidth"))
    page.keyboard.press("Escape")

    lab.unfold("Lessons")
    page.locator("#lessons button").first.click()
    lesson = page.get_by_test_id("lesson")
    expect(lesson).to_contain_text("· 1 of")
    for key in ("PageUp", "PageDown", "PageDown", "PageDown", "PageUp"):
        lab.slider("C").press(key) if lab.slider("C").is_enabled() else page.keyboard.press(key)
    lab.settle()
    expect(lesson).to_contain_text("· 3 of")
    lab.button("Leave the lesson").click()
    page.reload()
    lab.settle(points=200)
    assert visible_controls(lab) == {"kernel", "C", "sigma", "lessons"}

    lab.menu("Presenting", "Copy a link with only these controls")
    expect(lab.notice).to_contain_text("Link copied")
    copied = from_link(page.evaluate("navigator.clipboard.readText()").partition("#")[2])
    assert copied.options == {"page.controls": "kernel,C,nu,epsilon,sigma,degree,lessons"}
    lab.menu("Presenting", "Stop presenting")
    assert (visible_controls(lab), type_size(lab)) == (everything, ordinary)

    lab.go("preset=xor&controls=C")
    assert visible_controls(lab) == {"C"}
    expect(page.locator("summary").filter(visible=True)).to_have_count(0)
    lab.go("preset=xor&controls=none")
    lab.until(lambda: lab.area[2] > 1200)


def test_the_control_compare_offers_that_view_alone(visit):
    lab = visit("preset=xor&controls=C,compare")
    lab.unfold("Views")
    expect(lab.page.locator("#views button:visible b")).to_have_text(["Compare"])
