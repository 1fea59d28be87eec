"""The page from a phone to a laptop, and by keyboard."""

import re

from playwright.sync_api import expect

from svm_core.views import VIEWS
from tests.browser.sight import cut_off, out_of_sight

CONTROLS = ":is(button, input, select, summary, [role=application]):not(:disabled)"
SIZES = ((1280, 720), (1024, 768), (390, 844), (360, 640), (844, 390), (667, 375))


def test_the_main_controls_fit_a_laptop_and_nothing_scrolls_sideways(lab):
    lab.page.locator("#kernels [value=poly]").click()
    lab.settle()
    for control in lab.page.locator(CONTROLS).filter(visible=True).all():
        expect(control).to_be_in_viewport(ratio=0.99)
    assert lab.area[2] * lab.area[3] > 0.4 * 1366 * 768

    lab.open_view("Dual")
    expect(lab.view).to_be_visible()
    for width, height in ((820, 1180), (360, 740)):
        lab.page.set_viewport_size({"width": width, "height": height})
        lab.until(lambda width=width: 0.5 * width < lab.area[2] < width - lab.area[0])
        for menu in lab.page.locator(".menu > summary").all():
            menu.click()
            expect(menu.locator("+ .items")).to_be_in_viewport(ratio=0.99)
            for element in ("html", ".lab", "header"):
                assert lab.page.locator(element).evaluate("e => e.scrollWidth <= e.clientWidth")
            lab.page.keyboard.press("Escape")


def test_the_first_screen_stays_calm(lab):
    """The first release showed 43 controls and 5 figures."""
    controls = lab.page.locator(":is(button, input, select, summary)").filter(visible=True)
    assert controls.count() < 43
    assert lab.page.locator("#status dd").filter(visible=True).count() < 5


def test_the_canvas_is_on_screen_with_c_and_with_the_lesson(visit):
    lab = visit("preset=moons")
    for link in ("preset=moons&kernel=poly", "lesson=soft-margin"):
        lab.go(link)
        for size in SIZES:
            lab.resize(*size)
            expect(lab.canvas).to_be_in_viewport(ratio=0.99)
            expect(lab.slider("C")).to_be_in_viewport(ratio=0.99)
            assert min(lab.canvas.bounding_box()[side] for side in ("width", "height")) > 190
            if link.startswith("lesson"):
                expect(lab.page.locator("#lesson-text p").first).to_be_in_viewport(ratio=0.99)
            assert cut_off(lab) == [], size


def test_nothing_is_cut_off_in_any_view(visit):
    lab = visit(size=SIZES[0])
    for size in (SIZES[0], SIZES[-1]):
        lab.resize(*size)
        for slug, view in VIEWS.items():
            lab.go(f"preset=nine&view={slug}", state=None)
            expect(lab.page.locator("#view-title")).to_have_text(view.title)
            assert cut_off(lab) == [], (slug, size)


def test_tools_keep_their_names_beside_a_view_and_a_chart_grows(visit):
    lab = visit("preset=moons&view=loss")
    names = ["Green", "Pink", "Erase", "Flip", "Snap", "Pin", "Zoom to data", "Clear"]
    for name in names:
        expect(lab.page.locator(".toolbar span").get_by_text(name, exact=True)).to_be_visible()
    chart = lab.view.locator(".chart").first
    usual = chart.bounding_box()
    lab.button("Enlarge the chart").click()
    lab.until(lambda: chart.bounding_box()["height"] > 2 * usual["height"])
    assert out_of_sight(lab, every=[".charted"]) == []
    lab.page.keyboard.press("Escape")
    lab.until(lambda: chart.bounding_box() == usual)
    lab.resize(1920, 1080)
    assert chart.bounding_box()["height"] > 1.25 * usual["height"]


def test_long_numbers_neither_collide_nor_are_cut(visit):
    lab = visit("preset=overlap&n=20000")
    for value in ("1000000", "0.000112"):
        lab.type(lab.field("C"), value)
        lab.settle()
        assert lab.field("C").evaluate("e => e.scrollWidth <= e.clientWidth")
    facts = lab.page.locator("#facts")
    spans = """facts => {
        facts.querySelectorAll("dd")[2].textContent = "0.0005839";
        return [...facts.querySelectorAll("dd")].flatMap((dd) => {
            const text = new Range();
            text.selectNodeContents(dd);
            return [text.getBoundingClientRect().left, text.getBoundingClientRect().right];
        });
    }"""
    for width, height in ((1366, 768), (820, 1180), (360, 740)):
        lab.resize(width, height)
        edges = [*facts.evaluate(spans), width]
        assert edges == sorted(edges)
        assert lab.page.locator(".lab").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_every_control_is_named_and_reached_by_tab(visit):
    lab = visit("preset=moons&view=solver")
    expect(lab.button("Play")).to_be_visible()
    lab.page.locator("details").evaluate_all("menus => menus.forEach(menu => menu.open = true)")
    roles = "button|slider|textbox|spinbutton|checkbox|combobox|application|img"
    tree = lab.page.locator(".lab").aria_snapshot()
    assert len(re.findall(f'- ({roles}) "', tree)) > 40
    assert not re.findall(f"- (?:{roles})(?:$|:| \\[).*", tree, re.MULTILINE)

    controls = lab.page.locator(CONTROLS).filter(visible=True)
    # A menu closes when the focus is elsewhere, so each opens as its turn comes.
    lab.page.locator(".menu > summary").evaluate_all(
        "all => all.forEach(e => e.addEventListener('focus', () => e.parentNode.open = true))"
    )
    controls.evaluate_all("all => window.unseen = new Set(all)")
    controls.evaluate_all("all => all.forEach(e => e.onfocus = () => unseen.delete(e))")
    for _ in range(controls.count() + 8):  # a scrolling panel is a stop too
        lab.page.keyboard.press("Tab")
    assert lab.page.evaluate("[...unseen].map(e => e.outerHTML)") == []
