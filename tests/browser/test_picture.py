"""What the canvas shows, checked on the screen's own pixels."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from svm_core import KernelSVM
from svm_core.render import theme
from svm_core.render.pinning import pinned
from svm_core.scene.edits import apply
from svm_core.scene.saving import to_link
from svm_core.scene.snapshot import solved
from tests.browser.lab import pixels_of
from tests.opening import from_link
from tests.render.drawn import changed, scene_of


def decision_function(scene):
    settings = scene.settings
    model = KernelSVM(settings.kernel, C=settings.C, sigma=settings.sigma)
    return model.fit(scene.data.X, scene.data.labels).decision_function


def has_colour(pixels, colour):
    return np.abs(pixels - list(bytes.fromhex(colour[1:]))).max(axis=-1).min() < 40


def count_of(pixels, colour):
    return (np.abs(pixels - list(bytes.fromhex(colour[1:]))).max(axis=-1) < 10).sum()


def test_the_field_fills_the_plot_at_equal_scale(visit):
    lab = visit("preset=moons")
    decide, mouse = decision_function(from_link("preset=moons")), lab.page.mouse

    def check():
        lab.settle()
        lab.until(lambda: lab.shows(decide))
        box, (_, _, width, height) = lab.box, lab.area
        assert np.ptp(box[:2]) / width == pytest.approx(np.ptp(box[2:]) / height)

    check()
    first = lab.box
    lab.page.keyboard.press("Escape")
    lab.drag(lab.spot(0.03, 0.97), lab.spot(0.3, 0.7))
    check()
    assert lab.box[0] < first[0]

    mouse.move(*map(round, anchor := lab.pixel((0.5, 0.5))))
    mouse.wheel(0, 300)
    lab.until(lambda: np.ptp(lab.box[:2]) > 1.3 * np.ptp(first[:2]))
    check()
    assert np.allclose(lab.pixel((0.5, 0.5)), anchor, atol=2)

    lab.button("Zoom to data").click()
    lab.until(lambda: np.allclose(lab.box, first))
    lab.canvas.press("ArrowRight")
    lab.until(lambda: lab.box[0] > first[0])

    lab.page.set_viewport_size({"width": 1000, "height": 900})
    lab.until(lambda: lab.area[2] < 700)
    check()


def test_a_picture_leaves_no_trace_in_the_next(lab):
    lab.page.keyboard.press("Escape")
    lab.button("Clear").click()
    lab.settle("empty")
    lab.button("Dismiss").click()  # its shadow falls on the plot
    lab.canvas.press("ArrowUp")
    lab.canvas.press("ArrowRight")
    lab.settle("empty")
    # Nothing but the grid is left, and its lines are equally pale both ways.
    lab.page.mouse.click(*lab.spot(0.5, 0.5))  # which dismisses the hint
    lab.painted()
    red = lab.picture()[4:-4, 4:-4, 0]
    across, down = np.median(red, axis=1), np.median(red, axis=0)
    assert across.min() == down.min() < 255
    assert (red[across == 255][:, down == 255] == 255).all()


def test_marks_legend_and_hover_card(visit):
    lab, scene = visit("preset=overlap"), from_link("preset=overlap")
    fit = solved(scene).fit
    assert lab.count("support") == len(fit.support)
    for name in ("Green", "Pink", "Boundary", "Margins", "On the margin", "α = C", "Misclassified"):
        expect(lab.page.locator("#legend")).to_contain_text(name)

    pixels, corner = lab.picture(), lab.area[:2]

    def around(row, reach):
        x, y = (lab.pixel(scene.data.X[row]) - corner).round().astype(int)
        return pixels[y - reach : y + reach + 1, x - reach : x + reach + 1]

    wrong = fit.margins.argmin()
    assert has_colour(around(wrong, 12), theme.ALARM)
    assert has_colour(around(wrong, 16), theme.AMBER)
    for sign, colour in ((1, theme.GREEN), (-1, theme.PINK)):
        assert has_colour(
            around(np.argmax(fit.margins * (scene.data.labels == max(sign, 0))), 1), colour
        )

    lab.page.mouse.move(*lab.pixel(scene.data.X[wrong]))
    expect(lab.card).to_contain_text(f"Point {wrong + 1}:")
    assert lab.card.locator("dt").all_inner_texts() == ["x₁", "x₂", "α", "y f(x)", "slack"]
    shown = [float(text.replace("−", "-")) for text in lab.card.locator("dd").all_inner_texts()]
    true = [*scene.data.X[wrong], fit.alpha[wrong], fit.margins[wrong], fit.slack[wrong]]
    assert shown == pytest.approx(true, rel=1e-3)
    lab.page.mouse.move(*lab.spot(0.01, 0.01))
    expect(lab.card).to_be_hidden()


def test_a_crowd_hides_neither_the_boundary_nor_a_class(visit):
    link = "preset=overlap&n=20000"
    lab, fit = visit(link), solved(from_link(link)).fit
    middle = -fit.intercept * fit.weights / fit.norm_squared  # of the boundary, and of the crowd
    x, y = np.rint(lab.pixel(middle) - lab.area[:2]).astype(int)
    lab.until(lambda: has_colour(lab.picture()[y - 2 : y + 3, x - 2 : x + 3], theme.INK))
    around = lab.picture()[y - 20 : y + 20, x - 20 : x + 20]
    lean = around[..., 1] - around[..., 0]
    assert (lean > 80).mean() > 0.15 and (lean < -80).mean() > 0.15


def test_layers_ghosts_presenting_and_figures(visit):
    scene = apply(
        from_link("preset=moons&n=60&noise=0.6"), {"op": "split", "fraction": 0.3, "seed": 0}
    )
    lab = visit(to_link(replace(changed(pinned(solved(scene)), sigma=2.0, C=1.0), view="dual")))
    legend = lab.page.locator("#legend")

    def painted(colour):
        return count_of(lab.picture(), colour)

    svg = " ".join(ElementTree.fromstring(lab.export("Picture (SVG)")).itertext())
    for words in ("C-SVM, RBF kernel, C = 1, σ = 2.", "errors:", "A: RBF kernel, C = 10, σ = 0.8"):
        assert words in svg
    with lab.page.expect_download() as download:
        lab.view.get_by_role("button", name="PNG").first.click()
    chart = pixels_of(download.value.path().read_bytes())
    assert chart.shape[1] >= 2400 and count_of(chart, theme.GREEN) > 1000

    for name, colour in {
        "Misclassified": theme.ALARM,
        "Shading": theme.CLASSES[1].tint,
        "Remove pinned fit A": theme.VIOLET,
    }.items():
        before = painted(colour)
        legend.get_by_role("button", name=name).press("Enter")
        lab.until(lambda colour=colour, before=before: painted(colour) < before / 20)
    for name, colour in {
        "Test point": theme.PINK,
        "On the margin": theme.INK,
        "Margins": theme.INK,
    }.items():
        before = painted(colour)
        legend.get_by_role("button", name=name).click()
        lab.until(lambda colour=colour, before=before: painted(colour) < before)
    expect(legend.get_by_role("button", name="Margins")).to_be_focused()
    expect(legend.get_by_role("button", pressed=True)).to_have_count(0)
    plain = lab.scene(lambda scene: scene.options.get("layers.margins") is False)
    assert plain.pins == ()

    thin = painted(theme.INK) / lab.area[3]
    lab.go(to_link(plain.with_options({"page.mode": "present"})))
    lab.until(lambda: painted(theme.INK) / lab.area[3] > 1.5 * thin)

    # Ten classes, each on its own tint; the first has a heavy point, and a stack of two.
    turns = np.arange(10) * np.pi / 5
    X = np.column_stack([np.cos(turns), np.sin(turns)])[[*range(10), 0]]
    lab.go(to_link(scene_of(X, [*range(10), 0], weights=[9, *[1] * 10], C=100)))
    legend.get_by_role("button", name="On the margin").click()
    lab.settle()

    def shows_every_class():
        pixels, corner = lab.picture(), lab.area[:2]
        counts = []
        for place, style in zip(X[:10], theme.CLASSES, strict=True):
            for share, colour in ((1, style.color), (0.6, style.tint)):
                x, y = (lab.pixel(share * place) - corner).round().astype(int)
                counts.append(count_of(pixels[y - 2 : y + 3, x - 2 : x + 3], colour))
        return min(counts) > 9

    lab.until(shows_every_class)
    pixels = lab.picture()
    assert count_of(pixels, theme.PINK) > 2.5 * count_of(pixels, theme.GREEN)
    assert "×2" in ElementTree.fromstring(lab.export("Picture (SVG)")).itertext()
    expect(legend.get_by_text("Misclassified")).to_be_hidden()


def test_pointing_at_the_gram_matrix_joins_the_pair_on_the_canvas(visit):
    lab = visit("preset=nine&kernel=rbf&view=kernel", size=(1100, 640))

    def blue_between_the_pair():
        x, y = np.subtract(lab.pixel((2.2, -1)), lab.area[:2]).astype(int)
        red, _, blue = lab.picture()[y - 2 : y + 3, x].T
        return (blue - red).max() > 100

    assert not blue_between_the_pair()
    matrix = lab.view.locator("canvas").first.bounding_box()
    # The cell of the points at (0, −1) and (3, −1).
    lab.page.mouse.move(matrix["x"] + 0.3 * matrix["width"], matrix["y"] + 0.6 * matrix["height"])
    lab.until(blue_between_the_pair)
