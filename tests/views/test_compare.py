import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from svm_core.analysis.rivals import RIVALS, ascent
from svm_core.render.blocks import Select, Table
from svm_core.render.view import Studied
from svm_core.scene.presets import preset_scene
from tests.views.opened import Open, edited, first, words


def curve_of(drawing):
    curve = np.column_stack([drawing.overlay[0].data[axis] for axis in "xy"])
    return curve[np.isfinite(curve).all(axis=1)]


def test_no_rival_costs_nothing():
    opened = Open("compare", "moons")
    assert opened.view.study_key(*opened.given) is None
    assert not opened.view.lingers(opened.given[1])
    assert not opened.draw().overlay


@pytest.mark.parametrize("rival", RIVALS)
def test_a_rival_bends_with_the_kernel_without_waiting_for_its_study(rival):
    opened = Open("compare", "rings", {"rival": rival, "rank": 30}, kernel="rbf", C=1.0)
    live = opened.draw(Studied())
    assert live.numbers == pytest.approx(opened.draw().numbers)
    assert live.numbers["rival_errors"] <= 2
    assert len(curve_of(live)) > 10


def test_a_rival_uses_the_lifted_features():
    scene = preset_scene({"name": "rings", "n": 500})
    opened = Open("compare", scene, {"rival": "logistic"}, kernel="linear", map="x, x1^2, x2^2")
    X, y = opened.snapshot.X, opened.snapshot.y
    lifted = np.hstack([X, X**2])
    theirs = LogisticRegression(C=scene.settings.C, tol=1e-10).fit(lifted, y).predict(lifted)
    assert opened.draw().numbers["rival_errors"] == (theirs != y).sum() < 10


@pytest.mark.parametrize("scaler", [{}, {"standardize": True}, {"min_max": True}])
def test_the_dashed_line_is_where_the_numbers_say(scaler):
    scene = edited({"name": "eight"}, {"op": "add", "points": [[80, 0, 1]]})
    drawing = Open("compare", scene, {"rival": "least_squares"}, hard=True, **scaler).draw()
    assert drawing.numbers["rival_crossing"] == pytest.approx(3.969, abs=1e-3)
    assert curve_of(drawing)[:, 0].min() == pytest.approx(3.969, abs=1e-3)


def test_a_regression_has_kernel_ridge_with_its_curve_and_test_scores():
    scene = edited({"name": "wave"}, {"op": "split", "fraction": 0.3})
    opened = Open("compare", scene, {"rival": "least_squares"})
    drawing, train = opened.draw(), opened.snapshot.training.train
    assert [name for name, _ in first(Select, drawing).choices] == ["none", "least_squares"]
    assert "Test RMSE" in [row[0] for row in first(Table, drawing).rows]
    drawn = np.interp(train.X[:, 0], *curve_of(drawing).T)
    rmse = np.sqrt(np.mean((drawn - train.target) ** 2))
    assert rmse == pytest.approx(drawing.numbers["rival_rmse"], rel=0.01)


def test_with_many_classes_and_features_it_rivals_the_chosen_pair():
    scene = edited({"name": "iris"}, {"op": "project", "features": [0, 1, 2, 3]})
    drawing = Open("compare", scene, {"rival": "nystrom"}, kernel="rbf").draw()
    assert drawing.numbers["rival_errors"] == 0
    assert set(scene.data.labels[drawing.overlay[1].points]) == {0, 1}


def test_a_rival_says_when_it_has_not_converged_or_does_not_apply(monkeypatch):
    def said(scene, rival, **settings):
        return words(Open("compare", scene, {"rival": rival}, **settings).draw())

    monkeypatch.setattr(ascent, "SLICES", 2)
    assert "Not converged" in said("overlap", "penalised_bias", C=1e6)
    assert "did not separate" in said("xor", "perceptron", kernel="linear")
    assert "only the RBF" in said("eight", "fourier")
    assert "positive semi-definite" in said("rings", "logistic", kernel="tanh")
    assert "1,500 points" in said(preset_scene({"name": "moons", "n": 1600}), "logistic")
