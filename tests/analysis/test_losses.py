"""The losses, the objective's split, and the path along C."""

import math

import numpy as np
import pytest
from sklearn.svm import SVC

from svm_core.analysis.datasets import generate
from svm_core.analysis.solution import losses, price_path
from svm_core.model.kernels import RBF, Linear
from tests.model.family import solve


def test_the_losses_at_known_places():
    t = np.array([-1.0, 0.0, 1.0, 3.0])
    assert losses.hinge(t).tolist() == [2, 1, 0, 0]
    assert losses.zero_one(t).tolist() == [1, 0, 0, 0]
    assert losses.squared(t).tolist() == [4, 1, 0, 4]
    assert losses.logistic(t) == pytest.approx(np.log2(1 + np.exp(-t)))


@pytest.mark.parametrize("C", [1e-3, 1, 1e6, math.inf])
def test_the_split_adds_up_to_the_dual(C):
    fit = solve(*generate("moons", 40, 0.3, 0), RBF(0.8), C)
    assert losses.Objective.of(fit).total == pytest.approx(fit.dual, rel=1e-6)


def test_the_path_agrees_with_scikit_learn():
    X, y = generate("overlap", 40, 0.8, 0)
    *_, path = price_path.price_path(X, y, Linear())
    assert path.finished and path.C.tolist() == price_path.PRICES.tolist()
    assert (np.diff(path.margin) <= 1e-6).all()
    for n in (6, 10, 14):
        rival = SVC(kernel="linear", C=path.C[n], tol=1e-8).fit(X, y)
        assert path.margin[n] == pytest.approx(1 / np.linalg.norm(rival.coef_), rel=1e-3)
        assert path.support[n] == len(rival.support_)


def test_the_path_leaves_out_fits_that_did_not_converge(monkeypatch):
    monkeypatch.setattr(price_path, "BUDGET", 0)
    *_, path = price_path.price_path(*generate("overlap", 20, 0.8, 0), Linear())
    assert path.finished and len(path.C) == 0
