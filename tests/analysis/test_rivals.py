from collections import deque

import numpy as np
import pytest
from sklearn.kernel_approximation import Nystroem, RBFSampler
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.svm import SVC, LinearSVC

from svm_core.analysis import coordinate, rivals
from svm_core.analysis.datasets import generate
from svm_core.model.kernels import RBF, Linear, Polynomial
from svm_core.model.training import solve

EIGHT, NINE = generate("eight", 0, 0, 0), generate("nine", 0, 0, 0)
MOONS = generate("moons", 120, 0.3, 1)
OVERLAP = generate("overlap", 120, 0.8, 1)


def final(steps):
    return deque(steps, maxlen=1)[0]


def test_least_squares_matches_scikit_learn():
    X, y = OVERLAP[0] * [1, 500] + [30, -7], OVERLAP[1]
    expected = LinearRegression().fit(X, y).predict(X)
    assert final(rivals.least_squares(X, y)).decision(X) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("t", "crossing"), [(6, 2.333), (80, 3.969)])
def test_an_outlier_drags_least_squares_but_not_the_svm(t, crossing):
    X, y = np.vstack([EIGHT[0], [t, 0]]), np.append(EIGHT[1], 1)
    rival, fit = final(rivals.least_squares(X, y)), solve(X, y, Linear(), 1.0)
    assert -rival.intercept / rival.weights[0] == pytest.approx(crossing, abs=1e-3)
    assert -fit.intercept / fit.weights[0] == pytest.approx(2)


@pytest.mark.parametrize("C", [1e-3, 1, 1e4])
@pytest.mark.parametrize("data", [EIGHT, OVERLAP], ids=["separable", "overlap"])
def test_logistic_matches_scikit_learn(data, C):
    X, y = data[0] * [1, 20] + [5, 0], data[1]
    expected = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(X, y)
    rival = final(rivals.logistic(X, y, C))
    assert rival.converged
    assert rival.decision(X) == pytest.approx(expected.decision_function(X), abs=1e-4)


@pytest.mark.parametrize("C", [0.01, 1, 10])
def test_penalised_bias_matches_liblinear(C):
    X, y = OVERLAP[0] + [2, 1], OVERLAP[1]
    expected = LinearSVC(C=C, loss="hinge", tol=1e-8, max_iter=10**6, random_state=0).fit(X, y)
    rival = final(rivals.penalised_bias(X, y, C))
    assert rival.converged
    assert rival.decision(X) == pytest.approx(expected.decision_function(X), abs=2e-3)


def test_only_a_penalised_bias_feels_a_shift():
    X, y = NINE
    here, there = (final(rivals.penalised_bias(Z, y, 10.0)) for Z in (X, X + np.array([10, 0])))
    assert here.converged and there.converged
    assert np.hypot(*here.weights) == pytest.approx(0.8, abs=1e-4)
    assert (here.objective, there.objective) == pytest.approx((37.3, 47.778), abs=1e-3)
    for Z in (X, X + np.array([10, 0])):
        free = solve(Z, y, Linear(), 10.0)
        assert (free.norm_squared, free.primal) == pytest.approx((1, 35.5))


def test_the_compiled_ascent_matches_plain_numpy():
    random = np.random.default_rng(0)
    Z, order = random.normal(size=(30, 3)), random.integers(30, size=200)
    alpha, weights, plain = np.zeros(30), np.zeros(3), np.zeros(30)
    coordinate.ascend_singly(Z, 0.7, order, alpha, weights)
    for n in order:
        plain[n] = np.clip(plain[n] + (1 - Z[n] @ (plain @ Z)) / (Z[n] @ Z[n]), 0, 0.7)
    assert alpha == pytest.approx(plain)
    assert weights == pytest.approx(plain @ Z)


def test_rivals_that_run_out_of_steps_say_so(monkeypatch):
    monkeypatch.setattr(coordinate, "SLICES", 2)
    monkeypatch.setattr(rivals, "NEWTON_STEPS", 1)
    assert not final(rivals.penalised_bias(OVERLAP[0] + 1000, OVERLAP[1], 1e6)).converged
    assert not final(rivals.logistic(*OVERLAP, 1.0)).converged


def test_nystrom_matches_scikit_learn_on_the_same_landmarks():
    (X, y), kernel = MOONS, RBF(0.8)
    centres = X[rivals.landmarks(len(y), 12)]
    theirs = Nystroem(gamma=kernel.gamma, n_components=12, random_state=0).fit(centres).transform(X)
    expected = SVC(kernel="linear", C=10, tol=1e-8).fit(theirs, y).decision_function(theirs)
    rival = final(rivals.svm_on(rivals.nystrom_features(centres, kernel), X, y, 10.0))
    assert rival.decision(X) == pytest.approx(expected, abs=1e-3)


def test_nystrom_is_exact_once_it_spans_the_features():
    (X, y), kernel = MOONS, Polynomial(2)
    rival = final(rivals.svm_on(rivals.nystrom_features(X[::6], kernel), X, y, 1.0))
    assert rival.decision(X) == pytest.approx(solve(X, y, kernel, 1.0).values, abs=1e-4)


def test_fourier_features_imitate_the_kernel_as_well_as_scikit_learns():
    X, kernel = MOONS[0][::3], RBF(0.6)
    theirs = RBFSampler(gamma=kernel.gamma, n_components=4000, random_state=0).fit_transform(X)
    ours = rivals.fourier_features(kernel, 4000)(X)
    our_error, their_error = (np.abs(F @ F.T - kernel.gram(X, X)).mean() for F in (ours, theirs))
    assert our_error < min(0.02, 1.5 * their_error)


def test_the_svm_on_fourier_features_matches_scikit_learn():
    (X, y), features = MOONS, rivals.fourier_features(RBF(0.8), 15)
    expected = SVC(kernel="linear", tol=1e-8).fit(features(X), y).decision_function(features(X))
    assert final(rivals.svm_on(features, X, y, 1.0)).decision(X) == pytest.approx(
        expected, abs=1e-3
    )


def test_a_higher_rank_keeps_the_landmarks_and_waves_of_a_lower():
    assert list(rivals.landmarks(100, 20)[:5]) == list(rivals.landmarks(100, 5))
    few, many = (rivals.fourier_features(RBF(), rank)(MOONS[0]) for rank in (5, 20))
    assert many[:, :5] * 2 == pytest.approx(few)
