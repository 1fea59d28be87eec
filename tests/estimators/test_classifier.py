import pickle
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_digits
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from svm_core import KernelSVM, NuSVM
from svm_core.analysis import datasets
from svm_core.model.scaling import Scaling

X, y = datasets.generate("moons", 80, 0.2, 0)


def test_in_a_pipeline_under_grid_search_and_pickled():
    grid = {"kernelsvm__kernel": ["linear", "rbf"], "kernelsvm__C": [1, 10]}
    search = GridSearchCV(make_pipeline(StandardScaler(), KernelSVM()), grid).fit(X, y)
    assert search.best_params_["kernelsvm__kernel"] == "rbf"
    assert pickle.loads(pickle.dumps(search)).score(X, y) == search.score(X, y) > 0.97


@pytest.mark.parametrize("classes", [("no", "yes"), (False, True), (3, 7), (0.5, 1.5)])
def test_gives_back_the_callers_labels(classes):
    labels = pd.Series(np.where(y > 0, classes[1], classes[0]))
    model = KernelSVM(C=100).fit(pd.DataFrame(X), labels)
    assert list(model.classes_) == list(classes)
    assert list(model.predict(X)) == list(labels)


@pytest.mark.parametrize(
    ("points", "labels", "parameters", "cause"),
    [
        (np.where(X > 2, np.nan, X), y, {}, "NaN"),
        (X, np.where(y > 0, np.nan, y), {}, "NaN"),
        (X, np.where(y > 0, None, "a"), {}, "missing"),
        (X, ["a", "b"] * 39 + ["a", np.nan], {}, "missing"),
        (X, np.r_[y[1:], -np.inf], {}, "infinity"),
        (1e80 * X, y, {"gamma": "scale"}, "gamma"),
        (X, y[1:], {}, "lengths"),
        (X, np.ones(80), {}, "one class"),
        (X, X[:, 0], {}, "continuous"),
        (np.r_[X, X], np.arange(160) % 101, {}, "101 classes; the limit is 100"),
        (X, y, {"gamma": 0}, "gamma"),
        (X, y, {"gamma": "wide"}, "gamma"),
        (X, y, {"multi_class": "all"}, "multi_class"),
        (X, y, {"class_weight": "heavy"}, "class_weight"),
        (X, y, {"class_weight": {"1": 2}}, "'1', which is not a class"),
        (X, y, {"class_weight": {1: -2}}, "0 or more"),
        (X, y, {"class_weight": {1: 0}}, "only one class"),
        (X[:, 0], y, {}, "Reshape"),
        (X, y, {"C": 0}, "C must"),
        (X, y, {"C": np.nan}, "C must"),
        (X, y, {"C": "1"}, "C must"),
        (X, y, {"C": [1]}, "C must"),
        (X, y, {"C": True}, "C must"),
        (X, y, {"sigma": -1}, "sigma"),
        (X, y, {"degree": 2.5}, "degree"),
        (X, y, {"coef0": np.inf}, "coef0"),
        (X, y, {"kernel": "cubic"}, "no kernel 'cubic'"),
        (X, y, {"kernel": 3}, "kernel must be"),
        (X, y, {"C": None}, "C must"),
        (X, y, {"map": "x1, x2"}, "linear kernel"),
        (X, y, {"kernel": "precomputed"}, "square"),
        (X, y, {"kernel": lambda X, Z: X}, "each pair of rows"),
        (pd.DataFrame({"age": X[:, 0], "town": "Ely"}), y, {}, "'Ely'.*column 'town'"),
        (pd.DataFrame({"age": X[:, 0], "day": pd.Timestamp(0)}), y, {}, "column 'day'"),
        (sparse.eye_array(80, 10**9), y, {}, "640.0 GB"),
        (X, y, {"tol": 0}, "tol"),
    ],
)
def test_bad_input_names_its_cause(points, labels, parameters, cause):
    with pytest.raises(ValueError, match=cause):
        KernelSVM(**parameters).fit(points, labels)


def test_with_no_bandwidth_it_follows_the_data_as_svc_does():
    images, digits = load_digits(return_X_y=True)
    ours, theirs = (kind().fit(images[:400], digits[:400]) for kind in (KernelSVM, SVC))
    assert list(ours.predict(images[400:700])) == list(theirs.predict(images[400:700]))
    assert ours.score(images[400:700], digits[400:700]) > 0.8


def test_takes_the_sparse_output_of_an_encoder():
    words = np.round(X).astype(str)
    ours, theirs = (
        make_pipeline(OneHotEncoder(), svm).fit(words, y) for svm in (KernelSVM(), SVC(tol=1e-9))
    )
    assert ours.decision_function(words) == pytest.approx(theirs.decision_function(words), abs=1e-4)


@pytest.mark.parametrize("multi_class", ["ovo", "ovr"])
@pytest.mark.parametrize("sizes", [(7, 73), (10, 70), (30, 9, 41), (20, 50, 10), (1, 2, 3, 74)])
def test_the_nu_that_a_refusal_names_is_accepted(sizes, multi_class):
    labels = np.random.default_rng(0).permutation(np.repeat([*"abcd"][: len(sizes)], sizes))
    for weights in (None, np.linspace(0.1, 3, 80)):
        with pytest.raises(ValueError, match="largest feasible") as refusal:
            NuSVM(0.9, multi_class=multi_class).fit(X, labels, weights)
        named = float(re.search(r"feasible ν is ([\d.]+),", str(refusal.value))[1])
        assert NuSVM(named, gamma=50, multi_class=multi_class).fit(X, labels, weights).converged_


def test_a_refusal_of_nu_names_the_pair():
    with pytest.raises(ValueError, match="class 'c' against class 'b'"):
        NuSVM(0.9).fit(X, np.repeat([*"abc"], (30, 9, 41)))


def test_an_unconverged_fit_warns():
    with pytest.warns(ConvergenceWarning, match="Not separable"):
        model = KernelSVM("linear", C=np.inf).fit(X, y)
    assert not model.converged_


def test_changing_the_callers_array_between_warm_fits_is_safe():
    points, model = X.copy(), KernelSVM(warm_start=True)
    model.fit(points, y)
    points[model.support_[0]] += 1
    cold = KernelSVM().fit(points, y).decision_function(X)
    assert model.fit(points, y).decision_function(X) == pytest.approx(cold, abs=1e-6)


def test_scaling_matches_standard_scaler_with_a_constant_column():
    table = np.column_stack([X * [1, 1e5], np.full(80, 0.1)])
    assert Scaling.of(table).apply(table) == pytest.approx(StandardScaler().fit_transform(table))


def test_runs_without_scikit_learn_or_scipy_and_loads_no_panel():
    code = """
import sys
sys.modules.update(scipy=None, sklearn=None)
from svm_core import KernelSVM
from svm_core import read_points
X, y = read_points(b"0,0,a\\n0,1,a\\n2,0,b\\n2,1,b\\n")
print(KernelSVM("linear").fit(X, y).coef_.round(6) + 0, {"panel", "bokeh"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[1. 0.] set()\n"
