"""The controls that show only where they apply: models, weights, classes, test sets, features."""

import numpy as np
from playwright.sync_api import expect

from svm_core.scene.saving import from_json
from tests.opening import from_link

EIGHT = from_link("").data


def sliders(lab):
    lab.settle()
    names = (each.get_attribute("aria-label") for each in lab.page.get_by_role("slider").all())
    return "".join(name[0] for name in names)


def test_models_weights_and_classes(lab):
    page = lab.page
    page.locator("#kernels [value=rbf]").click()
    lab.type(lab.field("γ"), "2")
    expect(lab.field("σ")).to_have_value("0.5")
    for title, model, symbols, tools in (
        ("ν-SVM", "nu", "νσ", ["Green\n+1", "Pink\n−1"]),
        ("Regression", "svr", "Cεσ", ["Point"]),
        ("One-class", "one-class", "νσ", ["Point"]),
        ("C-SVM", "svc", "Cσ", ["Green\n+1", "Pink\n−1"]),
    ):
        page.get_by_label("Model", exact=True).select_option(label=title)
        expect(lab.status).to_have_attribute("data-model", model)
        assert sliders(lab) == symbols
        assert page.locator("#classes button").all_inner_texts() == tools
        assert page.get_by_label("Hard margin").is_visible() == (model == "svc")
        assert page.get_by_text("Class weights").is_visible() == (len(tools) == 2)

    lab.unfold("Class weights")
    lab.type(page.get_by_label("Weight of Green"), "5")
    lab.type(page.get_by_label("Weight of Pink"), "0,5")
    lab.scene(lambda s: s.settings.class_weights == (0.5, 5))
    lab.type(page.get_by_label("Weight of Pink"), "-1")
    expect(lab.notice).to_contain_text("from 0 to a million")
    expect(page.get_by_label("Weight of Pink")).to_have_value("0.5")
    page.get_by_label("Balanced").check()
    lab.scene(lambda s: s.settings.balanced)

    lab.menu("More", "Change a point's weight")
    lab.click(EIGHT.X[0])
    lab.click(EIGHT.X[1], button="right")
    x, y = lab.pixel(EIGHT.X[2])
    lab.drag((x, y), (x, y - 80))
    scene = lab.scene(lambda s: s.data.weights.tolist()[:4] == [2, 0.5, 4, 1])
    assert np.array_equal(scene.data.X, EIGHT.X)

    page.get_by_label("More edits").click()
    for count in range(3, 11):  # each moves the menu, so wait for it before aiming again
        lab.button("Add a class").click()
        expect(page.locator("#classes button")).to_have_count(count)
    lab.button("Add a class").click(force=True)  # there is room for no more
    expect(lab.button("Black")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Escape")
    lab.click((4.5, -1.8))
    expect(lab.status).to_have_attribute("data-classes", "3")
    page.get_by_label("Margins of").select_option(label="Black against Green")
    assert lab.scene(lambda s: s.projection.machine == 2).data.labels[8] == 9
    page.get_by_label("Scheme for many classes").select_option(label="One against the rest")
    expect(page.get_by_label("Margins of")).to_have_value("Black against the rest")
    page.get_by_label("More edits").click()
    lab.button("Remove the last class").click()
    lab.settle(points=8)
    expect(lab.notice).to_contain_text("Removed a class with 1 point")
    expect(lab.button("Green")).to_have_attribute("aria-pressed", "true")


def test_test_sets_and_features(visit):
    lab = visit("preset=moons&n=40")
    page = lab.page

    def holds(training, test):
        lab.settle(points=training)
        expect(lab.status).to_have_attribute("data-test-points", str(test))

    def saves(wanted):  # a file's scene is not in the address
        lab.until(lambda: wanted(from_json(lab.export("Scene (JSON)"))))

    expect(page.locator("#features")).to_be_hidden()
    lab.unfold("Test set")
    lab.button("Hold out").click()
    holds(28, 12)
    lab.button("Train on them").click()
    holds(40, 0)
    lab.button("Draw fresh test points").click()
    holds(40, 200)
    lab.button("Remove them").click()
    page.get_by_label("Clicks add test points").check()
    page.mouse.click(*lab.spot(0.03, 0.5))
    holds(40, 1)
    page.get_by_label("Clicks add test points").uncheck()

    names = [f"gene {number}" for number in range(200)]
    X = np.random.default_rng(0).normal(size=(24, 200)).round(2)
    rows = [",".join([*map(str, row), "ab"[number % 2]]) for number, row in enumerate(X)]
    table, test = (
        "\n".join([",".join([*names, "kind"]), *half]) for half in (rows[:12], rows[12:])
    )
    lab.pick("genes.csv", table)
    holds(12, 0)
    lab.button("Close the view").click()
    with page.expect_file_chooser() as chooser:
        lab.button("Open a test file").click()
    chooser.value.set_files({"name": "t.csv", "mimeType": "text/csv", "buffer": test.encode()})
    holds(12, 12)

    lab.button("Slice").click()
    page.get_by_label("x axis").select_option(label="gene 7")
    page.get_by_label("y axis").select_option(label="gene 9")
    lab.button("Columns (200)").click()
    lab.button("Fit on the axes").click()
    expect(lab.status).to_have_attribute("data-features", "2")
    expect(lab.button("Scores")).to_be_hidden()
    page.get_by_label("Find a column").fill("E 199")
    page.get_by_label("Role of gene 199").select_option("feature")
    saves(lambda s: s.projection.features == (7, 9, 199))
    lab.button("A point").click()
    lab.click(X[3, [7, 9]])
    saves(lambda s: (s.projection.anchor or ())[:200] == tuple(X[3]))
    lab.button("Fit on all").click()
    lab.button("Scores").click()
    saves(lambda s: s.projection.picture == "score" and len(s.inputs) == 200)
    page.locator("[data-tool='1']").click()  # a file opens with no class armed
    page.mouse.click(*lab.spot(0.02, 0.02))
    expect(lab.notice).to_contain_text("Switch to the slice")
