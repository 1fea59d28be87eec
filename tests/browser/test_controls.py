"""The kernel, its parameters, the data sets and the read-out."""

import re

import numpy as np
from playwright.sync_api import expect

from svm_core.scene.presets import EXERCISE, PRESETS, is_generated
from svm_core.scene.snapshot import solved
from tests.opening import from_link


def test_sliders_refit_while_they_move(visit):
    lab = visit("preset=moons")
    for symbol, name in (("C", "C"), ("σ", "sigma")):
        track = lab.slider(symbol).bounding_box()
        along = [(track["x"] + share * track["width"], track["y"] + 10) for share in np.r_[0:1:0.1]]
        lab.press(along[7])
        for pixel in (along[3], along[4]):
            drawn = lab.count("frame")
            lab.page.mouse.move(*pixel)
            lab.until(lambda drawn=drawn: lab.count("frame") > drawn)
        lab.page.mouse.move(*along[6], steps=12)
        lab.page.mouse.up()
        lab.settle()
        value = float(lab.field(symbol).input_value())
        assert np.isclose(value, 10 ** float(lab.slider(symbol).input_value()), rtol=0.02)
        scene = lab.scene(lambda s, name=name, value=value: getattr(s.settings, name) == value)
        assert lab.count("support") == len(solved(scene).fit.support)
    lab.page.keyboard.press("Control+z")
    expect(lab.field("σ")).to_have_value("0.8")
    lab.slider("σ").press("ArrowRight")
    lab.scene(lambda s: 0.8 < s.settings.sigma < 0.9)


def test_typed_values_and_the_parameters_that_apply(lab):
    lab.type(lab.field("C"), "2,5")
    lab.scene(lambda s: s.settings.C == 2.5)
    for bad in ("many", "-1", "0", ""):
        lab.type(lab.field("C"), bad)
        expect(lab.notice).to_contain_text("C")
        expect(lab.field("C")).to_have_value("2.5")
        lab.button("Dismiss").click()

    formulas = set()
    for kernel, sliders in {"rbf": 2, "poly": 4, "tanh": 3, "linear": 1}.items():
        lab.page.locator(f"#kernels [value={kernel}]").click()
        lab.scene(lambda s, kernel=kernel: s.settings.kernel == kernel)
        expect(lab.page.get_by_role("slider")).to_have_count(sliders)
        formulas.add(lab.page.locator("#formula").inner_text())
    assert len(formulas) == 4


def test_presets(visit):
    lab = visit("preset=moons&n=50")
    assert lab.count("points") == 50
    expect(lab.button("Moons")).to_have_attribute("aria-pressed", "true")
    lab.type(lab.field("C"), "3")
    for label, text in {"Size": "70", "Noise": "0.1", "Seed": "4"}.items():
        lab.type(lab.page.get_by_label(label), text)
    wanted = from_link("preset=moons&n=70&noise=0.1&seed=4")
    assert lab.scene(lambda s: np.array_equal(s.data.X, wanted.data.X)).settings.C == 3
    lab.type(lab.page.get_by_label("Size"), "1")
    expect(lab.notice).to_contain_text("number of points")
    expect(lab.page.get_by_label("Size")).to_have_value("70")

    for name, preset in PRESETS.items():
        if name == EXERCISE:
            continue
        lab.preset(name)
        lab.settle(points=len(solved(from_link(f"preset={name}")).training.train))
        assert lab.button(preset.title).locator("circle").count() >= 8
        expect(lab.page.get_by_label("Noise")).to_be_visible(visible=is_generated(name))
        expect(lab.page.locator("#credit")).to_have_text(preset.credit)
        expect(lab.field("C")).to_have_value(f"{preset.settings.C:g}")
    lab.go("preset=xor&n=33")
    assert lab.count("points") == 33


def test_the_read_out_says_what_to_do_or_what_is_wrong(visit):
    lab = visit("preset=overlap")
    expect(lab.status).not_to_contain_text("Solve time")
    lab.button("Details").click()
    for name in ("Points", "Support vectors", "Margin", "Training errors", "Solve time", "Solved"):
        expect(lab.status).to_contain_text(name)
    lab.page.get_by_label("Hard margin").check()
    lab.settle("not-separable")
    expect(lab.status).to_contain_text("separable")
    expect(lab.slider("C")).to_be_disabled()
    lab.page.get_by_label("Hard margin").uncheck()
    lab.page.locator("#kernels [value=tanh]").click()
    expect(lab.status).to_contain_text("not convex")

    lab.page.locator("#kernels [value=linear]").click()
    lab.button("Clear").click()
    lab.settle("empty", points=0)
    expect(lab.status).to_contain_text("Click the canvas")
    assert np.median(lab.picture()) == 255
    lab.click((1, 1))
    lab.settle("one-class")
    expect(lab.status).to_contain_text("Add a point of “Pink”")
    lab.click((-1, -1), button="right")
    lab.settle(points=2)
    assert lab.count("support") == 2

    lab.page.locator("#kernels [value=poly]").click()
    lab.type(lab.page.get_by_label(re.compile("^Value of .*degree")), "10")
    lab.page.get_by_label("More edits").click()
    lab.page.get_by_label("Horizontal").fill("1e40")
    lab.type(lab.page.get_by_label("Vertical"), "0")
    lab.settle("stopped", points=3)
    expect(lab.status).to_contain_text("too large for float64")


def test_a_long_fit_shows_progress_and_gives_way(lab):
    lab.preset("overlap")
    lab.page.locator("#kernels [value=rbf]").click()
    lab.type(lab.field("C"), "1e6")
    lab.type(lab.field("σ"), "0.1")  # a fit that uses up the whole budget
    lab.type(lab.page.get_by_label("Size"), "20000")
    lab.settle("solving", points=20_000)
    lab.button("Details").click()
    reports = set()
    while len(reports) < 2:
        lab.settle("solving")
        expect(lab.status).to_contain_text("Steps")
        reports.add(lab.page.locator("#details").inner_text())
    lab.preset("eight")
    lab.settle(points=8)
    assert lab.count("support") == len(solved(from_link("")).fit.support)


def test_visitors_do_not_see_each_other(visit):
    one, other = visit(), visit()
    one.click((1.5, 0.25))
    one.type(one.field("C"), "7")
    other.preset("blobs")
    other.settle(points=60)
    one.click((1.5, -0.25))
    assert one.scene(lambda s: len(s.data) == 10).settings.C == 7
    assert other.scene(lambda s: len(s.data) == 60).settings.C == 10
