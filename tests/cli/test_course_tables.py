"""From a course's files to a prediction, with no score flattered on the way."""

import csv
import io
import re

import numpy as np
import pytest
from pytest import approx
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder
from sklearn.svm import SVC

from svm_core.model.sampling import held_out
from tests.tables import samples
from tests.tables.samples import INPUTS

ONE_CLASS = "--model one-class --nu 0.1 --gamma 0.5"
RIGHT = {
    "categories.csv --kernel linear -C 10": {"train_errors": 0},
    "categories_only.csv --kernel linear -C 10": {"train_errors": 0, "n_points": 18},
    "true_false.csv --kernel linear -C 10": {"train_errors": 0},
    "stop_train.csv --test stop_test.csv": {"n_test": 6, "test_errors": 0},
    "split_x.csv --labels split_y.csv": {
        "n_points": 12, "features": ["u", "v"], "classes": ["1", "2"],
    },
    "structs.mat": {"n_points": 16, "n_test": 6},
    "accents_1252.csv --encoding cp1252": {"features": ["año", "Größe"], "notes": []},
    "label_twice.csv": {"features": ["u", "v"], "unused_columns": ["target"]},
    f"novelty_train.csv {ONE_CLASS} --test novelty_test.csv": {
        "features": ["temp", "hum"], "n_test": 6, "test_errors": 0,
    },
    f"stop_train.csv {ONE_CLASS} --positive low --test novelty_positive_test.csv": {
        "n_test": 6, "test_errors": 3,
    },
}  # fmt: skip
POINTERS = {
    "regression_with_flag.data": '"column 4", add --model svr --label 4',
    "numeric_last.arff": '"rent", add --model svr --label 4',
    "stop_train.csv --test unlabelled_test.csv": "give it as --predict",
    "stop_train.csv --predict stop_test.csv --json": "add --output",
    "stop_train.csv --predict stop_test.csv --output stop_test.csv": "would overwrite",
    "stop_train.csv --kernel rbf --map x1": "goes with the linear kernel",
    "stop_train.csv --kernel exp(-dist": "at character",
    "split_x.csv --labels stop_test.csv": "6 labels for 12 rows",
    "stop_train.csv --standardize --min-max": "not allowed with",
}


@pytest.fixture(autouse=True)
def among_inputs(monkeypatch):
    monkeypatch.chdir(INPUTS)


@pytest.mark.parametrize("command", RIGHT)
def test_right_values(result, command):
    found = result(*command.split(maxsplit=1))
    assert {key: found[key] for key in RIGHT[command]} == RIGHT[command]


@pytest.mark.parametrize("command", POINTERS)
def test_a_refusal_points_to_the_cure(run, command):
    status, out, err = run(*command.split())
    assert (status, out) == (2, "") and POINTERS[command] in err


def test_too_many_classes_point_to_regression(run):
    text = "u,label\n" + "".join(f"{i % 7},{i * 0.37}\n" for i in range(150))
    assert "--model svr --label 2" in run(text.encode())[2]


def test_a_label_in_doubt_names_the_other_candidate(run):
    assert '"column 5", as the classes. For that, add --label 5.' in run("label_sign_first.csv")[1]


def test_the_nu_that_a_refusal_names_is_accepted(run):
    options = ["--model", "nu", "--cv", 4]
    assert "is 0.3809" in run("nu_folds.csv", *options)[2]
    assert run("nu_folds.csv", *options, "--nu", 0.3809)[0] != 2


def gappy_table():
    random = np.random.default_rng(3)
    X, y = random.normal(size=(24, 2)) * [1, 30], np.arange(24) % 2
    X[:, 0] += y
    X[0, 1], X[[3, 8], 0] = 900, np.nan
    soil = random.choice(["clay", "loam", "sand"], 24)
    soil[5] = "peat"
    text = "u,v,soil,class\n" + "".join(map("{},{},{},{}\n".format, *X.T, soil, y))
    return text.encode(), np.column_stack([X.astype(object), soil]), y


def test_gaps_scales_levels_and_gamma_are_learnt_in_each_fold(result):
    text, X, y = gappy_table()
    numbers = make_pipeline(SimpleImputer(), MinMaxScaler((-1, 1)))
    levels = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    model = make_pipeline(
        make_column_transformer((numbers, [0, 1]), (levels, [2])), SVC(C=8, tol=1e-9)
    )
    found = result(text, "--missing mean --min-max -C 2^3 --cv 24")
    assert found["cv_errors"] == (cross_val_predict(model, X, y, cv=LeaveOneOut()) != y).sum()
    assert found["intercept"] == approx(model.fit(X, y)[-1].intercept_[0], abs=1e-5)


def test_every_predicted_row_keeps_its_place_and_its_cells(run, tmp_path):
    rows = ["NA,NA,", "4.50,loam,sun", ",,", "5,peat,sun", "deep,clay,sun", "+5e0,CLAY,shade"]
    (tmp_path / "new").write_text("\n".join(["Depth,soil,light", *rows]))
    options = ["categories.csv", "--kernel", "linear", "-C", 10, "--predict", tmp_path / "new"]
    status, out, err = run(*options)
    header, *found = csv.reader(io.StringIO(out))
    assert (status, header) == (0, ["Depth", "soil", "light", "predicted", "f(x)"])
    assert [",".join(row[:3]) for row in found] == rows
    assert [found[i][3] for i in (0, 1, 2, 4, 5)] == ["", "grew", "", "", "failed"]
    assert float(found[1][4]) == approx(1, abs=1e-6)
    assert "soil=peat" in err and "Predicted 3 rows. Left 3 rows blank" in err
    _, report, err = run(*options, "--missing", "mean", "--output", tmp_path / "out")
    assert "Support vectors" in report and "Predicted 4 rows" in err
    assert (tmp_path / "out").read_text().splitlines()[2] == out.splitlines()[2]


def test_rows_without_a_header_or_their_label_are_predicted(run, tmp_path):
    (tmp_path / "new").write_text("0.1,0.2\n3,3\n")
    train = re.sub(r"(.*),(\w+)\n", r"\2,\1\n", (INPUTS / "stop_train.csv").read_text())
    out = run(train.encode(), "--predict", tmp_path / "new")[1]
    assert [line.split(",")[2] for line in out.splitlines()] == ["predicted", "low", "high"]
    assert len(run("stop_train.csv", "--predict", "unlabelled_test.csv")[1].splitlines()) == 7


def test_a_test_files_gaps_are_reported(result, tmp_path):
    (tmp_path / "test").write_text("u,v,class\n0,,low\n3,3,high\n")
    found = result("stop_train.csv", "--test", tmp_path / "test")
    assert (found["n_test"], found["skipped_test_rows"]) == (1, [2])
    assert found["notes"] == ["--test: Skipped 1 row with a gap in v: 2."]


def test_a_median_comes_from_the_rows_that_are_not_held_out(result):
    mpg = 2.0 ** np.arange(12)
    text = "u,mpg\n" + "".join(f"{i * 5 % 7 + 0.5},{value}\n" for i, value in enumerate(mpg))
    held = held_out(mpg > np.median(mpg), 0.5, 1)
    assert np.median(mpg[~held]) != np.median(mpg)
    found = result(text.encode(), "--label mpg>median --test-fraction 1/2 --seed 1")
    assert (found["classes"][1], found["n_test"]) == (f"mpg > {np.median(mpg[~held]):g}", 6)


def test_a_column_of_weights_equals_repeated_rows(result):
    rows = [(*row, 1 + i % 3) for i, row in enumerate(samples.TREE_ROWS)]
    weighted = "u,v,k,n\n" + "".join("{},{},{},{}\n".format(*row) for row in rows)
    repeated = "u,v,k\n" + "".join("{},{},{}\n".format(*row) * row[3] for row in rows)
    options = "--kernel linear -C 1/50"
    assert result(weighted.encode(), options + " --weights n")["dual"] == approx(
        result(repeated.encode(), options)["dual"]
    )


def test_a_typed_map_or_kernel_gives_the_worked_solution(result, run):
    points = b"1,0,-1\n0,1,-1\n0,-1,-1\n-1,0,1\n0,2,1\n0,-2,1\n-2,0,1\n"
    found = result(points, "-C inf --label 3 --map", "x2^2 - 2x1 - 1, x1^2 - 2x2 + 1")
    assert [*found["coef"], found["intercept"]] == approx([2, 0, -1], abs=1e-6)
    options = ["-C", "inf", "--label", 3, "--kernel", "(1 + dot)^2"]
    assert result(points, "", *options)["intercept"] == approx(-15 / 9, abs=1e-6)
    assert "--sigma has no effect" in run(points, *options, "--sigma", 2)[2]
