import json
from pathlib import Path

import cvxopt
import numpy as np
import pytest
from sklearn.svm import SVC

from svm_core import KernelSVM
from svm_core.analysis import datasets
from svm_core.model.fit import Outcome
from svm_core.model.formulations import CSVC
from svm_core.model.kernels import RBF, Linear, Polynomial, Tanh
from svm_core.model.training import fit_steps
from tests.model.family import solve
from tests.oracle import gram, independent_gap, random_problem

CASES = json.loads(Path(__file__).with_name("cases.json").read_text())
CONVEX = [
    {"kernel": "linear"},
    {"kernel": "poly", "degree": 3, "scale": 0.5},
    {"kernel": "rbf", "sigma": 0.6},
]
each_kernel = pytest.mark.parametrize("kernel", CONVEX, ids=lambda kernel: kernel["kernel"])


def moons(count=150, seed=0):
    return datasets.generate("moons", count, 0.5, seed)


def assert_kkt(model, X, y, tolerance=1e-6):
    margins = y * (gram(model, X, X) @ (model.alpha_ * y) + model.intercept_)
    assert np.all(margins[model.alpha_ < model.C] >= 1 - tolerance)
    assert np.all(margins[model.alpha_ > 0] <= 1 + tolerance)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_worked_cases(case):
    X = np.array(case["positive"] + case["negative"], dtype=float)
    y = np.repeat([1, -1], [len(case["positive"]), len(case["negative"])])
    model = KernelSVM(**{**case["params"], "C": float(case["params"]["C"])}).fit(X, y)
    beta = model.alpha_ * y
    found = {
        "w": lambda: model.coef_,
        "b": lambda: model.intercept_,
        "alpha": lambda: model.alpha_,
        "dual": lambda: float(model.alpha_.sum() - beta @ gram(model, X, X) @ beta / 2),
    }
    assert model.converged_ and model.gap_ <= 1e-8
    for name, expected in case["expect"].items():
        if name == "f":
            places, values = np.array(expected)[:, :2], np.array(expected)[:, 2]
            assert model.decision_function(places) == pytest.approx(values, abs=1e-6)
        else:
            assert found[name]() == pytest.approx(expected, abs=1e-9)
    if "alpha" in case["expect"]:
        assert list(model.support_) == list(np.flatnonzero(case["expect"]["alpha"]))


@pytest.mark.parametrize("seed", range(150))
def test_random_problems_are_certified(seed):
    X, y, parameters = random_problem(seed)
    model = KernelSVM(**parameters).fit(X, y)
    assert model.converged_
    assert independent_gap(model, X, y) <= 1e-8
    assert_kkt(model, X, y, 1e-5)


@each_kernel
@pytest.mark.parametrize("C", [0.05, 30])
def test_agrees_with_cvxopt_and_svc(kernel, C):
    X, y = moons(80)
    model = KernelSVM(C=C, **kernel).fit(X, y)
    Q, eye, ones = np.outer(y, y) * gram(model, X, X).astype(float), np.eye(80), np.ones(80)
    parts = (Q, -ones, np.vstack([-eye, eye]), np.r_[0 * ones, C * ones], y[None], np.zeros(1))
    options = {"show_progress": False, "abstol": 1e-10, "reltol": 1e-10}
    optimum = cvxopt.solvers.qp(*map(cvxopt.matrix, parts), options=options)["primal objective"]
    ours = model.alpha_ @ Q @ model.alpha_ / 2 - model.alpha_.sum()
    assert ours == pytest.approx(optimum, rel=1e-8)
    gamma = 0.5 / model.sigma**2 if model.kernel == "rbf" else model.scale
    svc = SVC(kernel=model.kernel, C=C, gamma=gamma, coef0=1, tol=1e-9).fit(X, y)
    assert model.decision_function(X) == pytest.approx(svc.decision_function(X), abs=5e-3)


@each_kernel
@pytest.mark.parametrize("seed", range(3))
def test_warm_equals_cold_over_a_run_of_edits(kernel, seed):
    random = np.random.default_rng(seed)
    X, y = moons(400, seed)
    warm = KernelSVM(C=3, warm_start=True, **{"sigma": 1.0} | kernel).fit(X, y)
    warm_steps = cold_steps = 0
    for edit in random.permutation(np.arange(27) % 9):
        X, y, at = X.copy(), y.copy(), random.choice(warm.support_)
        if edit == 0:
            X, y = np.insert(X, at, random.normal(size=2), axis=0), np.insert(y, at, 1)
        elif edit == 1:
            X[at] += random.normal(size=2)
        elif edit == 2:
            X, y = np.delete(X, at, axis=0), np.delete(y, at)
        elif edit == 3:
            y[at] *= -1
        elif edit == 4:
            kept = random.random(len(y)) > 0.03
            X, y = np.vstack([X[kept], X[:2]]), np.r_[y[kept], -y[:2]]
        elif edit == 5:
            order = random.permutation(len(y))
            X, y = X[order], y[order]
        else:
            name = ["C", "sigma", "scale"][edit - 6]
            warm.set_params(**{name: getattr(warm, name) * random.uniform(0.7, 1.4)})
        cold = KernelSVM(**warm.get_params()).fit(X, y)
        warm.fit(X, y)
        assert independent_gap(warm, X, y) <= 1e-8
        assert warm.decision_function(X) == pytest.approx(cold.decision_function(X), abs=1e-5)
        warm_steps, cold_steps = warm_steps + warm.n_iter_, cold_steps + cold.n_iter_
    assert warm.kernel != "rbf" or warm_steps < cold_steps / 2


@each_kernel
def test_invariances_and_determinism(kernel):
    X, y = moons()
    model = KernelSVM(C=5, **kernel).fit(X, y)
    expected = pytest.approx(model.decision_function(X), abs=1e-6)
    order = np.random.default_rng(0).permutation(len(y))
    assert np.array_equal(KernelSVM(C=5, **kernel).fit(X, y).alpha_, model.alpha_)
    assert KernelSVM(C=5, **kernel).fit(X[order], y[order]).decision_function(X) == expected
    assert -KernelSVM(C=5, **kernel).fit(X, -y).decision_function(X) == expected
    if model.kernel != "poly":
        far = X + np.array([70_000, -300])
        assert KernelSVM(C=5, **kernel).fit(far, y).decision_function(far) == expected


@each_kernel
def test_many_features(kernel):
    X = np.random.default_rng(1).normal(size=(120, 90)) / 9
    y = np.sign(X[:, 0] + X[:, 1])
    model = KernelSVM(C=10, **kernel).fit(X, y)
    assert independent_gap(model, X, y) <= 1e-8


def test_a_tiny_row_cache_changes_nothing(monkeypatch):
    X, y = moons(600)
    expected = solve(X, y, RBF(0.3), 10).values
    monkeypatch.setattr("svm_core.solver.run.CACHE_ENTRIES", 1)
    assert solve(X, y, RBF(0.3), 10).values == pytest.approx(expected, abs=1e-6)


def with_intruder(t):
    X, y = datasets.generate("eight", 8, 0, 0)
    return np.vstack([X, [t, 0]]), np.append(y, -1)


@pytest.mark.parametrize("t", [0, 1.5, 2.9, 2.999])
def test_hard_margin_narrows_with_an_intruder(t):
    fit = solve(*with_intruder(t), Linear(), np.inf)
    assert fit.outcome is Outcome.SOLVED
    assert fit.margin == pytest.approx(min(1, (3 - t) / 2))


@pytest.mark.parametrize(
    ("points", "kernel", "outcome"),
    [
        (with_intruder(3), Linear(), Outcome.NOT_SEPARABLE),
        (with_intruder(4.5), Linear(), Outcome.NOT_SEPARABLE),
        (with_intruder(4.5), Polynomial(2), Outcome.SOLVED),
        (moons(2000), Polynomial(3), Outcome.NOT_SEPARABLE),
        ((np.zeros((2, 2)), np.array([1.0, -1.0])), RBF(), Outcome.NOT_SEPARABLE),
        ((np.zeros((2, 2)), np.array([1.0, -1.0])), Linear(), Outcome.NOT_SEPARABLE),
        # Distinct points are always separable by RBF, so "not separable" would be false.
        (moons(500), RBF(5.0), Outcome.THIN_MARGIN),
        (moons(100), RBF(0.2), Outcome.SOLVED),
    ],
)
def test_hard_margin_says_what_is_so(points, kernel, outcome):
    assert solve(*points, kernel, np.inf).outcome is outcome


def test_separable_classes_in_odd_units_are_not_called_inseparable():
    X, y = with_intruder(2)
    assert solve(X * [1e-4, 1e5], y, Linear(), np.inf).outcome is not Outcome.NOT_SEPARABLE


def test_a_spent_budget_gives_the_best_fit_so_far_and_says_so():
    X, y = datasets.generate("overlap", 6000, 0.8, 0)
    *progress, last = fit_steps(CSVC(1000), RBF(0.3), X, y, budget=60_000_000)
    primals = [fit.primal for fit in progress]
    assert progress and all(fit.outcome is Outcome.RUNNING for fit in progress)
    assert primals == sorted(primals, reverse=True)
    assert last.outcome is Outcome.BUDGET and not last.converged and "budget" in last.message
    assert 1e-8 < last.gap < np.inf


@pytest.mark.parametrize("size", [1, 1e40])
@pytest.mark.parametrize("degree", [3, 10])
def test_a_polynomial_on_ages_and_salaries_blames_scaling(degree, size):
    random = np.random.default_rng(0)
    X = size * np.column_stack([random.uniform(18, 60, 400), random.uniform(15e3, 150e3, 400)])
    y = np.sign(X[:, 0] / size - 40 + random.normal(0, 8, 400))
    fit = solve(X, y, Polynomial(degree), 1.0)
    assert fit.outcome is Outcome.SCALING and "scaling" in fit.message
    assert np.isfinite(fit.decision(X)).all() and not np.isnan(fit.gap)


@pytest.mark.parametrize("kernel", [Tanh(1.0, -1.0), Tanh(3.0, 1.0), Polynomial(2, 1.0, -1.0)])
def test_an_indefinite_kernel_is_only_stationary(kernel):
    X, y = moons()
    fit = solve(X, y, kernel, 10)
    assert fit.outcome is Outcome.STATIONARY and "not convex" in fit.message
    margins = y * (kernel.gram(X, X) @ (fit.alpha * y) + fit.intercept)
    assert margins[fit.alpha < 10].min() > 1 - 1e-6
    assert margins[fit.alpha > 0].max() < 1 + 1e-6
