"""The solver's parts, each against what it promises. A whole fit would hide a useless one."""

import numpy as np
import pytest

from svm_core import KernelSVM
from svm_core.analysis import datasets
from svm_core.model.fit import FREE, Outcome
from svm_core.model.kernels import RBF, Linear, Polynomial
from svm_core.model.steps import finish
from svm_core.solver.ascent import selection
from svm_core.solver.ascent.dual import marked, new_marks
from svm_core.solver.ascent.newton import newton_step
from svm_core.solver.ascent.pairs import extremes
from svm_core.solver.starts.low_rank import low_rank_start
from tests.model.family import solve
from tests.oracle import independent_gap
from tests.solver.problems import classifier


def overlap(count):
    X, y = datasets.generate("overlap", count, 0.8, 0)
    return X / X.std(axis=0), y


def loaded(X, y, kernel, C, alpha):
    problem = classifier(X, y, kernel, C)
    problem.move(np.arange(len(y)), alpha * y)
    return problem


def chosen(problem, salt=0):
    i, j, _ = extremes(problem.dual)
    gram, free = problem.gram, problem.survey()
    members, _ = selection.working_set(
        problem.dual, gram.form, gram.points, problem.rows, free, (i, j), salt
    )
    assert {i, j} <= set(members)
    return members, [i, j]


@pytest.mark.parametrize("count", [1, 8, 9, 1000])
@pytest.mark.parametrize("share", [0, 0.05, 1])
def test_marks_are_found(count, share):
    marks = new_marks(count)
    marks[:count] = np.random.default_rng(0).random(count) < share
    assert marked(marks).tolist() == np.flatnonzero(marks).tolist()


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(3, 0.5), RBF(5.0)], ids=str)
@pytest.mark.parametrize("C", [10.0, 1e4])
def test_the_low_rank_start_is_feasible_and_nearly_optimal(kernel, C):
    X, y = overlap(1000)
    problem = classifier(X, y, kernel, C)
    assert finish(low_rank_start(problem))
    start = problem.certify()
    alpha = start.coefficients * y
    assert 0 <= alpha.min() <= alpha.max() <= C and abs(alpha @ y) < 1e-12 * alpha.sum()
    assert start.dual == pytest.approx(solve(X, y, kernel, C).dual, rel=1e-3)


def test_the_low_rank_start_declines_a_narrow_kernel():
    assert not finish(low_rank_start(classifier(*overlap(1000), RBF(0.3), 100.0)))


def test_a_newton_step_ends_at_the_optimum_of_the_variables_still_free():
    X, y = overlap(60)
    problem = loaded(X, y, RBF(0.5), 2.0, np.ones(60))
    dual, before = problem.dual, problem.objective
    newton_step(dual, problem.gram.among(problem.rows), np.arange(60))
    free, gradient = problem.survey(), y - RBF(0.5).gram(X, X) @ dual.beta
    assert 2 < len(free) < 50 and problem.objective > before
    assert np.ptp(gradient[free]) < 1e-8 and abs(dual.beta.sum()) < 1e-12
    assert dual.gradient == pytest.approx(gradient, abs=1e-10)


@pytest.mark.parametrize("free_alpha", [0.0, 0.03])
def test_balance_is_restored_within_the_box(free_alpha):
    X, y = overlap(60)
    alpha = np.where(y > 0, 0.1, 0.0)
    alpha[np.flatnonzero(y < 0)[:5]] = free_alpha
    problem = loaded(X, y, RBF(0.5), 0.1, alpha)
    problem.restore_balance()
    beta = problem.dual.beta
    assert abs(beta.sum()) < 1e-15 and 0 <= (beta * y).min() <= (beta * y).max() <= 0.1
    assert problem.dual.gradient == pytest.approx(y - RBF(0.5).gram(X, X) @ beta, abs=1e-12)


def test_a_working_set_samples_both_classes_of_a_sorted_file():
    X, y = overlap(5000)
    problem = classifier(X[np.argsort(y)], np.sort(y), RBF(0.5), 1.0)
    members, _ = chosen(problem)
    assert 300 < len(members) < 600 and abs(np.sort(y)[members].mean()) < 0.1
    assert len(np.intersect1d(members, chosen(problem, salt=12345)[0])) < len(members) / 2


def test_with_many_free_points_a_round_stays_small_and_local():
    X, y = overlap(6000)
    alpha = np.random.default_rng(0).random(6000)
    members, pair = chosen(loaded(X, y, RBF(0.01), 1.0, alpha))
    distances = np.linalg.norm(X[:, None] - X[pair], axis=2).min(axis=1)
    assert selection.FEW_FREE <= len(members) < 2 * selection.FEW_FREE
    assert distances[members].max() <= np.delete(distances, members).min()
    members, _ = chosen(loaded(X, y, RBF(10.0), 1.0, alpha))
    assert len(members) == pytest.approx(selection.MAX_FREE, rel=0.02)


def test_many_free_points_are_certified():
    X, y = overlap(1200)
    model = KernelSVM(C=10, sigma=0.05).fit(X, y)
    assert np.sum(solve(X, y, RBF(0.05), 10).status == FREE) > 2 * selection.FEW_FREE
    assert independent_gap(model, X, y) <= 1e-8


def test_tied_gradients_do_not_stall_the_rounds():
    """In 30 dimensions the Gram matrix is all but the identity."""
    X = np.random.default_rng(0).normal(size=(600, 30))
    y = np.sign(np.sin(2 * X[:, 0]) + X[:, -1] ** 2 - 3.01)
    for C in (0.03, 0.35):
        assert solve(X, y, RBF(1.7), C, budget=200_000_000).outcome is Outcome.SOLVED


@pytest.mark.parametrize("sigma", [0.7, 5.0])
def test_the_largest_c_is_certified_on_many_overlapping_points(sigma):
    X, y = overlap(1200)
    model = KernelSVM(C=1e6, sigma=sigma).fit(X, y)
    assert model.converged_ and independent_gap(model, X, y) <= 1e-8
