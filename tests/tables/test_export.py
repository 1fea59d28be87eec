"""Exported CSV files load back whole."""

from pathlib import Path

import numpy as np

from svm_core import read_dataset, read_points
from svm_core.tables import GAP, Choice, choose_dataset, dataset_csv, predictions_csv, read_tables
from svm_core.tables.cells import pool

RELEASED = Path(__file__).parent / "golden" / "release-0.1.csv"


def test_a_file_exported_by_the_first_release_loads_whole():
    points = read_points(RELEASED)
    assert points.X.tolist() == [[0.1, -2.5], [1 / 3, 1e-7], [2, 3], [4.25, 1200.5]]
    assert points.y.tolist() == [1, 1, -1, -1]
    assert points.feature_names == ("Größe; cm", "=height")
    assert points.class_names == ("oak", "-ash")


def test_a_released_regression_with_weights_and_test_rows_loads_whole():
    data = read_dataset(RELEASED.with_name("release-0.1-regression.csv"))
    assert (data.feature_names, data.label_name) == (("id", "flag", "twice"), "target")
    assert data.X[:2].tolist() == [[1, 0, 1], [2, 1, 3]] and data.y[:2].tolist() == [0.5, 1.5]
    assert data.sample_weight.tolist() == [1, 2] * 5 and data.y_test.tolist() == [10.5, 11.5]


def test_a_title_and_a_column_of_notes_do_not_turn_results_into_features():
    lines = RELEASED.read_text("utf-8-sig").splitlines()
    edited = "My fit\n" + "".join(f"{line},note\n" for line in lines)
    assert read_points(edited.encode()).X.tolist() == read_points(RELEASED).X.tolist()


def test_categories_gaps_and_unused_columns_come_back():
    X = np.array([[1.5, 0, 1, 7], [np.nan, 1, 0, 8], [2.5, 2, 1, 9], [3.5, 3, 0, 10]])
    levels = ((), ("=a", "NA", "na", GAP), ("1", "2"), ())
    names, results = ["u", "soil", "store", "weight"], {"status": [None] * 4}
    labels = np.array([0, 1, -1, 1])
    text = dataset_csv(X, labels, names, "pq", results=results, levels=levels, unused=[3])
    assert text.splitlines()[1] == '1.5,"\'=a","2","p",-1,"",7.0'
    data = choose_dataset(read_tables(text.encode()), Choice(keep_gaps=True))
    np.testing.assert_array_equal(data.X[:, [0, 2]], X[[0, 1, 3]][:, [0, 2]])
    assert data.levels == ((), ("=a", "NA", GAP), ("1", "2"))
    assert (data.feature_names, data.left_out[0][0]) == (("u", "soil", "store"), "weight")
    assert (data.weights.tolist(), data.skipped_rows) == ([1, 1, 1], (4,))


def test_a_file_of_many_batches_reads_as_one_of_a_single_batch(monkeypatch):
    X, labels = np.arange(60).reshape(30, 2) % 7 + 0.12345, np.arange(30) % 3
    classes = ["10001", "10002", "other"]
    text = dataset_csv(X, labels, "uv", classes, results={"status": [None] * 30})
    monkeypatch.setattr(pool, "BATCH", 2)
    data = read_dataset(text.encode())
    assert (data.X.tolist(), data.class_names) == (X.tolist(), tuple(classes))
    assert data.y.tolist() == classes * 10


def test_predictions_keep_the_files_cells_but_no_formula():
    text = predictions_csv(["u", "note"], [["-1.50", "=cmd()"], ["", "-"]], {"y": ["@a", None]})
    assert text == "u,note,y\n-1.50,'=cmd(),'@a\n,-,\n"
