"""Public data files, as found in the wild."""

import pytest

from svm_core.tables import Choice, choose_dataset, read_file, read_points, read_tables
from tests.tables.samples import PUBLIC, needs_public_files

pytestmark = needs_public_files


@pytest.mark.parametrize(
    ("name", "shape", "first", "classes"),
    [
        ("ex6data1.mat", (51, 2), 1.9643, "0 1"),
        ("ex2data2.txt", (118, 2), 0.051267, "0 1"),
        ("esl_mixture.txt", (200, 2), 2.526092968, "0 1"),
        ("synth.tr", (250, 2), 0.05100797, "0 1"),
        ("synth.te", (1000, 2), -0.970990139, "0 1"),
        ("testSet.txt", (100, 2), 3.542485, "-1 1"),
        ("fourclass_scale", (862, 2), 0.747253, "-1 1"),
        ("heart_scale", (270, 13), 0.708333, "-1 1"),
        ("jain.arff", (373, 2), 0.85, "1 2"),
        ("iris_semicolon.csv", (150, 4), 5, "SETOSA VERSICOL VIRGINIC"),
        ("iris_R_rownames.csv", (150, 4), 5.1, "setosa versicolor virginica"),
        ("iris.xlsx", (120, 4), 5.1, "Iris-setosa Iris-versicolor Iris-virginica"),
        ("penguins.csv", (342, 7), 2, "Adelie Chinstrap Gentoo"),
    ],
)
def test_every_file_loads(name, shape, first, classes):
    tables = read_tables(read_file(PUBLIC / name))
    for canvas in (True, False):
        data = choose_dataset(tables, Choice(), canvas=canvas)
        assert (data.X.shape, data.X[0, 0]) == (shape, first)
        assert data.class_names == tuple(classes.split())


def test_a_code_for_five_stores_is_no_id():
    assert read_points(PUBLIC / "OJ.csv").X.shape == (1070, 17)


def test_second_sheet_and_skipped_rows():
    assert len(read_points(PUBLIC / "iris.xlsx", sheet="Testing", positive="Iris-setosa").y) == 30
    assert read_points(PUBLIC / "penguins.csv", positive="Gentoo").skipped_rows == (5, 273)
