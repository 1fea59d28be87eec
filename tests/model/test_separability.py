""" "Not separable" needs a witness, and a fit that stops gives advice that can be followed."""

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer
from sklearn.preprocessing import PolynomialFeatures

from svm_core.analysis import datasets
from svm_core.model import separability
from svm_core.model.formulations import CSVC, NuSVC, OneClass
from svm_core.model.instance import Instance
from svm_core.model.kernels import RBF, Linear, Polynomial
from svm_core.model.outcomes import Cure, Outcome, cures_for
from svm_core.model.steps import finish
from tests.model.family import fitted, solve


def proves_inseparable(*task):
    return finish(separability.proves_inseparable(*task))


def standardised(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


@pytest.mark.parametrize("seed", range(60))
def test_a_witness_is_found_just_where_a_linear_program_finds_no_boundary(seed):
    random, degree = np.random.default_rng(seed), 1 + seed % 3
    X = random.normal(size=(random.integers(3, 8 * degree + 2), random.integers(1, 4)))
    X = np.unique(np.round(2 * X), axis=0) if seed % 2 else X  # a grid has many points in line
    y = np.r_[1.0, -1.0, random.choice([1, -1], len(X))][: len(X)]
    A = -y[:, None] * PolynomialFeatures(degree).fit_transform(X)
    boundary = linprog(np.zeros(A.shape[1]), A, -np.ones(len(y)), bounds=(None, None))
    assert proves_inseparable(Polynomial(degree), 1024 * X + 4096, y) == (not boundary.success)


@pytest.mark.parametrize(("x", "inseparable"), [(3.0, True), (np.nextafter(3, 0), False)])
def test_the_last_bit_decides(x, inseparable):
    X, y = np.array([[3, 1], [3, -1], [0, 0], [x, 0.3]]), np.array([1.0, 1, -1, -1])
    assert proves_inseparable(Linear(), X, y) == inseparable


@pytest.mark.parametrize("kernel", [Polynomial(10), Polynomial(2, 1.0, 0.0)], ids=str)
def test_overlapping_classes_have_a_witness_at_any_degree(kernel):
    assert proves_inseparable(kernel, *datasets.generate("overlap", 1500, 1.5, 0))


@pytest.mark.parametrize("far", [[1e7], [1e7, 2e7, 3e7], [1e9]])
def test_a_far_point_does_not_hide_a_margin(far):
    X = np.array([0, 1, *far])[:, None]
    fit = solve(X, np.where(X[:, 0] > 0, 1.0, -1.0), Linear(), np.inf)
    assert fit.outcome is Outcome.SOLVED
    assert (*fit.weights, fit.intercept) == pytest.approx((2, -1))


def raw_breast_cancer():
    X, y = load_breast_cancer(return_X_y=True)
    return X, 2.0 * y - 1, Linear()


def quintic():
    return np.arange(2000.0, 2006)[:, None], np.array([1.0, -1] * 3), Polynomial(5)


@pytest.mark.parametrize("case", [quintic, raw_breast_cancer])
def test_the_advice_to_standardise_is_given_and_works(case):
    X, y, kernel = case()
    fit = solve(X, y, kernel, np.inf)
    assert fit.message.startswith("Stopped") and "Standardise the features, or use" in fit.message
    assert "tandardise" not in fit.message_without(Cure.STANDARDIZE)
    assert solve(standardised(X), y, kernel, np.inf).outcome is Outcome.SOLVED


def test_advice_names_only_what_the_model_has():
    X, y = datasets.generate("moons", 50, 0.5, 0)
    data = {"X": standardised(X), "y": y, "sample_weight": np.ones(50)}
    by_c = Instance(formulation=CSVC(), kernel=RBF(), **data)
    by_nu = Instance(formulation=NuSVC(), kernel=Polynomial(), **data)
    assert cures_for(Outcome.PRECISION, by_c) == [Cure.LOWER_C]
    assert cures_for(Outcome.PRECISION, by_nu) == [Cure.HIGHER_NU, Cure.LOWER_DEGREE]


@pytest.mark.parametrize("nu", [0.1, 0.5, 1.0])
def test_one_class_on_centred_points_is_advised_only_what_works(nu):
    X, ones = standardised(datasets.generate("moons", 80, 0.5, 0)[0]), np.ones(80)
    fit = fitted(OneClass(nu), Linear(), X, ones)
    assert fit.outcome is Outcome.AROUND_ORIGIN and fit.cures == [Cure.RBF_KERNEL]
    assert fitted(OneClass(nu), RBF(), X, ones).outcome is Outcome.SOLVED


def test_one_class_on_the_opening_scene_may_also_raise_nu():
    X, ones = datasets.generate("eight", 8, 0, 0)[0], np.ones(8)
    fit = fitted(OneClass(0.5), Linear(), X, ones)
    assert fit.message.startswith("No boundary") and Cure.HIGHER_NU in fit.cures
    assert fitted(OneClass(0.8), Linear(), X, ones).outcome is Outcome.SOLVED


@pytest.mark.parametrize("count", [3, 4, 6, 8, 12])
@pytest.mark.parametrize("turn", [0.0, 0.3, 1.0])
def test_a_ring_round_its_centre_is_not_separable(count, turn):
    angles = turn + 2 * np.pi * np.arange(count) / count
    X = np.vstack([1.7 * np.column_stack([np.cos(angles), np.sin(angles)]), [0, 0]]) + turn
    fit = solve(X, np.r_[np.ones(count), -1], Linear(), np.inf)
    assert fit.outcome is Outcome.NOT_SEPARABLE


def test_the_search_for_a_witness_pauses_often(monkeypatch):
    X, calls = np.random.default_rng(0).normal(size=(700, 13)), []
    lstsq = np.linalg.lstsq
    monkeypatch.setattr(np.linalg, "lstsq", lambda A, b: calls.append(A.size) or lstsq(A, b))
    steps = separability.proves_inseparable(Polynomial(2), X, (-1.0) ** np.arange(700))
    between = np.diff([0, *(sum(calls) for _ in steps), sum(calls)])
    assert len(between) > 3 and between.max() < sum(calls) / 3


def test_a_symmetric_scene_has_no_intercept():
    X, y = (
        np.array([[1.1, 1.1], [-1.1, -1.1], [1.1, -1.1], [-1.1, 1.1]]),
        np.array([1.0, 1, -1, -1]),
    )
    assert {solve(X, y, RBF(sigma), 10).intercept for sigma in np.linspace(0.2, 1.5, 20)} == {0}
