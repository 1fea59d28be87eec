"""What is cut off, or out of sight."""

from playwright.sync_api import expect

# Text that spills out of its box or is clipped by it, and formulas shrunk past reading.
CUT_OFF = """(lab) => {
    const texts = "#status, #message, #caption, #formula, #side :is(p, h2, dt, dd, button, .tex)";
    const cut = [...lab.querySelectorAll(texts)].filter((each) => {
        const { left, right, bottom } = each.getBoundingClientRect();
        const spills = each.scrollWidth > each.clientWidth + 1 && !each.closest(".legend");
        const isBelow = each.closest(".stage") && bottom > innerHeight;
        const isBeside = (left < 0 || right > innerWidth) && !each.closest("table");
        return each.checkVisibility() && (spills || isBelow || isBeside);
    });
    const tiny = [...lab.querySelectorAll(".tex > div")].filter(
        (each) => each.checkVisibility() && each.style.scale < 0.7,
    );
    const sideways = [lab, ...lab.querySelectorAll("#pane, #view, .toolbar, header")].filter(
        (each) => each.scrollWidth > each.clientWidth + 1,
    );
    return [...cut, ...tiny, ...sideways].map((each) => each.id || each.textContent.slice(0, 90));
}"""
OUT_OF_SIGHT = """(lab, {every, if_any, texts}) => {
    function isInSight(element) {
        if (!element?.checkVisibility()) return false;
        const { left, right, top, bottom } = element.getBoundingClientRect();
        const x = (left + right) / 2;
        // Whatever clips or covers it is found at its edge in its place.
        return left >= 0 && right <= innerWidth && [top + 1, bottom - 1].every((y) =>
            element.contains(lab.getRootNode().elementFromPoint(x, y)));
    }
    const shown = (query) => [...lab.querySelectorAll(query)].filter((e) => e.checkVisibility());
    const controls = shown(":is(.controls, #view, .toolbar) :is(button, label, .slider, summary)");
    const named = (text) => controls.filter((each) => each.textContent.startsWith(text));
    return [
        ...every.filter((query) => !isInSight(shown(query)[0])),
        ...if_any.filter((query) => shown(query).length && !isInSight(shown(query)[0])),
        ...texts.filter((text) => !named(text).some(isInSight)),
    ];
}"""


def out_of_sight(lab, every=(), if_any=(), texts=()):
    """The selectors whose first match, and the controls' names, that are not wholly in sight."""
    expect(lab.page.locator(".tex:visible > div:empty")).to_have_count(0)
    lab.painted()
    asked = {"every": list(every), "if_any": list(if_any), "texts": list(texts)}
    return lab.page.locator(".lab").evaluate(OUT_OF_SIGHT, asked)


def cut_off(lab):
    expect(lab.page.locator(".tex:visible > div:empty")).to_have_count(0)
    lab.painted()
    return lab.page.locator(".lab").evaluate(CUT_OFF)
