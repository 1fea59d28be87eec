"""Each model against its textbook dual in cvxopt, scikit-learn, and its own primal."""

from pathlib import Path

import cvxopt
import numpy as np
import pytest
from sklearn import svm

from svm_core.analysis import datasets
from svm_core.errors import InputError
from svm_core.model import training
from svm_core.model.fit import BOUND, Outcome
from svm_core.model.formulations import CSVC, SVR, NuSVC, OneClass
from svm_core.model.kernels import RBF, Linear, Polynomial, Tanh
from tests.model.family import MODELS, fitted, independent_gap, random_task, target_for

DATA = Path(__file__).parents[3] / "shared" / "data"
each_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)


def weighted_moons(model, count, seed=0):
    X, y = datasets.generate("moons", count, 0.6, seed)
    weights = np.random.default_rng(seed).choice([0.5, 1.0, 3.0], count)
    return X + 2, target_for(model, X, y), weights


def qp_optimum(model, K, y, weights):
    """The least of ½ a'Qa + p'a over 0 <= a <= caps with A a = b, as LIBSVM's paper states each."""
    ones, total = np.ones(len(y)), getattr(model, "nu", 0) * weights.sum()
    Q, caps = np.outer(y, y) * K, getattr(model, "C", 1) * weights
    if model.name == "svr":
        Q, caps = np.block([[K, -K], [-K, K]]), np.tile(caps, 2)
        p, A, b = model.epsilon + np.r_[-y, y], [np.r_[ones, -ones]], [0]
    else:
        p = -ones if model.name == "svc" else 0 * ones
        A, b = {"svc": ([y], [0]), "nu": ([y, ones], [0, total])}.get(model.name, ([ones], [total]))
    eye = np.eye(len(p))
    parts = (Q, p, np.vstack([-eye, eye]), np.r_[0 * caps, caps], np.array(A), np.array(b, float))
    options = {"show_progress": False, "abstol": 1e-11, "reltol": 1e-10}
    return cvxopt.solvers.qp(*map(cvxopt.matrix, parts), options=options)["primal objective"]


@each_model
@pytest.mark.parametrize("kernel", [Linear(), Polynomial(2, 0.3), RBF(0.7)], ids=str)
@pytest.mark.parametrize("seed", range(2))
def test_agrees_with_cvxopt_and_scikit_learn(model, kernel, seed):
    X, y, weights = weighted_moons(model, 60, seed)
    fit = fitted(model, kernel, X, y, sample_weight=weights)
    dual = -fit.norm_squared / 2 / fit.C**2 if model.name == "nu" else fit.dual
    assert -dual == pytest.approx(qp_optimum(model, kernel.gram(X, X), y, weights), rel=1e-7)
    peer = {"svc": svm.SVC, "nu": svm.NuSVC, "svr": svm.SVR, "one-class": svm.OneClassSVM}
    theirs = peer[model.name](kernel=kernel.gram, tol=1e-7, **vars(model))
    theirs.fit(X, y, sample_weight=weights)
    f = getattr(theirs, "decision_function", theirs.predict)(X)
    assert fit.decision(X) == pytest.approx(f, abs=2e-3 * np.abs(f).max())
    assert fit.values == pytest.approx(fit.decision(X), abs=1e-9)


@pytest.mark.parametrize("seed", range(120))
def test_random_tasks_are_certified(seed):
    model, kernel, X, y, weights = random_task(seed)
    fit = fitted(model, kernel, X, y, sample_weight=weights)
    if fit.outcome is Outcome.NO_MARGIN:
        K = kernel.gram(X, X)
        kept = weights > 0
        optimum = qp_optimum(model, K[kept][:, kept], y[kept], weights[kept])
        assert optimum < 1e-9 * K.max() * weights.sum() ** 2
        return
    assert fit.outcome is Outcome.SOLVED and independent_gap(fit) <= 1e-8
    if hasattr(model, "nu"):
        share = weights / weights.sum()
        assert share[fit.status == BOUND].sum() - 1e-9 <= model.nu
        assert model.nu <= share[fit.support].sum() + 1e-9
    if model.name == "one-class":
        assert share[fit.decision(X) < 0].sum() <= model.nu + 1e-9


@pytest.mark.parametrize("seed", [190, 430, 502, 317, 773])
def test_rounding_that_a_huge_c_magnifies_is_not_certified(seed):
    model, kernel, X, y, weights = random_task(seed)
    fit = fitted(model, kernel, X, y, sample_weight=weights)
    assert fit.C > 1e5
    if fit.converged or model.name == "svr":
        assert fit.converged and independent_gap(fit) <= 1e-8
    else:
        assert fit.outcome is Outcome.PRECISION


@each_model
@pytest.mark.parametrize("kernel", [Linear(), RBF(0.5)], ids=str)
def test_warm_equals_cold_over_a_run_of_edits(model, kernel):
    random, (X, y, weights) = np.random.default_rng(0), weighted_moons(model, 400)
    fit, warm_steps, cold_steps = fitted(model, kernel, X, y, sample_weight=weights), 0, 0
    for edit in np.arange(18) % 6:
        X, weights, at = X.copy(), weights.copy(), random.choice(fit.support)
        if edit == 0:
            X, y, weights = np.vstack([X, X[at] + 0.3]), np.r_[y, y[at]], np.r_[weights, 1]
        elif edit == 1:
            X[at] += random.normal(size=2)
        elif edit == 2:
            X, y, weights = (np.delete(values, at, axis=0) for values in (X, y, weights))
        elif edit < 5:
            weights[at] = [0, 5][edit - 3]
        else:
            model = type(model)(**{name: 1.03 * value for name, value in vars(model).items()})
        fit = fitted(model, kernel, X, y, sample_weight=weights, start=fit)
        cold = fitted(model, kernel, X, y, sample_weight=weights)
        assert independent_gap(fit) <= 1e-8 and fit.dual == pytest.approx(cold.dual, rel=1e-8)
        assert fit.values == pytest.approx(fit.decision(X), abs=1e-8)
        warm_steps, cold_steps = warm_steps + fit.iterations, cold_steps + cold.iterations
    assert kernel == Linear() or warm_steps < cold_steps / 2


def test_a_warm_fit_that_stops_is_tried_again_cold(monkeypatch):
    def spoil(problem, task, old):
        problem.dual.gradient[:] = np.nan
        yield
        return True

    X, y, _ = weighted_moons(CSVC(), 50)
    cold = fitted(CSVC(), RBF(), X, y)
    monkeypatch.setattr(training, "warm_start", spoil)
    again = fitted(CSVC(), RBF(), X, y, start=cold)
    assert again.converged and np.array_equal(again.alpha, cold.alpha)


@each_model
def test_a_weight_counts_as_that_many_copies_even_if_it_is_zero(model):
    X, y, _ = weighted_moons(model, 90)
    copies = np.arange(90) % 3
    X[0] = 1e9  # left out, so it must cost no precision
    fit = fitted(model, RBF(0.7), X, y, sample_weight=copies)
    repeated = fitted(model, RBF(0.7), X.repeat(copies, axis=0), y.repeat(copies))
    assert fit.values == pytest.approx(repeated.decision(X), abs=1e-6)
    assert copies[fit.support].all() and fit.caps == pytest.approx(fit.C * copies)


def test_a_nu_fit_is_the_c_svm_at_its_equivalent_c():
    X, y, _ = weighted_moons(NuSVC(), 200)
    fit = fitted(NuSVC(0.4), RBF(0.7), X, y)
    same = fitted(CSVC(fit.C), RBF(0.7), X, y)
    assert fit.values == pytest.approx(same.values, abs=1e-6)
    assert fit.primal == pytest.approx(same.primal) and (fit.status == same.status).all()


def test_an_infeasible_nu_names_a_feasible_one():
    X, y = np.arange(6.0).reshape(3, 2), np.array([1.0, -1, -1])
    with pytest.raises(InputError, match=r"largest feasible ν is 0\.6666,"):
        fitted(NuSVC(0.7), Linear(), X, y)
    assert all(fitted(NuSVC(nu), Linear(), X, y).converged for nu in (0.6666, 2 / 3))


@pytest.mark.parametrize(
    ("model", "kernel"), [(NuSVC(0.05), Linear()), (NuSVC(0.2), Tanh()), (OneClass(), Linear())]
)
def test_a_nu_that_leaves_no_w_says_so(model, kernel):
    X, y = datasets.generate("overlap", 300, 0.8, 0)
    fit = fitted(model, kernel, X - X.mean(axis=0), target_for(model, X, y))
    assert not fit.has_function
    if model.task.has_classes:
        assert fit.outcome is Outcome.NO_MARGIN and "aise ν" in fit.message
    else:
        assert fit.outcome is Outcome.AROUND_ORIGIN and "aise ν" not in fit.message


@pytest.mark.parametrize(
    ("y", "epsilon"), [([0.1, 0.3], 0.1), ([7, 7], 0), ([1, 2], 5), ([3], 0.1)]
)
def test_a_tube_that_holds_every_point_is_flat(y, epsilon):
    fit = fitted(SVR(1, epsilon), RBF(), np.arange(len(y))[:, None], np.array(y))
    assert fit.converged and fit.has_function and len(fit.support) == 0
    assert fit.intercept == pytest.approx(np.mean(y))


@pytest.mark.parametrize("size", [1e-9, 1e9])
def test_regression_does_not_depend_on_the_target_s_units(size):
    X, y, _ = weighted_moons(SVR(), 150)
    scaled = fitted(SVR(10 * size, 0.1 * size), RBF(), X, size * (y + 1e4))
    assert scaled.converged
    assert scaled.values / size - 1e4 == pytest.approx(
        fitted(SVR(10), RBF(), X, y).values, abs=1e-6
    )


@pytest.mark.skipif(not DATA.is_dir(), reason="the public data files are absent")
def test_published_results():
    train, test = (np.loadtxt(DATA / name, skiprows=1) for name in ("synth.tr", "synth.te"))
    X, y, kernel = train[:, :2], 2 * train[:, 2] - 1, RBF(0.125**0.5)
    fit = fitted(CSVC(1), kernel, X, y, sample_weight=np.where(y > 0, 5, 1))
    assert (len(fit.support), round(fit.intercept, 5)) == (93, -0.01476)
    fit = fitted(OneClass(0.1), kernel, X, np.ones(250))
    assert (len(fit.support), sum(fit.status == BOUND), round(fit.intercept, 4)) == (
        32,
        17,
        -4.7937,
    )
    assert sum(fit.decision(test[:, :2]) < 0) == 146

    table = np.genfromtxt(DATA / "esl_mixture.txt", delimiter=",", names=True)
    X, y = np.column_stack([table["x1"], table["x2"]]), 2 * table["y"] - 1
    fit = fitted(NuSVC(0.5), RBF(0.5**0.5), X, y)
    assert (len(fit.support), fit.errors) == (114, 32)

    table = np.genfromtxt(DATA / "penguins.csv", delimiter=",", skip_header=1, usecols=(4, 5))
    x, y = table[np.isfinite(table[:, 0])].T
    fit = fitted(SVR(1000, 200), RBF(1.0), (x[:, None] - x.mean()) / x.std(), y)
    assert (len(fit.support), round(fit.intercept, 2)) == (194, 4415.41)
    assert np.sqrt(np.mean((fit.values - y) ** 2)) == pytest.approx(375.52, abs=0.005)
