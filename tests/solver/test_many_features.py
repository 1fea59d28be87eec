"""Rows by matrix products. The limits are shrunk, so that small problems meet every one."""

import gc

import numpy as np
import pytest
from sklearn.datasets import make_classification

from svm_core.model.formulations import CSVC
from svm_core.model.kernels import RBF, Linear, Polynomial, Tanh
from svm_core.model.training import fit_steps
from svm_core.solver import run
from svm_core.solver.ascent import block_rounds
from svm_core.solver.matrix import tiles, wide
from svm_core.solver.matrix.gram import RowGram, expansion
from tests.model.family import MODELS, fitted, independent_gap, target_for
from tests.solver.problems import classifier

KERNELS = [RBF(3.0), Polynomial(3, 1 / 14)]


def points(count=250):
    X, labels = make_classification(count, 14, n_informative=7, random_state=0)
    X[-10:] = X[:10]  # twins, of either label
    return X / X.std(axis=0) + 0.5, 2.0 * labels - 1


@pytest.fixture
def cramped(monkeypatch):
    """Tiles of odd sizes, and a float32 cache that holds most of the rows."""
    for module in (tiles, wide):
        monkeypatch.setattr(module, "HEIGHT", 37)
        monkeypatch.setattr(module, "WIDTH", 90)
    monkeypatch.setattr(tiles, "KEPT_ENTRIES", 0)
    monkeypatch.setattr(wide, "CACHE_BYTES", 240_000)
    monkeypatch.setattr(wide, "LARGE_SET", 120)
    monkeypatch.setattr(wide, "LARGEST_SINGLE_SET", 220)
    monkeypatch.setattr(block_rounds, "WHOLE", 0)
    monkeypatch.setattr(block_rounds, "WORST", 10)
    monkeypatch.setattr(block_rounds, "MAX_FREE", 100)


@pytest.mark.parametrize("kernel", [*KERNELS, Tanh(0.1, -1.0)], ids=str)
def test_tiles_match_the_formula(cramped, kernel):
    X, _ = points()
    X += 1e4 if isinstance(kernel, RBF) else 0
    weights = np.where(np.arange(250) % 3, np.cos(np.arange(250)), 0)
    expected = pytest.approx(kernel.gram(X, X) @ weights, abs=1e-10)
    assert tiles.Tiles(kernel.form, X).product(weights) == expected
    assert expansion(kernel, X, X, weights) == expected


def test_a_narrow_kernel_on_spread_out_points_keeps_to_exact_rows():
    X, y = points()
    assert isinstance(classifier(X, y, RBF(1.0), 1).gram, wide.WideGram)
    assert isinstance(classifier(1000 * X, y, RBF(1.0), 1).gram, RowGram)


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_float32_rows_are_off_by_less_than_they_say(cramped, kernel):
    X, y = points()
    gram, weights = classifier(X, y, kernel, 1).gram, np.cos(np.arange(250))
    error = np.abs(gram.update(np.arange(250), weights) - kernel.gram(X, X) @ weights).max()
    assert gram.single and 1e-8 < error < gram.blur


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
@pytest.mark.parametrize("kernel", [Linear(), *KERNELS], ids=str)
def test_every_model_is_certified_cold_and_warm(cramped, model, kernel):
    X, labels = points()
    y = target_for(model, X, labels)
    cold = fitted(model, kernel, X, y)
    warm = fitted(model, kernel, X[1:], y[1:], start=cold)
    for fit in (cold, warm):
        assert fit.converged and independent_gap(fit) <= 1e-8
        assert fit.decision(fit.X) == pytest.approx(fit.values, abs=1e-8 * np.abs(fit.values).max())


def test_where_float32_cannot_steer_float64_takes_over(cramped):
    fit = fitted(CSVC(1e6), RBF(60.0), *points())
    assert fit.converged and independent_gap(fit) <= 1e-8


def test_few_paused_fits_keep_their_rows(cramped, monkeypatch):
    monkeypatch.setattr(run, "SLICE", 1)
    fits = [fit_steps(CSVC(100), RBF(3.0), *points()) for _ in range(4)]
    assert not any(next(steps).converged for steps in fits)
    assert len(wide._paused) == wide.MAX_PAUSED
    assert list(fits[0])[-1].converged
    del fits
    gc.collect()
    assert len(wide._paused) == 0
