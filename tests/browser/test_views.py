"""The column of views and lessons, and its links with the canvas."""

import numpy as np
from playwright.sync_api import expect

from svm_core.scene.snapshot import solved
from svm_core.views import VIEWS, offered
from tests.browser.lab import pixels_of
from tests.opening import from_link

EIGHT = from_link("")


def test_each_view_opens_and_closes(visit):
    lab = visit("preset=overlap&n=40")
    width, documents = lab.area[2], lab.page.evaluate("Bokeh.documents.length")
    for title in (VIEWS[slug].title for slug in offered(solved(from_link("preset=overlap&n=40")))):
        lab.open_view(title)
        expect(lab.view.get_by_role("heading")).to_have_text(title)
        content = "figure, table, dl, math, #blocks :is(button, select)"
        expect(lab.view.locator(content).first).to_be_visible()
        expect(lab.view).not_to_contain_text("failed")
    lab.open_view(title)
    expect(lab.view).to_be_hidden()
    lab.open_view("Dual")
    lab.button("Close the view").click()
    expect(lab.view).to_be_hidden()
    lab.until(lambda: lab.area[2] == width)
    lab.until(lambda: lab.page.evaluate("Bokeh.documents.length") == documents)


def test_pointing_links_both_ways(visit):
    lab = visit("preset=eight&view=dual")
    chart, lit = lab.view.locator(".chart"), lab.view.locator("tr.lit td").first
    lab.until(lambda: lab.area[2] < 700)

    def blue():
        """The chart's pixels in the colour of the highlight."""
        return np.argwhere(np.abs(pixels_of(chart.screenshot()) - (37, 99, 235)).max(axis=-1) < 25)

    assert len(blue()) == 0
    lab.page.mouse.move(*lab.pixel(EIGHT.data.X[4]))
    expect(lit).to_have_text("5")
    lab.until(lambda: len(blue()))
    down, across = blue().mean(axis=0)

    row = lab.view.locator("tbody tr").last
    row.hover()
    expect(lab.card).to_contain_text(f"Point {row.locator('td').first.inner_text()}:")
    chart.hover(position={"x": across, "y": down})
    expect(lab.card).to_contain_text("Point 5:")


def test_dragging_a_handle(visit):
    lab = visit("preset=eight&view=margin")
    lab.button("Snap to the SVM").click()
    start = lab.scene(lambda s: "margin.start" in s.options).options["margin.start"]
    expect(lab.view).to_contain_text("100% of the widest margin")
    lab.drag(lab.pixel(start), lab.pixel((4.5, 2)))
    scene = lab.scene(lambda s: lab.near(s.options["margin.start"], (4.5, 2)))
    assert np.array_equal(scene.data.X, EIGHT.data.X)
    expect(lab.view).not_to_contain_text("100% of the widest margin")


def test_the_player(visit):
    lab = visit("preset=overlap&view=solver")
    step = lab.view.get_by_label("Value of Step")
    for button, value in (("Rewind", 0), ("Step", 1), ("Step", 2), ("Back", 1)):
        lab.button(button).click()
        expect(lab.page.locator("#caption")).to_contain_text(f"Replay: step {value} of")
    lab.button("Play").click()
    lab.until(lambda: int(step.input_value()) >= 3)
    lab.button("Pause").click()

    last = int(lab.view.get_by_role("slider").get_attribute("max"))
    lab.type(step, str(last - 1))
    lab.settle()
    lab.button("Play").click()
    expect(lab.page.locator("#caption")).to_contain_text(f"step {last:,} of {last:,}")
    expect(lab.button("Play")).to_be_visible()  # it stops by itself


def test_a_lesson_gives_the_points_back_and_loads_maths_only_for_a_formula(lab):
    lab.click((1.5, 0.25))
    mine = lab.scene(lambda s: len(s.data) == 9)
    lesson, formula = lab.page.get_by_test_id("lesson"), lab.page.locator("#lesson .tex")
    lab.go("lesson=margin")
    expect(lesson).to_contain_text("· 1 of")
    formulas, page = 0, 1
    while True:
        if formula.count():
            formulas += 1
            expect(formula.locator("math")).to_be_visible()
        assert any("katex" in url for url in lab.requests) == (formulas > 0)
        if lab.page.locator("#choices button").count():
            break
        lesson.get_by_role("button", name="Next").click()
        expect(lesson).to_contain_text(f"· {(page := page + 1)} of")
    assert formulas

    lab.page.locator("#choices button").first.click()
    expect(lab.page.locator("#choices .right")).to_have_count(1)
    lab.button("Leave the lesson").click()
    expect(lesson).to_be_hidden()
    lab.scene(lambda s: s.lesson is None and np.array_equal(s.data.X, mine.data.X))


def test_dragging_the_threshold(visit):
    lab = visit("preset=overlap&n=40&view=evaluate")
    lab.button("Draw 200 fresh").click()
    expect(lab.view).to_contain_text("200 test points")
    roc = lab.view.locator(".chart").first
    roc.scroll_into_view_if_needed()
    x, y, width, height = (roc.bounding_box()[side] for side in ("x", "y", "width", "height"))
    lab.drag((x + 0.3 * width, y + 0.5 * height), (x + 0.8 * width, y + 0.05 * height))
    lab.scene(lambda s: s.options.get("evaluate.threshold", 0) < -1)
    expect(lab.page.locator("#view-legend")).to_contain_text("f = −")
