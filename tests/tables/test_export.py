"""Exported CSV files load back whole."""

from pathlib import Path

from svm_core import read_points

RELEASED = Path(__file__).parent / "golden" / "release-0.1.csv"


def test_a_file_exported_by_the_first_release_loads_whole():
    points = read_points(RELEASED)
    assert points.X.tolist() == [[0.1, -2.5], [1 / 3, 1e-7], [2, 3], [4.25, 1200.5]]
    assert points.y.tolist() == [1, 1, -1, -1]
    assert points.feature_names == ("Größe; cm", "=height")
    assert points.class_names == ("oak", "-ash")


def test_a_title_and_a_column_of_notes_do_not_turn_results_into_features():
    lines = RELEASED.read_text("utf-8-sig").splitlines()
    edited = "My fit\n" + "".join(f"{line},note\n" for line in lines)
    assert read_points(edited.encode()).X.tolist() == read_points(RELEASED).X.tolist()
