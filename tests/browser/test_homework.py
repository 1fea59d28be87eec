"""The Lift, Grid, Points and Worksheet views, by hand and by keyboard."""

import re
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

from tests.browser.lab import pixels_of, tint
from tests.opening import from_link


def test_the_lift_turns_by_itself_and_the_grid_is_taken_and_exported(visit):
    lab = visit("preset=rings&n=40&kernel=linear&view=lift", reduced_motion="reduce")
    stage, reminder = lab.view.get_by_role("application"), lab.page.locator("#own textarea")
    expect(reminder).to_be_hidden()
    lab.button("x₁² + x₂²").click()
    expect(stage).to_have_accessible_name(re.compile("height x₁² . x₂².*40 of 40"))

    def heights():
        """How far down the strongly green and the strongly pink pixels are, on average."""
        pixels = pixels_of(stage.screenshot())
        strong = np.abs(pixels[..., 1] - pixels[..., 0]) > 100
        return [np.nonzero(strong & (tint(pixels) == sign))[0].mean() for sign in (1, -1)]

    lab.button("Edge-on").click()
    lab.until(lambda: np.subtract(*heights()) > 60)  # the ring has climbed the bowl
    lab.page.evaluate("() => { window.sent = 0; WebSocket.prototype.send = () => sent++; }")
    stage.focus()
    for _ in range(14):
        lab.page.keyboard.press("ArrowDown")
    lab.until(lambda: abs(np.subtract(*heights())) < 30)  # from above, it is round its centre
    box = stage.bounding_box()
    lab.drag((box["x"] + 99, box["y"] + 200), (box["x"] + 99, box["y"] + 30))
    lab.until(lambda: np.subtract(*heights()) > 60)
    assert lab.page.evaluate("sent") == 0

    lab.page.reload()
    lab.open_view("Grid")
    expect(reminder).to_have_value("x, x1^2+x2^2")
    cell = lab.view.get_by_role("button", name=re.compile(r"^C = 10: \d+ SVs, 0 errors"))
    expect(cell).to_have_attribute("aria-current", "true")
    cell.press("ArrowUp")
    lab.page.keyboard.press("Enter")
    expect(lab.field("C")).to_have_value("0.1")
    with lab.page.expect_download() as download:
        lab.view.get_by_role("button", name=re.compile("SVG")).click()
    text = re.sub("<[^>]+>", "", Path(download.value.path()).read_text(encoding="utf-8"))
    assert "C = 1000" in text and "0 errors" in text and "x₁² + x₂²" in text
    lab.button("Linear").click()
    lab.scene(lambda scene: scene.settings.map == "" and scene.settings.C == 0.1)


def test_the_table_edits_sorts_and_follows_the_canvas(visit):
    lab = visit("preset=eight&view=points")
    rows, field = lab.view.locator("tbody tr"), lab.view.get_by_label
    lab.type(field("x₁ of point 5"), "2")
    # At C = 1 it is bound, so w = (1, 0) and b = −2, and it lies on the boundary.
    expect(rows.nth(4).locator("td > span:not(.class-cell)")).to_have_text(["1", "0", "1", "α = C"])
    field("x₁ of point 5").press("ArrowDown")
    expect(field("x₁ of point 6")).to_be_focused()
    field("Class of point 8").select_option("Green")
    field("x₁ of the new row").fill("−2,5")
    lab.type(field("x₂ of the new row"), "1")
    field("Columns").select_option(index=1)
    lab.type(field("Weight of point 1"), "3")
    field("Test use of point 3").check()
    field("Delete the row of point 4").click()
    data = lab.scene(lambda scene: scene.data.X[3].tolist() == [2, 0]).data
    assert (data.X[-1].tolist(), data.labels[-2], data.weights[0]) == ([-2.5, 1], 1, 3)
    assert data.test.nonzero()[0].tolist() == [2]

    link = "preset=overlap&n=1000"
    lab.go(f"{link}&view=points")
    field("Columns").select_option("Solution")
    expect(lab.view.get_by_role("table")).to_have_attribute("aria-rowcount", "1001")
    for _ in range(2):
        lab.button("Slack").click()
    slack = lab.view.locator("td[data-key=slack]")
    lab.until(lambda: slack.first.inner_text() not in ("0", "–"))
    largest = [float(text) for text in slack.all_inner_texts()]
    assert len(largest) == 10 and largest == sorted(largest, reverse=True) and largest[-1] > 1
    X = from_link(link).data.X
    lab.page.mouse.move(*lab.pixel(X[X[:, 0].argmax()]))
    expect(lab.view.locator("tr.lit th")).to_have_text(str(X[:, 0].argmax() + 1))
    rows.first.hover()
    expect(lab.card).to_contain_text(f"Point {rows.first.locator('th').inner_text()}:")


def test_a_worksheet_from_the_lecturer_to_the_student(visit):
    lecturer = visit("preset=eight&view=points", permissions=["clipboard-read", "clipboard-write"])
    lecturer.button("Make a worksheet, and copy its link").click()
    expect(lecturer.page.locator("#notice")).to_contain_text("Link copied")
    link = lecturer.page.evaluate("navigator.clipboard.readText()")

    lab = visit(link.partition("#")[2], state="hidden")
    field, verdict = lab.view.get_by_label, lab.view.locator(".verdict")
    expect(lab.view).to_contain_text("holds no secret")
    assert np.abs(tint(lab.picture())).mean() < 0.02  # only the points have colour
    for place in ((3, 1), (1, 0), (2, 1)):  # the last is on no point, and must add none
        lab.click(place)
    for name, text in (("w₁", "1"), ("w₂", "0"), ("b", "-4/2")):
        field(name, exact=True).fill(text)
    lab.page.keyboard.press("Enter")
    expect(verdict).to_contain_text("Point 2 is unmarked")
    field("Point 2 is a support vector").check()
    expect(verdict).to_be_empty()

    lab.page.reload()
    lab.settle("hidden", points=8)
    expect(field("b", exact=True)).to_have_value("-4/2")
    expect(lab.button("Close the view")).to_be_hidden()  # it holds the only way to the solution
    lab.button("Check").click()
    expect(verdict).to_contain_text("Right.")
    lab.button("Show the solution").click()
    lab.settle()
    expect(lab.view).to_contain_text("f(x) = x₁ − 2")
    assert lab.shows(lambda places: places[:, 0] - 2)

    lab.go("preset=exercise&seed=7&map=x,x1*x2&C=1", "hidden")
    expect(field("w₃, of x₁x₂")).to_be_visible()
    assert lab.count("points") == 7


def test_a_kernel_is_typed_mistyped_and_disproved(visit):
    lab = visit("preset=xor&n=40&kernel=linear")
    own, field = lab.page.locator("#own"), lab.page.locator("#own textarea")
    lab.button("Your own").click()
    expect(lab.slider("σ")).to_be_visible()
    lab.type(field, "rbf")  # on the way to something longer
    expect(lab.button("RBF")).to_have_attribute("aria-pressed", "true")
    field.fill("(c + x1z1 x2z2)")  # with no Enter
    expect(lab.slider("c")).to_be_visible()
    expect(lab.slider("σ")).to_be_hidden()
    expect(own.locator("math")).to_be_visible()
    lab.settle()
    support = lab.count("support")

    lab.type(field, "x₁z₁ + dit")
    expect(own.locator("mark")).to_have_text("dit")
    lab.type(field, "log(dot)")
    expect(own).to_contain_text(re.compile(r"not finite at points \d+ and \d+"))
    lab.settle()
    assert lab.count("support") == support and not lab.notice.is_visible()

    lab.button("One that fails").click()
    lab.button("Show why").click()
    expect(lab.view).to_contain_text(re.compile("Not a kernel. The matrix of point.* eigenvalue −"))
    lab.button("Undo").click()
    expect(field).to_have_value("(c + x1z1 x2z2)")
    lab.button("Features φ(x)").click()
    lab.button("+ x₁x₂").click()
    lab.scene(lambda scene: (scene.settings.kernel, scene.settings.map) == ("linear", "x, x1*x2"))
