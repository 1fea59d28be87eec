"""`svm-lab fit`, and the published results that it reproduces."""

import json

import numpy as np
import pytest
from pytest import approx
from sklearn.preprocessing import StandardScaler

from svm_core import KernelSVM, read_points
from svm_core.cli import fit, main
from tests.tables import samples
from tests.tables.samples import PUBLIC, needs_public_files


@pytest.fixture
def run(capsys, tmp_path):
    def run(source, *options):
        if isinstance(source, bytes):
            (tmp_path / "data").write_bytes(source)
            source = tmp_path / "data"
        return main(["fit", str(source), *map(str, options)]), *capsys.readouterr()

    return run


def strict_json(text):
    return json.loads(text, parse_constant=pytest.fail)


@needs_public_files
@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        (
            "heart_scale",
            f"--sigma {6.5**0.5}",
            {"dual": 100.8773, "n_support": 132, "n_bound": 107, "train_errors": 36},
        ),
        (
            "esl_mixture.txt",
            "--kernel linear -C 1e4",
            {"n_support": 124, "coef": [-0.18974, 1.20770], "intercept": -0.73142},
        ),
        ("esl_mixture.txt", f"--sigma {0.5**0.5}", {"train_errors": 32}),
        ("ex6data1.mat", "--kernel linear", {"train_errors": 1, "n_support": 12}),
        ("ex6data1.mat", "--kernel linear -C 100", {"train_errors": 0, "n_support": 3}),
        (
            "testSet.txt",
            "--kernel linear -C 0.6",
            {"n_support": 3, "coef": [0.8144, -0.2725], "intercept": -3.838},
        ),
        ("synth.tr", f"--sigma {0.125**0.5}", {"n_support": 96}),
    ],
)
def test_published_results(run, name, options, expected):
    status, out, _ = run(PUBLIC / name, *options.split(), "--json")
    result = strict_json(out)
    assert (status, result["converged"]) == (0, True)
    for key, value in expected.items():
        assert result[key] == approx(value, abs=5e-4 if value == -3.838 else 1e-4), key


@needs_public_files
def test_published_test_errors():
    model = KernelSVM(sigma=0.125**0.5).fit(*read_points(PUBLIC / "synth.tr"))
    X, y = read_points(PUBLIC / "synth.te")
    assert np.sum(model.predict(X) != y) == 96


def test_the_report_says_what_was_used_and_keeps_control_characters_out(run):
    data = "a\x1b[2J,b,note,kind\n0,0,x,p\n1,,x,p\n2,2,x,q\x07\n3,1,x,r\n".encode("utf-8-sig")
    status, out, _ = run(data, "--positive", "p", "--negative", "q\x07", "--kernel", "linear")
    assert status == 0
    report = " ".join(out.split())
    for fact in (r"Features a\x1b[2J, b", "Label kind", "Not used note", r"Negative q\x07"):
        assert fact in report
    assert "Skipped 1 row with missing values: 3." in report
    assert out.replace("\n", "").isprintable()


def test_standardize_is_suggested_and_matches_scikit_learn(run):
    assert "--standardize" in run(samples.delimited())[2]
    _, out, err = run(samples.delimited(), "--standardize", "--json")
    model = KernelSVM().fit(StandardScaler().fit_transform(samples.X), samples.Y)
    assert strict_json(out)["intercept"] == approx(model.intercept_)
    assert "--standardize" not in err


def test_an_unconverged_fit_is_reported_and_exits_0(run):
    xor = b"0,0,a\n1,1,a\n0,1,b\n1,0,b\n"
    status, out, err = run(xor, "--kernel", "linear", "-C", "inf", "--json")
    assert (status, strict_json(out)["converged"]) == (0, False)
    assert "Not separable" in err


def test_progress_goes_to_stderr(run, monkeypatch):
    monkeypatch.setattr(fit, "PROGRESS_SECONDS", 0)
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
    ],
)
def test_bad_input_is_one_line_and_exit_2(run, source, options, cause):
    status, out, err = run(source, *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
