"""Files in and files out."""

import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
from playwright.sync_api import expect

from svm_core.scene.saving import from_json
from svm_core.scene.snapshot import solved
from tests.browser.lab import pixels_of, tint
from tests.engine.test_importing import patients, table
from tests.opening import from_link

CLIPBOARD = ["clipboard-read", "clipboard-write"]
FLOWERS = """length,width,height,kind
1,2,9,rose
2,1,8,rose
5,6,7,iris
6,5,6,iris
9,1,5,lily
9,2,4,lily
"""


def saved_scene(lab):
    """A file's rows are not in the address."""
    lab.settle()
    return from_json(lab.export("Scene (JSON)"))


def paste(lab, text, target):
    lab.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    target.press("ControlOrMeta+a")
    target.press("ControlOrMeta+v")


def test_a_table_from_its_file_to_a_prediction(visit):
    lab = visit(permissions=CLIPBOARD)
    page, view = lab.page, lab.view
    lab.pick("patients.csv", patients())
    lab.settle(points=54)
    expect(view).to_contain_text("Skipped 6 rows with a gap in age")
    expect(view.get_by_role("listitem").first).to_contain_text("Left out: text with 60")
    view.get_by_label("Gaps").select_option(label="Fill with the mean")
    lab.settle(points=60)
    view.get_by_label("Role of pay").select_option(label="Unused")
    lab.button("Hold out 30%").click()
    expect(view).to_contain_text("“outcome” from 2 features, on 42 training rows and 18 test rows")
    page.reload()
    expect(view.get_by_label("Role of pay")).to_have_value("unused")
    view.get_by_label("Role of outcome").select_option(label="Unused")
    expect(lab.notice).to_contain_text("Make another column the label first")
    expect(view.get_by_label("Role of outcome")).to_have_value("label")

    lab.button("Slice").click()
    page.get_by_label("Hold ward at").select_option(label="west")
    expect(page.locator(".stage")).to_contain_text("ward = west")
    lab.settle()
    page.mouse.click(*lab.spot(0.02, 0.02))  # no class is armed
    scene = saved_scene(lab)
    assert len(scene.data) == 60
    page.mouse.move(*lab.pixel(scene.places[1]))
    expect(lab.card).to_contain_text(f"ward{scene.data.shown(3, scene.data.X[1, 3])}")

    lab.button("Predict").click()
    view.get_by_label("ward").select_option(label="west")
    lab.type(view.get_by_label("age"), "75")
    expect(view.get_by_role("row")).to_have_count(2)
    paste(lab, "ward\tage\neast\t21\n", view.get_by_label("age"))
    expect(view.get_by_role("row")).to_have_count(3)
    with page.expect_download() as download:
        lab.button("Save with predictions").click()
    rows = download.value.path().read_text("utf-8-sig").splitlines()
    assert [row.split(",")[:3] for row in rows] == [
        ["age", "ward", "predicted"], ["75", "west", "ill"], ["21", "east", "well"],
    ]  # fmt: skip

    lab.open_view("Points")
    view.get_by_label("Columns").select_option(label="Edit pay, ward")
    view.get_by_label("ward of point 2", exact=True).select_option(label="missing")
    lab.type(view.get_by_label("pay of point 2", exact=True), "500000")
    lab.until(lambda: max(lab.box) > 500_000)
    assert np.isnan(saved_scene(lab).data.X[1, 3])


def test_classes_are_chosen_and_a_bad_file_changes_nothing(lab):
    lab.pick("flowers.csv", FLOWERS)
    lab.settle(points=6)
    lab.view.get_by_label("Green class").select_option(label="lily")
    lab.view.get_by_label("Pink class").select_option(label="rose")
    lab.settle(points=4)
    assert saved_scene(lab).data.class_names == ("rose", "lily")

    for name, text, cause in [
        ("words.csv", "just\nsome\nwords", "words.csv: "),
        ("empty.csv", "", "empty.csv: "),
        ("huge.csv", "1,2,a\n" * 2_000_000, "over the limit of 10 MB"),
    ]:
        lab.pick(name, text)
        expect(lab.notice).to_contain_text(cause)
        lab.settle(points=4)
        expect(lab.view).to_contain_text("flowers.csv")


def test_drop_and_paste(visit):
    lab = visit(permissions=CLIPBOARD)
    carried = lab.page.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new File([text], 'f')); return d }",
        FLOWERS,
    )
    for event in ("dragover", "drop"):
        lab.canvas.dispatch_event(event, {"dataTransfer": carried})
    lab.settle(points=6)

    paste(lab, "a\tb\tclass\n0\t0,5\tno\n1\t1,5\tyes\n2\t2,5\tyes\n", lab.canvas)
    lab.settle(points=3)
    assert saved_scene(lab).data.X[:, 1].tolist() == [0.5, 1.5, 2.5]

    # Linux pastes the selected text when the middle button is let go.
    lab.page.evaluate(
        """text => {
            addEventListener("paste", () => (window.pasted = true));
            addEventListener("mouseup", ({ target }) => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text/plain", text);
                target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
            }, { once: true });
        }""",
        FLOWERS,
    )
    lab.page.mouse.click(*lab.spot(0.5, 0.5), button="middle")
    lab.page.wait_for_function("window.pasted")
    assert len(saved_scene(lab).data) == 3

    # What is pasted into a field is a value, not a table.
    lab.preset("blobs")
    lab.settle(points=60)
    paste(lab, "44", lab.page.get_by_label("Size"))
    lab.page.keyboard.press("Enter")
    lab.settle(points=44)
    assert lab.notice.is_hidden()


def test_too_many_rows_and_too_large_for_a_link(lab):
    y = np.arange(24_000) % 4 == 0
    X = np.random.default_rng(0).normal(size=(2, len(y))).round(4) + 12 * y
    lab.pick("many.csv", table("a,b,class", *X, np.where(y, "yes", "no")))
    expect(lab.page.get_by_role("dialog")).to_contain_text("has 24,000 rows")
    assert lab.count("points") == 8
    lab.type(lab.page.get_by_label("Rows to take"), "100")
    lab.settle(points=100)
    lab.type(lab.view.get_by_label("Sample size"), "20000")
    lab.settle(points=20_000)
    lab.type(lab.field("C"), "3")
    lab.settle()
    before = lab.export("Scene (JSON)")
    assert sorted(np.unique(from_json(before).data.labels, return_counts=True)[1]) == [5000, 15_000]

    lab.page.locator("summary", has_text="Lessons").click()
    lab.page.locator("#lessons button").first.click()
    lab.scene(lambda scene: scene.lesson)
    lab.page.reload()
    lab.page.go_back()
    lab.settle(points=20_000)
    lab.page.reload()
    lab.settle(points=20_000)
    lab.button("Copy link").click()
    with lab.page.expect_download() as download:
        lab.button("Save scene").click()
    assert download.value.path().read_bytes() == before


def test_names_stay_text(lab):
    markup, tex = "<img src=x onerror=alert(1)>", "$$\\frac{a$$"
    lab.pick(f"{markup}.csv", f"{markup},{tex},c\n0,0,<b>no</b>\n0,1,<b>no</b>\n2,2,$$y$$\n")
    lab.settle(points=3)
    scene = saved_scene(lab)
    expect(lab.button("<b>no</b>")).to_be_visible()
    expect(lab.view).to_contain_text(f"{markup}.csv")
    lab.settle()
    lab.page.mouse.move(*lab.pixel(scene.places[0]))
    expect(lab.card).to_contain_text(markup)
    texts = set(ElementTree.fromstring(lab.export("Picture (SVG)")).itertext())
    assert {markup, tex, "<b>no</b> (+1)", "$$y$$ (−1)"} <= texts
    assert lab.page.locator(".lab img").count() == 0
    assert not [url for url in lab.requests if "mathjax" in url.lower()]


def test_columns_of_very_different_scale(lab):
    random = np.random.default_rng(0)
    age, pay = random.integers(20, 61, 200), random.integers(15_000, 150_001, 200)
    bought = (age - 40) / 40 + (pay - 80_000) / 135_000 > 0
    lab.pick("ads.csv", table("Age,Salary,Bought", age, pay, bought.astype(int)))
    expect(lab.view).to_contain_text("standardised, as their scales differ")
    lab.page.locator("#kernels [value=rbf]").click()
    snapshot = solved(saved_scene(lab))
    assert snapshot.scene.settings.standardize and snapshot.scene.settings.kernel == "rbf"
    assert np.ptp(lab.box[:2]) < 60
    lab.until(lambda: lab.shows(lambda Z: snapshot.fit.decision(snapshot.scaling.apply(Z))))
    lab.page.mouse.move(*lab.pixel((age[0], pay[0])))
    expect(lab.card).to_contain_text(f"Salary{pay[0]}")


def test_exports(visit):
    lab, scene = visit("preset=moons&n=60"), from_link("preset=moons&n=60")
    support, on_screen = lab.count("support"), tint(lab.picture())

    svg = ElementTree.fromstring(lab.export("Picture (SVG)"))
    assert {"x₁", "Boundary", "On the margin"} <= set(svg.itertext())
    left, top, width, height = map(int, lab.canvas.get_attribute("data-area").split())
    png = pixels_of(lab.export("Picture (PNG)"))
    assert png.shape[1] >= 2400
    scale = png.shape[1] // int(svg.get("width"))
    png = png[::scale, ::scale]
    assert (tint(png[top : top + height, left : left + width]) == on_screen).mean() > 0.93
    assert (png[: top + height, left + width + 2 :] == 255).all()  # nothing spills over the frame
    lab.until(lambda: (tint(lab.picture()) == on_screen).all())

    script = lab.export("scikit-learn script")
    ran = subprocess.run([sys.executable, "-"], input=script, capture_output=True, check=True)
    assert f"support vectors: {support}" in ran.stdout.decode()

    saved = {"a.csv": lab.export("Points (CSV)"), "a.json": lab.export("Scene (JSON)")}
    for name, data in saved.items():
        lab.button("Clear").click()
        lab.scene(lambda s: len(s.data) == 0)
        lab.pick(name, data.decode())
        lab.settle(points=60)
        opened = saved_scene(lab)
        assert np.array_equal(opened.places, scene.places)
        assert np.array_equal(opened.data.labels, scene.data.labels)
    assert lab.count("support") == support  # the scene's file has the settings too
