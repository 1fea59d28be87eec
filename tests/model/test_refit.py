"""The quick refit against the general one, and against a gap that is worked out independently."""

from collections import Counter

import numpy as np
import pytest

from svm_core import KernelSVM
from svm_core.model import refit, training
from svm_core.model.fit import Fit
from svm_core.solver.problem import Problem
from tests.oracle import independent_gap

EDITS = ("add", "twin", "move", "flip", "delete", "move two", "C", "sigma")


def edited(edit, model, X, y, random):
    X, y, at = X.copy(), y.copy(), random.choice(model.support_)
    if edit in ("add", "twin"):
        place = X[at] if edit == "twin" else random.normal(size=X.shape[1])
        return np.vstack([X, place]), np.append(y, y[at])
    if edit == "delete":
        return np.delete(X, at, axis=0), np.delete(y, at)
    if edit == "flip":
        y[at] *= -1
    elif edit in ("move", "move two"):
        X[[at] if edit == "move" else [at, at - 1]] += random.normal(0, 0.3, X.shape[1])
    else:
        setattr(model, edit, getattr(model, edit) * random.uniform(0.5, 2))
    return X, y


def check_a_run_of_edits(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(random.integers(30, 120), random.choice([1, 2, 2, 5])))
    y = np.where(X[:, 0] + random.normal(0, 0.5, len(X)) > 0, 1, -1)
    C, sigma = 10 ** random.uniform(-2, 6), 10 ** random.uniform(-1, 0.5)
    model = KernelSVM("rbf", C, sigma, warm_start=True).fit(X, y)
    for edit in random.permutation(EDITS):
        X, y = edited(edit, model, X, y, random)
        model.fit(X, y)
        assert model.converged_ and independent_gap(model, X, y) <= 1e-8, (seed, edit)
        assert model.alpha_.max() <= model.C and abs(model.alpha_ @ y) <= 1e-12 * model.alpha_.sum()


def test_every_way_out_of_a_quick_refit_ends_in_a_certified_fit(monkeypatch):
    ends = Counter()

    def counted(*arguments):
        ends[type(result := refit.quick_refit(*arguments))] += 1
        return result

    monkeypatch.setattr(training, "quick_refit", counted)
    for seed in range(40):
        check_a_run_of_edits(seed)
    assert min(ends[Fit], ends[Problem], ends[type(None)]) > 20, ends


@pytest.mark.parametrize("edit", ["move", "flip", "C", "sigma"])
def test_it_gives_the_general_refits_solution(monkeypatch, edit):
    def refitted():
        random = np.random.default_rng(0)
        X, weights = random.normal(size=(150, 2)), random.uniform(0.5, 2, 150)
        y = np.where(X[:, 0] * X[:, 1] + random.normal(0, 0.3, 150) > 0, 1, -1)
        model = KernelSVM("rbf", 3, 0.7, warm_start=True).fit(X, y, weights)
        return model.fit(*edited(edit, model, X, y, random), weights)

    with monkeypatch.context() as patch:
        patch.setattr(training, "quick_refit", lambda *_: None)
        general = refitted()
    monkeypatch.setattr(training, "warm_start", lambda *_: pytest.fail("not the quick refit"))
    quick = refitted()
    assert quick.alpha_ == pytest.approx(general.alpha_, abs=1e-5)
    assert quick.intercept_ == pytest.approx(general.intercept_, abs=1e-7)
