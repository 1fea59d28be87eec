"""What the canvas shows, checked on the screen's own pixels."""

import numpy as np
import pytest
from playwright.sync_api import expect

from svm_core import KernelSVM
from svm_core.render import theme
from svm_core.scene.links import from_link
from svm_core.scene.snapshot import solved


def decision_function(scene):
    settings = scene.settings
    model = KernelSVM(settings.kernel, C=settings.C, sigma=settings.sigma)
    return model.fit(scene.data.X, scene.data.labels).decision_function


def has_colour(pixels, colour):
    return np.abs(pixels - list(bytes.fromhex(colour[1:]))).max(axis=-1).min() < 40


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

    lab.button("Fit to data").click()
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
    for name in ("Green", "Pink", "Boundary", "Margins", "Free SV", "Bound SV", "Misclassified"):
        expect(lab.page.locator("#legend")).to_contain_text(name)

    pixels, corner = lab.picture(), lab.area[:2]

    def around(row, reach):
        x, y = (lab.pixel(scene.data.X[row]) - corner).round().astype(int)
        return pixels[y - reach : y + reach + 1, x - reach : x + reach + 1]

    wrong = fit.margins.argmin()
    assert has_colour(around(wrong, 12), theme.ALARM)
    assert has_colour(around(wrong, 16), theme.AMBER)
    for sign, colour in theme.CLASS_COLORS.items():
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
