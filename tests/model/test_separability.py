""" "Not separable" needs a witness, and a fit that stops gives advice that can be followed."""

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer
from sklearn.preprocessing import PolynomialFeatures

from svm_core.analysis import datasets
from svm_core.model.formulations import CSVC, NuSVC
from svm_core.model.kernels import RBF, Linear, Polynomial
from svm_core.model.outcomes import Cure, Outcome, cures_for
from svm_core.model.separability import proves_inseparable
from svm_core.model.training import solve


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
    X = standardised(datasets.generate("moons", 50, 0.5, 0)[0])
    assert cures_for(Outcome.PRECISION, CSVC(), RBF(), X) == [Cure.LOWER_C]
    cures = cures_for(Outcome.PRECISION, NuSVC(), Polynomial(), X)
    assert cures == [Cure.HIGHER_NU, Cure.LOWER_DEGREE]


def test_a_symmetric_scene_has_no_intercept():
    X, y = (
        np.array([[1.1, 1.1], [-1.1, -1.1], [1.1, -1.1], [-1.1, 1.1]]),
        np.array([1.0, 1, -1, -1]),
    )
    assert {solve(X, y, RBF(sigma), 10).intercept for sigma in np.linspace(0.2, 1.5, 20)} == {0}
