"""Rows by matrix products. The limits are shrunk, so that small problems meet every one."""

import numpy as np
import pytest
from sklearn.datasets import make_classification

from svm_core.model.formulations import CSVC, SVR
from svm_core.model.kernels import RBF, Linear, Polynomial, Tanh, make_kernel
from svm_core.model.steps import finish
from svm_core.solver.ascent import block_rounds, conjugate
from svm_core.solver.cores import all_cores
from svm_core.solver.matrix import cache, stored, tiles
from svm_core.solver.matrix.gram import RowGram
from svm_core.solver.matrix.rows import Terms
from svm_core.solver.matrix.whole import WholeGram
from tests.model.family import MODELS, fitted, independent_gap, target_for
from tests.solver.problems import classifier

TYPED = make_kernel("exp(-dist1/9)")
KERNELS = [RBF(3.0), Polynomial(3, 1 / 14)]


def points(count=250):
    X, labels = make_classification(count, 14, n_informative=7, random_state=0)
    X[-10:] = X[:10]  # twins, of either label
    return X / X.std(axis=0) + 0.5, 2.0 * labels - 1


@pytest.fixture
def roomy(monkeypatch):
    """The whole matrix, with working sets all the same."""
    monkeypatch.setattr(block_rounds, "WHOLE", 0)
    monkeypatch.setattr(block_rounds, "WORST", 10)


@pytest.fixture
def cramped(monkeypatch):
    """Tiles of odd sizes, and a float32 cache that holds most of the rows."""
    for name, size in (("HEIGHT", 37), ("WIDTH", 90), ("SIDE", 55), ("KEPT_SINGLES", 0)):
        monkeypatch.setattr(tiles, name, size)
    monkeypatch.setattr(cache, "SHARE", 240_000)
    monkeypatch.setattr(stored, "LARGE_SET", 120)
    monkeypatch.setattr(stored, "LARGEST_SINGLE_SET", 220)
    monkeypatch.setattr(block_rounds, "WHOLE", 0)
    monkeypatch.setattr(block_rounds, "WORST", 10)
    monkeypatch.setattr(block_rounds, "MAX_FREE", 100)


@pytest.mark.parametrize("kernel", [*KERNELS, Tanh(0.1, -1.0), TYPED], ids=str)
@pytest.mark.parametrize("features", [3, 14])
def test_tiles_match_the_formula(cramped, kernel, features):
    X = points()[0][:, :features] + (1e4 if isinstance(kernel, RBF) else 0)
    weights = np.where(np.arange(250) % 3, np.cos(np.arange(250)), 0)
    K, own = kernel.gram(X, X), tiles.tiles_for(kernel, X)
    assert finish(own.product_steps(weights)) == pytest.approx(K @ weights, abs=1e-10)
    np.testing.assert_allclose(own.square(np.arange(250), np.empty((250, 250))), K, atol=1e-12)
    columns = [np.arange(0, 250, 7), np.arange(0), np.arange(30, 241)]
    terms = Terms(
        np.array([0, 36, 36, 247]), np.concatenate(columns), weights[np.concatenate(columns)]
    )
    expected = [K[:, some] @ weights[some] for some in columns]
    np.testing.assert_allclose(own.sums(X, terms), expected, atol=1e-10)


def test_a_narrow_kernel_on_spread_out_points_keeps_to_exact_rows():
    X, y = points()
    assert isinstance(classifier(X, y, RBF(1.0), 1).gram, WholeGram)
    assert isinstance(classifier(1000 * X, y, RBF(1.0), 1).gram, RowGram)


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_float32_rows_are_off_by_less_than_they_say(cramped, kernel):
    X, y = points()
    gram, weights = classifier(X, y, kernel, 1).gram, np.cos(np.arange(250))
    error = np.abs(gram.product(np.arange(250), weights) - kernel.gram(X, X) @ weights).max()
    assert gram.single and 1e-8 < error < gram.float32_error


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
@pytest.mark.parametrize("kernel", [Linear(), *KERNELS, TYPED], ids=str)
@pytest.mark.parametrize("room", ["cramped", "roomy"])
def test_every_model_is_certified_cold_and_warm(request, room, model, kernel):
    request.getfixturevalue(room)
    X, labels = points()
    y = target_for(model, X, labels)
    weights = 1.0 * (np.arange(250) % 9 > 0)
    cold = fitted(model, kernel, X, y, sample_weight=weights)
    warm = fitted(model, kernel, X[2:], y[2:], sample_weight=weights[2:], start=cold)
    for fit in (cold, warm):
        assert fit.converged and independent_gap(fit) <= 1e-8
        assert fit.decision(fit.X) == pytest.approx(fit.values, abs=1e-8 * np.abs(fit.values).max())


def test_twins_in_float32_do_not_keep_the_ascent_going_to_and_fro(cramped, monkeypatch):
    monkeypatch.setattr(block_rounds, "MAX_SETBACKS", 0)
    monkeypatch.setattr(stored, "LARGE_SET", 60)
    monkeypatch.setattr(stored, "LARGEST_SINGLE_SET", 400)
    X, labels = make_classification(250, 100, random_state=1)
    X[-80:], labels[-80:] = X[:80], labels[:80]
    fit = fitted(CSVC(3.0), RBF(4.0), X, 2.0 * labels - 1)
    assert fit.converged and fit.iterations < 12_000  # undamped, some 35,000


def test_a_large_set_that_zigzags_in_float32_gets_newton_steps(cramped, monkeypatch):
    monkeypatch.setattr(stored, "LARGE_SET", 20)
    X, labels = points()
    fit = fitted(SVR(1000.0, 0.05), RBF(8.0), X, np.sin(2 * X[:, 0]) + 0.3 * labels)
    assert fit.converged and fit.iterations < 80_000  # without them, some 250,000


def test_where_float32_cannot_steer_float64_takes_over(cramped):
    fit = fitted(CSVC(1e6), RBF(60.0), *points())
    assert fit.converged and independent_gap(fit) <= 1e-8


@pytest.fixture
def conjugate_gains(monkeypatch):
    """What each step by conjugate gradients adds to the dual."""
    gains, climb = [], conjugate.Face.climb

    def watched(face, tolerance):
        before = face.problem.objective
        work = climb(face, tolerance)
        gains.append(face.problem.objective - before)
        return work

    monkeypatch.setattr(conjugate.Face, "climb", watched)
    monkeypatch.setattr(block_rounds, "MOSTLY_SUPPORT", 0)
    monkeypatch.setattr(stored, "STRIP", 64)
    return gains


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
@pytest.mark.parametrize("room", ["cramped", "roomy"])
def test_conjugate_gradients_gain_and_end_at_the_same_optimum(
    request, monkeypatch, conjugate_gains, room, model
):
    request.getfixturevalue(room)
    X, labels = points()
    y = target_for(model, X, labels)
    with all_cores():
        fit = fitted(model, RBF(1.5), X, y)
    assert fit.converged and independent_gap(fit) <= 1e-8
    assert max(conjugate_gains) > 0 and min(conjugate_gains) > -1e-9
    monkeypatch.setattr(block_rounds, "MAX_SETBACKS", 0)
    assert fit.values == pytest.approx(fitted(model, RBF(1.5), X, y).values, abs=1e-6)


@pytest.mark.parametrize("C", [1e5, np.inf], ids=["long slices", "a round in each slice"])
def test_conjugate_gradients_that_get_nowhere_give_way(roomy, monkeypatch, conjugate_gains, C):
    monkeypatch.setattr(conjugate, "PATIENCE", 0)
    X, y = points()
    assert fitted(CSVC(C), RBF(1.5), X[:-10], y[:-10]).converged
    assert 0 < len(conjugate_gains) <= block_rounds.MAX_SETBACKS
