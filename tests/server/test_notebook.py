"""`Lab`: what goes on to the canvas, and what comes back."""

import asyncio
import json
import pickle
import sys

import numpy as np
import pandas as pd
import pytest

from svm_core import KernelSVM, KernelSVR, Lab, NuSVM, NuSVR, OneClassSVM
from tests.frames import chunk

X = np.random.default_rng(0).normal(size=(50, 5))
NAMES = np.array(list("abcdefghij"))[np.arange(50) % 10]
SIGNS = np.where(X[:, 0] + X[:, 1] ** 2 > 1, "yes", "no")


def edit(lab, *requests):
    """As its page does. Returns the canvas's own snapshot."""

    async def visit():
        lab._handle_msg("hello")
        session, followed = lab._seat.session, asyncio.Event()
        follow = session.on_frame
        session.on_frame = lambda: (follow(), session.engine.delay is None and followed.set())
        lab._handle_msg(json.dumps([1, requests]))
        await asyncio.wait_for(followed.wait(), 60)
        lab.leave()
        return session.engine.editor.snapshot()

    snapshot = asyncio.run(visit())
    lab._loop = None
    return snapshot


def setting(**values):
    return {"op": "set", "values": values}


def test_it_hands_back_the_points_on_its_canvas():
    lab, fits = Lab(pd.DataFrame(X[:, :2], columns=["a", "b"]), SIGNS), []
    lab.param.watch(lambda event: fits.append(event.new), "model")
    edit(lab, {"op": "add", "points": [[9, 9, -1]]}, setting(kernel="rbf"))
    assert (list(lab.X[-1]), lab.y[-1], lab.y[0]) == ([9, 9], "no", SIGNS[0])
    assert lab.model.kernel == "rbf" and list(lab.model.predict([[9, 9]])) == ["no"]
    edit(lab, {"op": "view", "view": "points"})
    assert fits == [lab.model]
    edit(lab, {"op": "hold-out", "index": 50, "test": True})
    assert np.array_equal(lab.X, X[:, :2]) and np.array_equal(lab.y, SIGNS)
    edit(lab, {"op": "clear"})
    assert (len(lab.X), lab.model) == (0, None)


@pytest.mark.parametrize(
    ("estimator", "points", "y"),
    [
        (KernelSVM(C=3, gamma="scale", class_weight={"yes": 4}), X, SIGNS),
        (KernelSVM("poly", gamma=0.2, multi_class="ovr", class_weight="balanced"), X, NAMES),
        (KernelSVM(C=np.inf, sigma=0.7, tol=1e-9), X[:, :2], SIGNS),
        (KernelSVM("exp(-dist1/sigma)"), 3 * X, SIGNS),
        (KernelSVM("linear", map="x1, x2^2"), X[:, :2], SIGNS),
        (KernelSVM(), 7 * X[:, :1], SIGNS),
        (NuSVM(0.3), X, NAMES),
        (KernelSVR(2.0, 0.3), X, X[:, 0] ** 2),
        (KernelSVR(), X[:, :1], X[:, 1]),
        (NuSVR(), X, X[:, 0] ** 2),
        (OneClassSVM(0.2), X, None),
    ],
)
def test_the_model_is_the_estimator_whose_parameters_it_got(estimator, points, y):
    lab, wanted = Lab(points, y, **estimator.get_params()), estimator.fit(points, y)
    assert type(lab.model) is type(estimator) and np.array_equal(lab.X, points)
    assert lab.model.alpha_ == pytest.approx(wanted.alpha_, abs=1e-4)
    assert lab.model.intercept_ == pytest.approx(wanted.intercept_, abs=1e-4)


TABLE = "size,kind,age,class\n" + "".join(
    f"{100 * a:.1f},{'uvw'[n % 3]},{'' if n == 4 else round(b, 2)},{label}\n"
    for n, (a, b, label) in enumerate(zip(X[:, 0], X[:, 1], SIGNS, strict=True))
)
SWAP = {"op": "project", "across": 1, "up": 0}
OPEN = [chunk(TABLE.encode()), {"op": "file", "name": "table.csv"}]


@pytest.mark.parametrize(
    "requests",
    [
        [setting(kernel="rbf", standardize=True)],
        [setting(map="x1, x2^2", min_max=True)],
        [SWAP, setting(map="x₁², x2", standardize=True)],
        [SWAP, setting(kernel="x1*z1 + rbf")],
        OPEN,
        [*OPEN, setting(fill_gaps=True, kernel="rbf")],
    ],
    ids=["standardised", "lifted", "swapped map", "swapped kernel", "categories", "gaps"],
)
def test_the_model_predicts_on_X_what_the_canvas_shows(requests):
    points = X[:, :2] * [100, 1] + [500, 0]
    lab = Lab(points, SIGNS)
    canvas = edit(lab, *requests)
    shown = canvas.values[canvas.training.train.indices]
    for model in (lab.model, pickle.loads(pickle.dumps(lab.model))):
        assert model.decision_function(lab.X) == pytest.approx(shown, abs=1e-3)
    assert set(lab.y) == {"yes", "no"} and np.mean(lab.model.predict(lab.X) == lab.y) > 0.7
    assert lab.X.shape[1] == 5 if OPEN[0] in requests else np.array_equal(lab.X, points)


def test_setting_X_and_y_fits_them_with_the_canvass_settings():
    lab = Lab(C=4)
    edit(lab, setting(kernel="rbf", sigma=2))
    lab.X = X
    assert len(lab.model.alpha_) == 8  # it waits for a y of that length
    lab.y = SIGNS
    wanted = KernelSVM(C=4, sigma=2).fit(X, SIGNS).alpha_
    assert lab.model.alpha_ == pytest.approx(wanted, abs=1e-4)
    with pytest.raises(ValueError, match="NaN"):
        lab.X = np.full_like(X, np.nan)
    assert np.array_equal(lab.X, X)
    lab.X[0] = 99  # which must not reach the canvas behind its back
    assert np.array_equal(edit(lab, {"op": "start"}).scene.data.X, X)
    lab.param.update(X=X[:0], y=SIGNS[:0])
    assert lab.model is None and lab.X.shape == X[:0].shape


@pytest.mark.parametrize(("y", "label"), [(SIGNS, "Blue"), (np.arange(50) % 2 * 5, 6)])
def test_a_class_added_on_the_canvas_gets_a_label_of_the_callers_kind(y, label):
    lab = Lab(X, y, kernel="rbf")
    edit(lab, {"op": "classes", "count": 3}, {"op": "add", "points": [[9, 9, 2]]})
    assert lab.y[-1] == label == lab.model.predict(lab.X[-1:])[0]


@pytest.mark.parametrize(
    ("arguments", "keywords", "message"),
    [
        ((X, np.arange(50) % 11), {}, "at most 10 classes"),
        ((X,), {}, "y is None"),
        ((None, SIGNS), {}, "needs an X"),
        ((), {"c": 1}, "no parameter 'c'"),
        ((), {"epsilon": 0.5, "multi_class": "ovr"}, "KernelSVR has no parameter 'multi_class'"),
        ((), {"C": -1}, "C must be"),
        ((), {"kernel": np.dot}, "name or its formula"),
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
