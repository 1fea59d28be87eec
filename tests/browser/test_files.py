"""Files in and files out."""

import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
from playwright.sync_api import expect

from svm_core.scene.links import from_link
from svm_core.scene.saving import from_json
from svm_core.scene.snapshot import solved
from tests.browser.lab import pixels_of, tint

FLOWERS = """length,width,height,kind
1,2,9,rose
2,1,8,rose
5,6,7,iris
6,5,6,iris
9,1,5,lily
9,2,4,lily
"""


def table(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


def axis_names(scene):
    return [scene.data.column_names[column] for column in scene.axes]


def test_pick_a_file_and_change_the_guesses(lab):
    lab.pick("flowers.csv", FLOWERS)
    assert axis_names(lab.scene(lambda s: len(s.data) == 6)) == ["length", "height"]
    lab.view.get_by_label("Vertical axis").select_option(label="width")
    assert lab.scene(lambda s: axis_names(s)[1] == "width").places[:, 1].tolist() == [
        2,
        1,
        6,
        5,
        1,
        2,
    ]
    lab.view.get_by_label("Green class").select_option(label="lily")
    lab.settle()
    lab.view.get_by_label("Pink class").select_option(label="rose")
    assert lab.scene(lambda s: len(s.data) == 4).data.class_names == ("rose", "lily")
    expect(lab.button("lily")).to_have_attribute("aria-pressed", "true")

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
    lab = visit(permissions=["clipboard-read", "clipboard-write"])
    carried = lab.page.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new File([text], 'f')); return d }",
        FLOWERS,
    )
    for event in ("dragover", "drop"):
        lab.canvas.dispatch_event(event, {"dataTransfer": carried})
    lab.settle(points=6)

    def paste(text, target):
        lab.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        target.press("ControlOrMeta+a")
        target.press("ControlOrMeta+v")

    paste("a\tb\tclass\n0\t0,5\tno\n1\t1,5\tyes\n2\t2,5\tyes\n", lab.canvas)
    assert lab.scene(lambda s: len(s.data) == 3).data.X[:, 1].tolist() == [0.5, 1.5, 2.5]

    # What is pasted into a field is a value, not a table.
    lab.preset("blobs")
    lab.settle(points=60)
    paste("44", lab.page.get_by_label("Size"))
    lab.page.keyboard.press("Enter")
    lab.settle(points=44)
    assert lab.notice.is_hidden()


def test_too_many_rows_and_too_large_for_a_link(lab):
    y = np.arange(24_000) % 4 == 0
    X = np.random.default_rng(0).normal(size=(2, len(y))).round(4) + 12 * y
    lab.pick("many.csv", table("a,b,class", *X, np.where(y, "yes", "no")))
    expect(lab.view).to_contain_text("nothing is loaded yet")
    assert lab.count("points") == 8
    lab.button("Load a stratified sample of 20,000").click()
    lab.settle(points=20_000)
    lab.type(lab.field("C"), "3")
    lab.settle()
    before = lab.export("Scene (JSON)")
    assert sorted(np.unique(from_json(before).data.labels, return_counts=True)[1]) == [5000, 15_000]

    expect(lab.button("Too large for a link")).to_be_visible()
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
    scene = lab.scene(lambda s: len(s.data) == 3)
    expect(lab.button("<b>no</b>")).to_be_visible()
    expect(lab.view).to_contain_text(f"{markup}.csv")
    lab.settle()
    lab.page.mouse.move(*lab.pixel(scene.data.X[0]))
    expect(lab.card).to_contain_text(markup)
    texts = set(ElementTree.fromstring(lab.export("Picture (SVG)")).itertext())
    assert {markup, tex, "<b>no</b>", "$$y$$"} <= texts
    assert lab.page.locator(".lab img").count() == 0
    assert not [url for url in lab.requests if "mathjax" in url.lower()]


def test_columns_of_very_different_scale(lab):
    random = np.random.default_rng(0)
    age, pay = random.integers(20, 61, 200), random.integers(15_000, 150_001, 200)
    bought = (age - 40) / 40 + (pay - 80_000) / 135_000 > 0
    lab.pick("ads.csv", table("Age,Salary,Bought", age, pay, bought.astype(int)))
    expect(lab.page.get_by_text("Standardising will help")).to_be_visible()
    lab.page.get_by_label("Standardise").check()
    lab.page.locator("#kernels [value=rbf]").click()
    snapshot = solved(lab.scene(lambda s: s.settings.standardize and s.settings.kernel == "rbf"))
    lab.settle()
    assert np.ptp(lab.box[:2]) < 60
    lab.until(lambda: lab.shows(lambda Z: snapshot.fit.decision(snapshot.scaling.apply(Z))))
    lab.page.mouse.move(*lab.pixel((age[0], pay[0])))
    expect(lab.card).to_contain_text(f"Salary{pay[0]}")


def test_exports(visit):
    lab, scene = visit("preset=moons&n=60"), from_link("preset=moons&n=60")
    support, on_screen = lab.count("support"), tint(lab.picture())

    svg = ElementTree.fromstring(lab.export("Picture (SVG)"))
    assert {"x₁", "Boundary", "Free SV"} <= set(svg.itertext())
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
        assert np.array_equal(
            lab.scene(lambda s: np.array_equal(s.data.X, scene.data.X)).data.labels,
            scene.data.labels,
        )
        assert lab.count("support") == support
