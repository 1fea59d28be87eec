import numpy as np
import pytest

from svm_core.analysis.datasets import generate
from svm_core.analysis.solution import trace
from svm_core.model.kernels import RBF, Linear, Polynomial
from svm_core.model.steps import finish
from tests.model.family import solve

MOONS = generate("moons", 40, 0.3, 0)


def test_the_replay_ends_on_the_known_solution():
    recorded = finish(trace.record(*generate("eight", 0, 0, 0), Linear(), np.inf))
    assert recorded.finished
    assert not recorded.fit_at(0).alpha.any()
    expected = [0.25, 0.25, 0, 0, 0.5, 0, 0, 0]
    assert recorded.fit_at(recorded.steps).alpha == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(2), RBF(0.8)])
def test_every_step_is_a_clipped_line_search_on_a_pair(kernel):
    (X, y), C = MOONS, 1.0
    recorded, optimum = finish(trace.record(X, y, kernel, C)), solve(X, y, kernel, C).dual
    Q = np.outer(y, y) * kernel.gram(X, X)
    alpha, clips = np.zeros(len(y)), set()
    for step in range(1, min(recorded.steps, 60) + 1):
        pair = recorded.pairs[step]
        assert recorded.before[step] == pytest.approx(alpha[pair])
        alpha[pair] = recorded.wanted[step]
        assert (1 - Q @ alpha)[pair] @ (y[pair] * [1, -1]) == pytest.approx(0, abs=1e-9)
        outside = alpha.min() < -1e-9 or alpha.max() > C + 1e-9
        assert recorded.clipped(step) == outside
        clips.add(outside)
        alpha[pair] = recorded.after[step]
        assert recorded.fit_at(step).alpha == pytest.approx(alpha)
        assert recorded.dual[step] == pytest.approx(alpha.sum() - alpha @ Q @ alpha / 2)
        ends = recorded.segment(step, C)
        assert ends @ y[pair] == pytest.approx([alpha[pair] @ y[pair]] * 2)
        assert np.minimum(ends, C - ends).min(axis=1) == pytest.approx([0, 0])
    assert clips == {True, False}
    assert (np.diff(recorded.dual) > -1e-12).all()
    assert recorded.primal.min() >= optimum - 1e-7
    assert recorded.dual[-1] == pytest.approx(optimum)


def test_a_long_run_is_sampled_and_cut_short():
    X, y = generate("overlap", 2000, 0.8, 0)
    recorded = finish(trace.record(X, y, RBF(), 100.0, limit=30))
    assert (len(recorded.y), recorded.steps, recorded.finished) == (trace.MAX_POINTS, 30, False)
    fit = recorded.fit_at(30)
    whole = recorded.over_all(fit, X, y)
    assert list(whole.support) == list(recorded.rows[fit.support])
    assert whole.values[recorded.rows] == pytest.approx(fit.values)


@pytest.mark.parametrize("shift", [0, 100])
def test_subgradient_descent_nears_the_optimum_from_above(shift):
    X, y = generate("overlap", 80, 0.8, 0)
    X = X + shift
    best, optimum = finish(trace.descend(X, y, 1.0, 1000)), solve(X, y, Linear(), 1.0).primal
    w, b, objective = best[-1, :2], best[-1, 2], best[-1, 3]
    assert objective == pytest.approx(w @ w / 2 + np.maximum(0, 1 - y * (X @ w + b)).sum())
    assert optimum * (1 - 1e-8) <= objective < 1.01 * optimum
    assert (np.diff(best[:, 3]) <= 0).all()
