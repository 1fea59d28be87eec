"""The axis titles that are really painted, after each kind of change."""

import pytest

from svm_core.engine.editor import Course
from svm_core.engine.engine import Engine
from svm_core.server.assets import lessons
from tests.frames import decode
from tests.opening import from_link

# Bokeh clears a canvas before it paints it, so each keeps the texts of its last paint.
SPY = """
const { fillText, clearRect } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
    (this.canvas.texts ??= []).push(text);
    fillText.call(this, text, ...rest);
};
CanvasRenderingContext2D.prototype.clearRect = function (...box) {
    this.canvas.texts = [];
    clearRect.apply(this, box);
};
"""
# Each differs from the one before in one kind of thing: data, picture, view, or a view's mode.
CHANGES = [
    "preset=iris",
    "preset=moons",
    "preset=penguins",
    "preset=line",
    "preset=wave",
    *(f"preset=nine&view={view}" for view in ("loss", "dual", "solver", "kernel", "evaluate")),
    *(f"lesson=kernels&step={step}" for step in (2, 3, 4)),
    *(f"lesson=soft-margin&step={step}" for step in (2, 3)),
]


def painted(plot):
    return set(
        plot.locator("canvas").evaluate_all("all => all.flatMap((each) => each.texts ?? [])")
    )


def titles(course, link):
    """The canvas's, and then each chart's, as the engine states them."""
    engine = Engine(course)
    seen = decode(engine.respond([{"op": "start", "link": link}], 0), {})
    while engine.delay is not None:
        seen.update(decode(engine.advance(), seen))
    charts = [block for block in (seen["view"] or {}).get("blocks", []) if block["kind"] == "Chart"]
    axes = [
        seen["status"]["axes"],
        *([chart["x"]["label"], chart["y"]["label"]] for chart in charts),
    ]
    return [set(filter(None, pair)) for pair in axes]


@pytest.fixture
def spied(visit):
    lab = visit(state=None)
    lab.page.add_init_script(SPY)
    lab.page.goto(lab.url)
    lab.settle()
    return lab


def shows(lab, wanted, known):
    plots = [lab.canvas, *lab.view.locator(".chart").all()]
    return [painted(plot) & known for plot in plots] == wanted


def test_titles_follow_links_at_every_size(spied):
    course = Course(lessons())
    wanted = [titles(course, link) for link in CHANGES]
    known = {title for plots in wanted for plot in plots for title in plot}
    for size in ((1440, 900), (1366, 768), (1024, 768), (390, 844)):
        spied.resize(*size)
        for link, plots in zip(CHANGES, wanted, strict=True):
            spied.go(link, state=None)
            spied.until(lambda plots=plots: shows(spied, plots, known))


def test_titles_follow_the_controls_and_undo(spied):
    lab, names = spied, {"x₁", "x₂", "f(x)", *from_link("preset=iris").data.column_names}

    def check(*wanted):
        lab.settle()
        lab.until(lambda: painted(lab.canvas) & names == set(wanted))

    first, second, length, width = from_link("preset=iris").data.column_names[:4]
    lab.resize(1440, 900)
    lab.preset("iris")
    check(length, width)
    for name in (first, second):
        lab.page.get_by_label("x axis", exact=True).select_option(label=name)
        check(name, width)
    lab.preset("moons")
    check("x₁", "x₂")
    lab.button("Undo").click()
    check(second, width)
