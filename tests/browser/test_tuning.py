import csv
from pathlib import Path

from playwright.sync_api import expect


def test_a_typed_grid_is_searched_and_its_fits_are_pinned_and_compared(visit):
    lab = visit("preset=moons&n=40&view=evaluate")
    lab.button("Hold out 30%").click()
    lab.open_view("Tune")
    lab.unfold("Grid")
    lab.view.get_by_label("y axis").select_option(label="γ = 1/2σ²")
    lab.type(lab.view.get_by_label("Values of γ"), "1/8, 2")
    lab.type(lab.view.get_by_label("Values of C"), "1:2")
    expect(lab.notice).to_contain_text("first:last:count")
    expect(lab.view.get_by_label("Values of C")).to_have_attribute("aria-invalid", "true")
    expect(lab.view.get_by_label("Values of C")).to_have_value("1:2")
    lab.type(lab.view.get_by_label("Values of C"), "3:27:3")
    expect(lab.view).to_contain_text("30 of 30 fits")

    lab.view.get_by_role("button", name="C = 3, γ = 2:").focus()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        lab.page.keyboard.press(key)
    lab.scene(lambda s: (s.settings.C, s.settings.sigma) == (9, 2))
    lab.button("Pin this fit").click()
    lab.button("Use the simplest").click()
    lab.scene(lambda s: s.settings.C == 3)
    lab.button("Pin this fit").click()

    lab.open_view("Compare")
    lab.button("Draw pinned fit B").click()
    lab.view.get_by_title("Use these settings").first.click()
    scene = lab.scene(lambda s: s.settings.C == 9)
    assert [pin.look for pin in scene.pins] == [0, None]
    with lab.page.expect_download() as download:
        lab.button("Save as CSV").click()
    rows = list(csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines()))
    assert [float(row["C"]) for row in rows] == [9, 3]
    lab.view.get_by_role("button", name="Remove pinned fit A").click()
    lab.scene(lambda s: [pin.letter for pin in s.pins] == ["B"])


def test_a_remark_goes_with_the_edit_that_it_is_about(lab):
    lab.button("Pin this fit").click()
    expect(lab.notice).to_contain_text("Pinned as A")
    lab.button("Undo").click()
    assert not lab.notice.is_visible()


def test_points_shows_no_class_for_a_row_that_has_none(visit):
    lab = visit("preset=penguins-table&view=points")
    expect(lab.view.get_by_label("Class of point 8")).to_be_disabled()
    expect(lab.view.get_by_label("Class of point 8")).to_have_value("No class")
    expect(lab.view.get_by_label("Class of point 7")).to_have_value("male")
