"""The keyboard alone, a screen reader, and axe-core."""

import numpy as np
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from svm_core.views import VIEWS
from tests.opening import from_link

EIGHT = from_link("").data
SERIOUS_FAULTS = """async (element) => {
    const { violations } = await axe.run(element, { resultTypes: ["violations"] });
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 120)}`));
}"""
LISTEN = """(region) => {
    window.heard = [];
    const observer = new MutationObserver(() => heard.push(region.textContent));
    observer.observe(region, { childList: true, characterData: true, subtree: true });
}"""


def test_points_and_handles_by_keyboard(visit):
    lab = visit("preset=eight&view=margin")

    def press(*keys):
        for key in keys:
            lab.page.keyboard.press(key)

    lab.canvas.focus()
    x, y = VIEWS["margin"].anchored(from_link("")).options["margin.end"]
    press("h", "h", "Shift+ArrowLeft")  # a step of the grid, which is 1
    scene = lab.scene(lambda s: np.allclose(s.options.get("margin.end", 0), (x - 1, y)))
    assert np.array_equal(scene.data.X, EIGHT.X)

    press("n", "n", "ArrowRight", "ArrowRight", "Shift+ArrowUp")
    expect(lab.page.locator("#spoken-pick")).to_contain_text("Point 2")
    data = lab.scene(lambda s: s.data.X[1, 1] > EIGHT.X[1, 1]).data
    assert np.allclose(data.X[1] - EIGHT.X[1], (0.2, 1))
    press("f", "w", "p", "t", "p", "Delete")
    data = lab.scene(lambda s: len(s.data) == 7).data
    assert (data.labels[1], data.weights[1], data.test[0]) == (1 - EIGHT.labels[1], 2, True)
    assert np.array_equal(data.X[2:], EIGHT.X[2:7])

    press("2", "Enter")
    data = lab.scene(lambda s: len(s.data) == 8).data
    assert data.labels[7] == 0
    assert lab.near(data.X[7], lab.box.reshape(2, 2).mean(axis=1))

    press("Escape")
    expect(lab.card).to_be_hidden()
    expect(lab.button("Pink")).to_have_attribute("aria-pressed", "true")


def test_a_screen_reader_hears_a_drag_once(lab):
    region = lab.page.get_by_role("status").filter(has_text="Points: 8.")
    region.evaluate(LISTEN)
    x, y = lab.pixel(EIGHT.X[0])
    lab.press((x, y))
    for step in (1, 2):
        lab.page.mouse.move(x - 30 * step, y)
        lab.page.wait_for_timeout(700)  # a resting hand has not settled
    lab.page.mouse.up()
    lab.until(lambda: lab.page.evaluate("heard.length"))
    margin = lab.page.locator("#facts dd").nth(2).inner_text()
    lab.canvas.press("-")  # which changes no result
    lab.page.wait_for_timeout(1000)
    (sentence,) = lab.page.evaluate("heard")
    assert f"Margin (half-width): {margin}." in sentence


def test_axe_finds_no_serious_fault(visit):
    lab = visit("preset=iris&test=0.3")
    lab.page.evaluate(Axe().axe_script)

    def faults(selector):
        return lab.page.locator(selector).evaluate(SERIOUS_FAULTS)

    lab.page.locator(".fold").evaluate_all("all => all.forEach(fold => fold.open = true)")
    assert faults("html") == []
    for menu in lab.page.locator(".menu > summary").all():
        menu.click()
        assert faults(".menu[open]") == []
        lab.page.keyboard.press("Escape")
    for slug, title in ((slug, view.title) for slug, view in VIEWS.items()):
        lab.go(f"preset=nine&view={slug}", state=None)
        expect(lab.view.get_by_role("heading").first).to_have_text(title)
        expect(lab.view.locator("progress:not([value='1']), [data-stale]")).to_have_count(0)
        assert faults("#view") == [], slug
    lab.go("lesson=margin&mode=present")
    assert faults("html") == []
