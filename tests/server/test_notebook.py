"""`Lab`: what goes on to the canvas, and what comes back."""

import sys

import numpy as np
import pandas as pd
import pytest

from svm_core import KernelSVM, KernelSVR, Lab, NuSVM, OneClassSVM
from svm_core.scene.snapshot import solved

X = np.random.default_rng(0).normal(size=(48, 5))
NAMES = np.array(list("abcdefgh"))[np.arange(48) % 8]
SIGNS = np.where(X[:, 0] + X[:, 1] ** 2 > 1, "yes", "no")


def edit(lab, *requests):
    lab._component._seat.session.engine.respond(requests, 1)


def test_it_hands_back_the_points_on_its_canvas():
    lab = Lab(pd.DataFrame(X[:, :2], columns=["a", "b"]), SIGNS)
    edit(lab, {"op": "add", "points": [[9, 9, -1]]}, {"op": "set", "values": {"kernel": "rbf"}})
    assert (list(lab.X[-1]), lab.y[-1], lab.y[0]) == ([9, 9], "no", SIGNS[0])
    assert lab.model.kernel == "rbf" and list(lab.model.predict([[9, 9]])) == ["no"]
    edit(lab, {"op": "hold-out", "index": 48, "test": True})
    assert np.array_equal(lab.X, X[:, :2]) and np.array_equal(lab.y, SIGNS)


@pytest.mark.parametrize(
    ("estimator", "points", "y"),
    [
        (KernelSVM(C=3, gamma="scale", class_weight={"yes": 4}), X, SIGNS),
        (KernelSVM("poly", gamma=0.2, multi_class="ovr", class_weight="balanced"), X, NAMES),
        (KernelSVM(C=np.inf, sigma=0.7, tol=1e-9), X[:, :2], SIGNS),
        (KernelSVM(), X[:, :1], SIGNS),
        (NuSVM(0.3), X, NAMES),
        (KernelSVR(2.0, 0.3), X, X[:, 0] ** 2),
        (KernelSVR(), X[:, :1], X[:, 1]),
        (OneClassSVM(0.2), X, None),
    ],
)
def test_the_canvas_and_the_model_are_the_estimator_whose_parameters_it_got(estimator, points, y):
    lab, wanted = Lab(points, y, **estimator.get_params()), estimator.fit(points, y)
    assert type(lab.model) is type(estimator) and np.array_equal(lab.X, points)
    assert lab.model.alpha_ == pytest.approx(wanted.alpha_, abs=1e-4)
    intercepts = [machine.fit.intercept for machine in solved(lab._scene).predictor.machines]
    assert intercepts == pytest.approx(np.ravel(wanted.intercept_), abs=1e-4)


@pytest.mark.parametrize(("y", "label"), [(SIGNS, "Blue"), (np.arange(48) % 2 * 5, 6)])
def test_a_class_added_on_the_canvas_gets_a_label_of_the_callers_kind(y, label):
    lab = Lab(X, y, kernel="rbf")
    edit(lab, {"op": "classes", "count": 3}, {"op": "add", "points": [[9, 9, 2]]})
    assert lab.y[-1] == label == lab.model.predict(lab.X[-1:])[0]


@pytest.mark.parametrize(
    ("arguments", "keywords", "message"),
    [
        ((X, np.arange(48) % 9), {}, "at most 8 classes"),
        ((X,), {}, "y is None"),
        ((None, SIGNS), {}, "needs an X"),
        ((), {"c": 1}, "no parameter 'c'"),
        ((), {"nu": 0.5, "C": 1}, "NuSVM has no parameter 'C'"),
        ((), {"C": -1}, "C must be"),
    ],
)
def test_bad_input_is_named(arguments, keywords, message):
    with pytest.raises(ValueError, match=message):
        Lab(*arguments, **keywords)


def test_in_vs_code_it_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setenv("VSCODE_PID", "1")
    monkeypatch.setitem(sys.modules, "jupyter_bokeh", None)
    Lab()._ipython_display_()
    assert "%pip install jupyter-bokeh" in capsys.readouterr().err
