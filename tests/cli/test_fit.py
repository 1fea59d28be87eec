"""`svm-lab fit`, and the published results that it reproduces."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import confusion_matrix
from sklearn.metrics import root_mean_squared_error as rmse
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from svm_core import KernelSVM
from svm_core.cli import terminal
from tests.cli.conftest import strict_json
from tests.tables import samples
from tests.tables.samples import PUBLIC, needs_public_files

TESTED = "--gamma 4 --test synth.te"
KHAN_TEST = "--test Khan_xtest.csv --test-labels Khan_ytest.csv"
PETALS = "--features Petal.Length Petal.Width --kernel linear"
PENGUINS = "--model svr --label body_mass_g --features flipper_length_mm --standardize"
# A value given as text is right to its last digit.
PUBLISHED = {
    f"heart_scale --sigma {6.5**0.5}": {
        "dual": "100.8773", "n_support": 132, "n_bound": 107, "train_errors": 36,
    },
    "esl_mixture.txt --kernel linear -C 1e4": {
        "n_support": 124, "coef": "-0.18974 1.20770", "intercept": "-0.73142",
    },
    f"esl_mixture.txt --sigma {0.5**0.5}": {"train_errors": 32},
    "ex6data1.mat --kernel linear": {"train_errors": 1, "n_support": 12},
    "ex6data1.mat --kernel linear -C 100": {"train_errors": 0, "n_support": 3},
    "testSet.txt --kernel linear -C 0.6": {
        "n_support": 3, "coef": "0.8144 -0.2725", "intercept": "-3.838",
    },
    f"synth.tr --sigma {0.125**0.5} --test synth.te": {"n_support": 96, "test_errors": 96},
    f"synth.tr {TESTED}": {"n_test": 1000, "confusion": [[458, 42], [54, 446]], "auc": "0.96689"},
    f"synth.tr {TESTED} --class-weight 1=5": {
        "n_support": 93, "intercept": "-0.01476", "confusion": [[354, 146], [10, 490]],
    },
    f"synth.tr {TESTED} --model one-class --nu 0.1": {
        "n_support": 32, "n_bound": 17, "intercept": "-4.7937", "test_errors": 146,
    },
    "heart_scale --kernel linear --cv 270": {"n_support": 101, "train_errors": 41, "cv_errors": 46},
    f"iris_R_rownames.csv {PETALS}": {"train_errors": 5},
    f"iris_R_rownames.csv {PETALS} --multi-class ovr": {"train_errors": 11},
    "esl_mixture.txt --model nu --nu 0.5 --gamma 1": {"n_support": 114, "train_errors": 32},
    f"penguins.csv {PENGUINS} --gamma 0.5 -C 1000 --epsilon 200": {
        "n_points": 342, "n_support": 194, "intercept": "4415.41", "train_rmse": "375.52",
        "train_r2": "0.7801",
    },
    "Heart.csv --standardize --gamma 0.05": {
        "n_points": 299, "n_features": 19, "n_support": 159, "train_errors": 32,
    },
    "Heart.csv --features Age MaxHR --standardize": {"n_points": 303},
    "vote.arff --gamma 0.05": {"n_features": 48, "train_errors": 14},
    "insurance.csv --model svr --standardize --gamma 0.1 -C 10^4 --epsilon 500": {
        "n_features": 9, "n_support": 534, "train_r2": "0.8408",
    },
    "Auto.csv --label mpg>median --standardize --kernel linear": {
        "classes": ["mpg ≤ 22.75", "mpg > 22.75"], "n_features": 7, "n_support": 88,
        "train_errors": 33,
    },
    f"Khan_xtrain.csv --labels Khan_ytrain.csv --kernel linear -C 10 {KHAN_TEST}": {
        "n_features": 2308, "n_support": 54, "n_test": 20, "test_errors": 2,
    },
    # The guide has 154, as SVC has at its own tolerance. At 1e-9, a row at |f| = 0.0002 turns.
    "svmguide1 --min-max --gamma 1/4 --test svmguide1.t": {"n_test": 4000, "test_errors": 155},
    "svmguide1 --min-max --gamma 2 -C 2 --test svmguide1.t": {"test_errors": 125},
    "a1a --gamma 0.05 --test a1a.t": {"n_support": 691, "test_errors": 4883},
    "spamTrain.mat --kernel linear -C 0.1 --test spamTest.mat": {
        "n_points": 4000, "train_errors": 7, "n_test": 1000, "test_errors": 11,
    },
}  # fmt: skip


@needs_public_files
@pytest.mark.parametrize("command", PUBLISHED)
def test_published_results(result, monkeypatch, command):
    monkeypatch.chdir(PUBLIC)
    found = result(*command.split(maxsplit=1))
    found["n_features"] = len(found["features"])
    for key, expected in PUBLISHED[command].items():
        if isinstance(expected, str):
            digits = len(expected.rpartition(".")[2])
            assert " ".join(f"{v:.{digits}f}" for v in np.ravel(found[key])) == expected, key
        else:
            assert found[key] == expected, key


@needs_public_files
def test_published_support_vectors_of_iris(result):
    found = result(PUBLIC / "iris_R_rownames.csv", PETALS)
    # Two virginica rows are the same point, (5.1, 1.9), on the margin. Only the sum of their
    # alphas is determined: SVC gives it to one of them, and sharing it is as optimal.
    assert found["n_support_by_class"] in ([1, 13, 12], [1, 13, 13])
    assert [*found["coef"][2], found["intercept"][2]] == approx([2.18293, 2.25366, -14.4149], 1e-5)


@needs_public_files
def test_published_support_vectors_of_the_votes(result):
    # 101 distinct rows. Some members voted alike, and may share one alpha in any proportion.
    assert 101 <= result(PUBLIC / "vote.arff", "--gamma 0.05")["n_support"] <= 103


def test_a_line_lifted_to_a_parabola_has_the_margin_worked_by_hand(result):
    rows = "".join(f"{x},{x * x},{int(abs(x) <= 2)}\n" for x in range(-4, 5))
    found = result(rows.encode(), "--kernel linear -C inf")
    assert [*found["coef"], found["intercept"]] == approx([0, -0.4, 2.6], abs=1e-7)


def blobs(count=36, classes=3, seed=0):
    labels = np.arange(count) % classes
    noise = np.random.default_rng(seed).normal(size=(count, 2))
    return (noise + labels[:, None]) * [1, 50], labels


def test_many_classes_with_weights_and_a_test_file_agree_with_svc(result, run, tmp_path):
    (X, y), (X_test, y_test) = blobs(), blobs(seed=1)
    reordered = samples.delimited(X_test[:, ::-1], y_test - 1)
    (tmp_path / "test").write_bytes(reordered.replace(b"width,height", b"height,width"))
    options = ["--standardize", "--gamma", "scale", "--test", tmp_path / "test"]
    found = result(samples.delimited(X, y - 1), "--class-weight -1=4 +1=0.5", *options)
    svc = make_pipeline(StandardScaler(), SVC(class_weight={0: 4, 2: 0.5}, tol=1e-9)).fit(X, y)
    counts = confusion_matrix(y_test, svc.predict(X_test))
    assert (found["classes"], found["confusion"]) == (["-1", "0", "1"], counts.tolist())
    assert (found["test_errors"], found["auc"]) == (36 - counts.trace(), None)
    assert found["n_support_by_class"] == svc[-1].n_support_.tolist()
    assert found["machines"] == [["-1", "0"], ["-1", "1"], ["0", "1"]]
    assert found["intercept"] == approx(-svc[-1].intercept_, abs=1e-5)
    text = run(samples.delimited(X, y - 1), "--class-weight", "-1=4", "1=.5", *options)[1]
    assert f"-1 {' '.join(map(str, counts[0]))}" in " ".join(text.split())


def test_leave_one_out_scales_inside_each_fold(result):
    X, y = blobs(16, 2)
    X[0] = [40, 0]  # With this outlier in it, the scaler squeezes the first feature.
    model = make_pipeline(StandardScaler(), SVC(gamma=2, tol=1e-9))
    honest = (cross_val_predict(model, X, y, cv=LeaveOneOut()) != y).sum()
    assert result(samples.delimited(X, y), "--standardize --gamma 2 --cv 16")["cv_errors"] == honest


def test_a_split_is_stratified_and_seeded(result):
    data = samples.delimited(*blobs())
    first, again, other = (result(data, f"--test-fraction 0.25 --seed {n}") for n in (1, 1, 2))
    assert (first["n_points"], np.sum(first["confusion"], axis=1).tolist()) == (27, [3, 3, 3])
    assert first == again != other


def test_a_files_own_test_rows_serve_unless_others_are_given(result):
    (X, y), (X_test, y_test) = blobs(20, 2), blobs(8, 2, seed=1)
    file = samples.npz({"X": X, "y": y, "Xval": X_test, "yval": y_test})
    own, split = result(file), result(file, "--test-fraction 0.5")
    assert (own["n_points"], own["n_test"], split["n_points"], split["n_test"]) == (20, 8, 10, 10)
    assert own["intercept"] == result(samples.delimited(X, y))["intercept"]


def test_a_files_weights_equal_repeated_rows(result):
    heavy = result(samples.arff() + b"1,1,1,{2}\n", "--kernel linear -C 0.1")
    twice = result(samples.arff() + b"1,1,1\n1,1,1\n", "--kernel linear -C 0.1")
    assert heavy["dual"] == approx(twice["dual"])


def test_regression_is_scored_on_training_test_and_folds(result, run, tmp_path):
    X, X_test = blobs()[0], blobs(seed=1)[0]
    for name, rows in (("train", X), ("test", X_test)):
        np.savetxt(tmp_path / name, rows, header="dose response")
    options = [
        "--model",
        "svr",
        "-C",
        100,
        "--epsilon",
        5,
        "--sigma",
        1,
        "--test",
        tmp_path / "test",
        "--cv",
        36,
    ]
    found = result(tmp_path / "train", "", *options)
    svr = SVR(C=100, epsilon=5, gamma=0.5, tol=1e-9).fit(X[:, :1], X[:, 1])
    left_out = cross_val_predict(svr, X[:, :1], X[:, 1], cv=LeaveOneOut())
    assert found["test_rmse"] == approx(rmse(X_test[:, 1], svr.predict(X_test[:, :1])), rel=1e-5)
    assert found["cv_rmse"] == approx(rmse(X[:, 1], left_out), rel=1e-5)
    assert (found["label"], found["train_errors"], found["classes"]) == ("response", None, None)
    assert (
        f"Test RMSE         {found['test_rmse']:.6g} on 36" in run(tmp_path / "train", *options)[1]
    )


def test_one_class_leaves_the_label_out_or_learns_one_class(result):
    data = samples.delimited(*blobs())
    everything = result(data, "--model one-class")
    assert (everything["n_points"], everything["features"]) == (36, ["width", "height"])
    assert result(data, "--model one-class --positive 2")["n_points"] == 12


def test_the_report_says_what_was_used_and_keeps_control_characters_out(run):
    data = "a\x1b[2J,b,note,kind\n0,0,x,p\n1,,x,p\n2,2,x,q\x07\n3,1,x,r\n".encode("utf-8-sig")
    status, out, _ = run(data, "--positive", "p", "--negative", "q\x07", "--kernel", "linear")
    assert status == 0
    report = " ".join(out.split())
    for fact in (r"Features a\x1b[2J, b", "Label kind", "Not used note", r"Negative q\x07"):
        assert fact in report
    assert "Skipped 1 row with a gap in b: 3." in report
    assert out.replace("\n", "").isprintable()


def test_standardize_is_suggested_and_matches_scikit_learn(run):
    assert "--standardize" in run(samples.delimited())[2]
    _, out, err = run(samples.delimited(), "--standardize", "--json")
    model = KernelSVM().fit(StandardScaler().fit_transform(samples.X), samples.Y)
    assert strict_json(out)["intercept"] == approx(model.intercept_)
    assert "--standardize" not in err


def test_an_unconverged_fit_is_reported_and_exits_1(run):
    xor = b"0,0,a\n1,1,a\n0,1,b\n1,0,b\n"
    status, out, err = run(xor, "--kernel", "linear", "-C", "inf", "--json")
    assert (status, strict_json(out)["converged"]) == (1, False)
    assert "Not separable" in err


def test_a_fit_with_no_boundary_predicts_nothing(run, tmp_path):
    xor = b"0,0,a\n1,1,a\n0,1,b\n1,0,b\n"
    status, out, err = run(xor, "--kernel", "linear", "-C", "inf", "--predict", tmp_path / "data")
    assert (status, out) == (1, "") and "nothing was predicted" in err


def test_a_thresholds_class_can_be_typed_on_any_keyboard(run):
    rows = b"x,y\n1,1\n2,5\n4,2\n3,7\n"
    status, out, _ = run(rows, "--label", "y > 3", "--class-weight", "y <= 3=4")
    assert status == 0 and "y ≤ 3 = 4" in out


def test_a_fit_that_is_only_stationary_exits_1(run):
    status, out, err = run(samples.delimited(), "--kernel", "tanh", "--json")
    assert (status, strict_json(out)["converged"]) == (1, True)
    assert "Stationary" in err


def test_an_optimal_fit_that_is_useless_says_so_and_has_no_margin(run):
    ring = b"1,0,a\n-1,0,a\n0,1,a\n0,-1,a\n0,0,b\n"
    _, out, err = run(ring, "--kernel", "linear", "--json")
    assert (strict_json(out)["converged"], strict_json(out)["margin"]) == (True, None)
    assert 'useless: w = 0 and it predicts "a" at every training row' in err
    assert "Margin" not in run(ring, "--kernel", "linear")[1]


def test_progress_goes_to_stderr(run, monkeypatch):
    monkeypatch.setattr(terminal, "PROGRESS_SECONDS", 0)
    _, out, err = run(samples.delimited(), "--json")
    assert strict_json(out)["n_points"] == 4
    assert "steps, gap" in err


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("absent.csv", [], "Cannot read absent.csv"),
        (b"", [], "empty"),
        (samples.delimited(), ["-C", "0"], "C must be"),
        (samples.delimited(), ["--degree", "2.5"], "degree must be"),
        (samples.delimited(), ["--label", "colour"], "no column"),
        (samples.delimited(), ["--exclude", "1-2"], "or categories is needed"),
        (samples.delimited(), ["--gamma", "wide"], "--gamma: 'wide' is not a number"),
        (samples.delimited(), ["--nu", "0.3"], "--nu needs --model nu or nu-svr or one-class"),
        (samples.delimited(labels=[0, 0, 0, 1]), ["--model", "nu", "--nu", "0.9"], "ν is 0.5"),
        (samples.delimited(), ["--class-weight", "2=5"], "The classes are: 0, 1"),
        (samples.delimited(), ["--class-weight", "1=-5"], "weight of 0 or more"),
        (samples.delimited(), ["--model", "svr", "--class-weight", "balanced"], "needs classes"),
        (samples.delimited(), ["--cv", "5"], "from 2 to the 4 training rows"),
        (samples.delimited(), ["--test-fraction", "30"], "between 0 and 1"),
        (samples.delimited(), ["--test", "absent.csv"], "--test: Cannot read"),
        (samples.delimited(), ["--test", "a", "--test-fraction", "0.5"], "not allowed with"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(run, source, options, cause):
    status, out, err = run(source, *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
