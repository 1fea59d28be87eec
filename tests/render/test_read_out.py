"""The read-out is true, and a useless fit does not pass for a good one."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import svm
from sklearn.metrics import r2_score, root_mean_squared_error

from svm_core.analysis import datasets
from svm_core.scene.projection import Projection
from tests.opening import from_link
from tests.render.drawn import changed, scene_of, sections_of

SURROUNDED = [(1, 1), (-1, -1), (1, -1), (-1, 1), (0.1, 0.2)], [1, 1, 1, 1, 0]
MOONS = datasets.generate("moons", 100, 0.5, 0)
MARGIN, NU_BOUNDS = "Margin (half-width)", "α at cap ≤ ν ≤ support vectors"
HELD_OUT = np.arange(100) % 4 == 0


def status_of(scene):
    status = sections_of(scene)[1]["status"]
    return status | dict(status["facts"] + status["details"])


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        (scene_of(*SURROUNDED), ["w = 0", "“Green”, is predicted everywhere", "RBF"]),
        (scene_of(*SURROUNDED, C=1e6), ["w = 0"]),
        (scene_of(*SURROUNDED, kernel="rbf", C=0.01), ["one class, “Green”", "Raise C", "balance"]),
        (scene_of(*SURROUNDED, kernel="rbf", sigma=2000), ["one class", "Lower σ"]),
        (scene_of(*MOONS, kernel="rbf", sigma=0.03), ["every point is a support", "Raise σ"]),
        (from_link("preset=spiral&sigma=0.05"), ["nearly every point", "Raise σ"]),
        (scene_of(*MOONS, C=1e-4), ["every point is a support", "Raise C"]),
        (
            from_link("preset=rings&kernel=linear&C=10"),
            ["nearly every point", "not sparse. Use the RBF kernel."],
        ),
        (scene_of(*MOONS, model="svr", epsilon=5), ["w = 0", "holds every point", "Lower ε"]),
        (scene_of([(0, 0), (0, 0)], [0, 1], kernel="rbf"), ["w = 0", "rounding"]),
    ],
)
def test_an_optimal_but_useless_fit_says_so(scene, words):
    status = status_of(scene)
    assert (status["state"], status["tone"]) == ("solved", "caution")
    assert all(word in status["message"] for word in words), status["message"]
    if "w = 0" in words:
        assert status.get(MARGIN, "none") == "none"


def test_a_good_fit_has_few_figures_and_the_rest_one_step_away():
    status = status_of(scene_of(*datasets.generate("eight", 8, 0, 0)))
    assert status["tone"] == "solved"
    assert dict(status["facts"]) == {
        "Points": "8", "Support vectors": "3", MARGIN: "1", "Training errors": "0",
    }  # fmt: skip
    assert list(dict(status["details"])) == ["Solve time", "Duality gap", "Steps"]
    status = status_of(scene_of(*MOONS, kernel="tanh"))
    assert status["tone"] == "caution" and status[MARGIN] == "–" and "Duality gap" not in status


def test_advice_names_only_controls_that_are_there():
    scene = scene_of(*SURROUNDED, kernel="rbf", C=0.01)
    message = status_of(scene.with_options({"page.controls": "sigma"}))["message"]
    assert "one class" in message and "Raise C" not in message and "alance" not in message
    hard = scene_of(*SURROUNDED, hard=True)
    assert "finite C" in status_of(hard)["message"]
    assert "finite C" not in status_of(hard.with_options({"page.controls": "kernel"}))["message"]
    huge = scene_of(1e40 * MOONS[0], MOONS[1], kernel="poly")
    assert "tandardise" in status_of(huge)["message"]
    assert "tandardise" not in status_of(changed(huge, standardize=True, scale=1e90))["message"]


def test_errors_are_the_full_fits_on_training_and_test_points():
    rng = np.random.default_rng(0)
    labels = np.arange(100) % 3
    X = rng.normal(size=(100, 5)) + np.eye(5)[labels + 2]
    scene = scene_of(X, labels, test=HELD_OUT)
    wrong = (
        svm.SVC(kernel="linear", tol=1e-9).fit(X[~HELD_OUT], labels[~HELD_OUT]).predict(X) != labels
    )
    _, sections = sections_of(scene)
    status = sections["status"]
    counts = [status[name] for name in ("points", "classes", "features", "test_points")]
    assert counts == [75, 3, 5, 25]
    assert (status["errors"], status["test_errors"]) == (
        wrong[~HELD_OUT].sum(),
        wrong[HELD_OUT].sum(),
    )
    assert ((sections["flags"] & 4 > 0) == wrong).all()
    assert np.count_nonzero(sections["flags"] & 3) == status["support"]
    assert "slice" in status["label"] and f"x₃ = {X[~HELD_OUT, 2].mean():.3g}" in status["label"]
    machine = status_of(replace(scene, projection=Projection(features=(0, 1), machine=1)))
    assert machine["label"] == "Margins and rings: Blue against Pink." and MARGIN in machine


def test_each_model_has_its_own_figures():
    X, y = MOONS
    status = status_of(scene_of(X, y, model="nu", nu=0.4, kernel="rbf"))
    bound, nu, support = (float(n.strip("%")) for n in status[NU_BOUNDS].split(" ≤ "))
    assert 30 < bound <= nu == 40 <= support == status["support"]
    same = status_of(scene_of(X, y, kernel="rbf", C=float(status["Equivalent C"])))
    assert float(same[MARGIN]) == pytest.approx(float(status[MARGIN]), rel=0.01)

    status = status_of(from_link("preset=three&model=nu&nu=0.4"))
    shares = status[f"{NU_BOUNDS}, per classifier"]
    bound, nu, support = (float(n.strip("%")) for n in shares.split(" ≤ "))
    assert 30 < bound <= nu <= support < 50 and "Equivalent C" not in status

    status = status_of(scene_of(X, y, test=HELD_OUT, model="svr", kernel="rbf"))
    model = svm.SVR(gamma=0.5, tol=1e-9).fit(X[~HELD_OUT, :1], X[~HELD_OUT, 1])
    scored = X[HELD_OUT, 1], model.predict(X[HELD_OUT, :1])
    assert float(status["Test RMSE"]) == pytest.approx(root_mean_squared_error(*scored), rel=0.01)
    assert float(status["Test R²"].replace("−", "-")) == pytest.approx(r2_score(*scored), rel=0.01)

    status = status_of(scene_of(X, y, model="one-class", nu=0.2, kernel="rbf"))
    assert 10 < status["errors"] == int(status["Training outliers"]) <= 20


@pytest.mark.parametrize(
    ("link", "equation"),
    [
        ("preset=eight", "f(x) = x₁ − 2"),
        ("preset=eight&standardize&C=inf", "f(x) = x₁ − 2"),
        ("points=0,0,1;2,2,-1&C=inf", "f(x) = −0.5 x₁ − 0.5 x₂ + 1"),
        ("preset=eight&kernel=rbf", ""),
    ],
)
def test_a_linear_fit_shows_its_equation_in_the_axes_units(link, equation):
    assert status_of(from_link(link))["equation"] == equation


def test_a_ringed_point_shows_the_alpha_that_earned_its_ring():
    snapshot, sections = sections_of(from_link("preset=three"))
    values = sections["values"]
    assert ((values["alpha"] > 0) == (sections["flags"] & 3 > 0)).all()
    for row, owner in enumerate(values["owner"]):
        machine = snapshot.predictor.machines[owner]
        (at,) = np.flatnonzero(machine.rows == row)
        expected = machine.fit.alpha[at], machine.fit.values[at]
        assert (values["alpha"][row], values["f"][row]) == pytest.approx(expected, abs=1e-5)


def test_advice_on_a_table_names_the_cure_that_works():
    rng = np.random.default_rng(0)
    labels = (np.arange(90) % 3 > 0).astype(int)
    X = rng.normal(size=(90, 4)) * [1, 1, 1000, 1] + np.outer(labels, [0, 0, 0, 6])
    on_two = scene_of(X, labels, projection=Projection(features=(0, 1)), C=0.01)
    assert "Fit on all features" in status_of(on_two)["message"]
    unscaled = scene_of(X, labels, kernel="rbf")
    assert "Standardise" in status_of(unscaled)["message"]
    assert status_of(changed(unscaled, standardize=True))["tone"] == "solved"
