"""The page at three sizes, and by keyboard."""

import re

from playwright.sync_api import expect

CONTROLS = ":is(button, input, select, summary, [role=application]):not(:disabled)"


def test_the_main_controls_fit_a_laptop_and_nothing_scrolls_sideways(lab):
    lab.page.locator("#kernels [value=poly]").click()
    lab.settle()
    for control in lab.page.locator(CONTROLS).filter(visible=True).all():
        expect(control).to_be_in_viewport(ratio=0.99)
    assert lab.area[2] * lab.area[3] > 0.4 * 1366 * 768

    lab.button("Dual").click()
    expect(lab.view).to_be_visible()
    for width, height in ((820, 1180), (360, 740)):
        lab.page.set_viewport_size({"width": width, "height": height})
        lab.until(lambda width=width: 0.5 * width < lab.area[2] < width - lab.area[0])
        for menu in lab.page.locator("summary").all():
            menu.click()
            expect(menu.locator("+ .items")).to_be_in_viewport(ratio=0.99)
            for element in ("html", ".lab", "#tabs"):
                assert lab.page.locator(element).evaluate("e => e.scrollWidth <= e.clientWidth")
            lab.page.keyboard.press("Escape")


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
        lab.page.set_viewport_size({"width": width, "height": height})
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
    controls.evaluate_all("all => all.forEach(e => e.addEventListener('focus', () => e.seen = 1))")
    for _ in range(controls.count() + 8):  # a scrolling panel is a stop too
        lab.page.keyboard.press("Tab")
    assert controls.evaluate_all("all => all.filter(e => !e.seen).map(e => e.outerHTML)") == []
