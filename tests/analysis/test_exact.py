"""Solutions in fractions."""

from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest
from scipy.optimize import lsq_linear

from svm_core.analysis.homework.bounded import bounded_least_squares
from svm_core.analysis.homework.exercises import exercise
from svm_core.errors import InputError
from svm_core.formula.exact import square_root, written
from svm_core.model.kernels import RBF, Mapped, Polynomial, make_kernel
from tests.analysis.hand_problems import (
    CALTECH,
    EIGHT,
    NINE,
    SQUARE,
    exact_solution,
    extreme_alpha,
    fitted,
    grid_fit,
)


@pytest.mark.parametrize("C", [0.5, 1, np.inf])
def test_the_eight(C):
    exact = exact_solution(fitted(EIGHT, C))
    assert (exact.w, exact.b, exact.norm_squared) == ([1, 0], -2, 1)
    assert exact.alpha == [F(1, 4), F(1, 4), 0, 0, F(1, 2), 0, 0, 0]
    assert exact.alpha_unique


def test_the_lifted_line_and_exclusive_or():
    line = [(x, 1 if abs(x) <= 2 else -1) for x in range(-4, 5)]
    exact = exact_solution(fitted(line, kernel=Mapped("x, x1^2")))
    assert (exact.w, exact.b, exact.alpha_unique) == ([0, F(-2, 5)], F(13, 5), False)
    corners = [(a, b, a * b) for a in (1, -1) for b in (1, -1)]
    exact = exact_solution(fitted(corners, kernel=Polynomial(2)))
    assert (written(exact.f), exact.alpha, exact.norm_squared) == ("x₁x₂", [F(1, 8)] * 4, F(1, 2))
    assert [*map(written, exact.w)] == ["0", "0", "0", "0", "√2/2", "0"]


def test_the_seven_points_of_learning_from_data():
    exact = exact_solution(fitted(CALTECH, kernel=Mapped("x₂² − 2x₁ − 1, x₁² − 2x₂ + 1")))
    assert (exact.w, exact.b, exact.features[0]) == ([2, 0], -1, [-3, 2])
    for kernel in (make_kernel("(1 + ⟨x, z⟩)²"), Polynomial(2)):
        exact = exact_solution(fitted(CALTECH, kernel=kernel))
        assert written(exact.f) == "(8x₁² − 16x₁ + 6x₂² − 15)/9"
        assert not exact.alpha_unique and all(27 % each.denominator == 0 for each in exact.alpha)


def test_a_kernel_that_is_no_polynomial_can_still_have_fractions():
    exact = exact_solution(fitted([(0, 0, -1), (1, 1, 1)], kernel=make_kernel("1/(1 + dist^2)")))
    assert (exact.alpha, exact.w, exact.f) == ([F(3, 2)] * 2, None, None)


@pytest.mark.parametrize(
    ("name", "values", "C"),
    [
        ("linear", {}, np.inf),
        ("linear", {}, 1),
        ("linear", {}, 0.1),
        ("poly", {"degree": 2}, np.inf),
        ("linear", {"map": "x, x1*x2"}, 10),
        ("2x1z1 + x2z2", {}, 1 / 3),
    ],
)
def test_each_seed_sets_another_exercise_with_one_neat_solution(name, values, C):
    kernel, seen = make_kernel(name, **values), set()
    for seed in range(4):
        X, labels = exercise(seed, kernel, C)
        seen.add(frozenset(map(tuple, X.tolist())))
        exact = exact_solution(fitted(np.column_stack([X, 2 * labels - 1]), C, kernel))
        assert (X.round() == X).all() and np.abs(X).max() <= 3 and not all(exact.alpha)
        assert exact.alpha_unique and exact.b_range == (exact.b, exact.b)
        assert max(each.denominator for each in [*exact.alpha, exact.b]) <= 40
    assert len(seen) == 4


def test_a_seed_that_has_been_handed_out_keeps_its_problem():
    X, labels = exercise(1, make_kernel("linear"), np.inf)
    assert X.tolist() == [[1, -1], [-2, 1], [-2, -2], [-2, -3], [-3, -1], [-3, 0], [1, -2]]
    assert labels.tolist() == [0, 1, 1, 0, 1, 1, 0]


def test_no_exercise_is_set_that_has_no_neat_solution():
    with pytest.raises(InputError, match="values are fractions"):
        exercise(0, RBF(), 1.0)
    with pytest.raises(InputError, match="larger C"):
        exercise(0, make_kernel("linear"), 1e-4)


def test_decimals_are_taken_as_written():
    exact = exact_solution(fitted([(0.1, 0, -1), (0.4, 0, 1)]))
    assert (exact.w, exact.b) == ([F(20, 3), 0], F(-5, 3))
    assert exact_solution(fitted([(0, 0, -1), (1 / 3, 0, 1)])).w == [6, 0]


def test_what_is_not_unique_is_said():
    assert not exact_solution(fitted(SQUARE)).alpha_unique
    exact = exact_solution(fitted([(0, 0, -1), (1, 0, 1)], C=0.5))
    assert (exact.b_range, exact.b) == ((-1, F(1, 2)), F(-1, 4))


def test_nothing_is_offered_that_is_not_exactly_optimal():
    assert exact_solution(fitted(EIGHT, kernel=RBF())) is None
    assert exact_solution(fitted(NINE)) is None
    wrong_support = np.array([0, 0, 0.1, 0.1, 0.2, 0, 0, 0]) * fitted(EIGHT).y
    assert exact_solution(replace(fitted(EIGHT), coefficients=wrong_support)) is None


@pytest.mark.parametrize("seed", range(60))
def test_primal_equals_dual_exactly_and_uniqueness_is_right(seed):
    fit = grid_fit(seed)
    exact, y = exact_solution(fit), fit.y.astype(int).astype(object)
    gram = np.rint(fit.kernel.gram(fit.X, fit.X)).astype(int).astype(object)
    alpha, caps = np.array(exact.alpha), [F(str(round(cap, 9))) for cap in fit.caps.tolist()]
    sums = gram @ (alpha * y)
    slack = [max(0, 1 - margin) for margin in y * (sums + exact.b)]
    assert alpha @ y == 0 and all(0 <= a <= cap for a, cap in zip(alpha, caps, strict=True))
    assert exact.norm_squared == (alpha * y) @ sums == alpha.sum() - np.dot(caps, slack)
    assert sums.astype(float) == pytest.approx(gram.astype(float) @ fit.coefficients, abs=1e-3)
    direction = np.random.default_rng(seed).normal(size=len(y))
    spread = np.abs(extreme_alpha(fit, direction) - extreme_alpha(fit, -direction)).max()
    assert exact.alpha_unique == (spread < 1e-5)


@pytest.mark.parametrize(
    ("square", "root"),
    [(F(1), "1"), (F(1, 2), "√2/2"), (F(45, 100), "3√5/10"), (F(1009**2), "1009"), (F(0), "0")],
)
def test_roots_are_reduced(square, root):
    assert written(square_root(square)) == root


def test_bounded_least_squares_is_as_near_as_scipys():
    random = np.random.default_rng(0)
    for rows, columns in random.integers(1, 9, size=(60, 2)):
        A, target = random.integers(-2, 3, size=(rows, columns)) + 0.0, random.normal(size=rows)
        low = random.choice([-np.inf, -0.3, 0, 0.1], size=columns)
        high = random.choice([0.2, 1, np.inf], size=columns)
        x = bounded_least_squares(A, target, low, high)
        assert (low <= x).all() and (x <= high).all()
        assert 0.5 * np.sum((A @ x - target) ** 2) <= lsq_linear(A, target, (low, high)).cost + 1e-9
