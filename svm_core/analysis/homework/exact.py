"""A small C-SVM's solution in fractions.

The solver's fit only suggests which points are idle, free and bound. That makes the KKT conditions
a linear system, whose solution is then held to all of them in exact arithmetic. Numbers are taken
as they are written, so 0.1 is 1/10.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.analysis.homework import algebra
from svm_core.analysis.homework.bounded import bounded_least_squares
from svm_core.arrays import Bools, Floats
from svm_core.formula.exact import Exact, Inexact, as_typed, fraction
from svm_core.formula.expansion import MAX_COLUMNS, inner, letters
from svm_core.model.fit import Fit
from svm_core.model.formulations import CSVC
from svm_core.model.kernels import Mapped

Fractions = NDArray[Any]

MAX_POINTS, MAX_FREE = 40, 12
DUST = 1e-7  # of the largest alpha: this near a bound, the solver may have meant the bound
CLOSENESS = 1e-9  # an alpha that the system leaves open starts as a fraction this near the solver's
WALKS = 12  # to the corners of the set of optima, in search of a simple one

as_fractions: Callable[[Floats], Fractions] = np.frompyfunc(as_typed, 1, 1)


@dataclass(frozen=True, eq=False)
class ExactSolution:
    alpha: list[Fraction]
    b: Fraction
    norm_squared: Fraction
    b_range: tuple[Fraction, Fraction]  # every b in it is optimal
    alpha_unique: bool
    gram: Fractions
    features: list[list[Exact]] | None  # φ of each point, where ``feature_space`` has a map
    w: list[Exact] | None
    f: Exact | None  # expanded, where it is a polynomial


def exact_steps(fit: Fit) -> Iterator[ExactSolution | None]:
    """None after each slice of work, and last the solution, if one meets the KKT conditions."""
    yield None
    small = len(fit.y) <= MAX_POINTS and fit.X.shape[1] <= MAX_COLUMNS
    if not (small and isinstance(fit.formulation, CSVC) and fit.kernel.convex):
        return
    problem = _Problem(fit)
    with suppress(Inexact):
        yield from problem.fill_gram()
        for dust in (DUST * fit.alpha.max(), 0.0):
            bound = (fit.caps > 0) & (fit.alpha >= fit.caps - dust)
            free = (fit.alpha > dust) & ~bound
            if free.sum() <= MAX_FREE and problem.b_range(alpha := problem.solve(free, bound)):
                yield from problem.solution(alpha)
                return


class _Problem:
    def __init__(self, fit: Fit) -> None:
        self.fit, self.X, self.y = fit, as_fractions(fit.X).tolist(), as_fractions(fit.y)
        hard = math.isinf(fit.C)
        self.caps: Any = (
            fit.caps if hard else np.array(as_typed(fit.C)) * as_fractions(fit.sample_weight)
        )
        self.gram: Fractions = np.empty((len(self.y), len(self.y)), dtype=object)
        self.space = algebra.feature_space(fit.kernel, fit.X.shape[1])
        self.features: list[list[Exact]] | None = None

    def fill_gram(self) -> Iterator[None]:
        kernel, X = self.fit.kernel, self.X
        if self.space:
            self.features = [algebra.features(self.space, x) for x in X]
        for n in range(len(X)):
            for m in range(n + 1):
                if self.features and isinstance(kernel, Mapped):
                    value = inner(self.features[n], self.features[m])
                else:
                    value = algebra.kernel_value(kernel, X[n], X[m])
                self.gram[n, m] = self.gram[m, n] = fraction(value)
            if n % 4 == 3:
                yield None

    def solve(self, free: Bools, bound: Bools) -> Fractions:
        """The alphas for which every free point is on its margin, and Σ alpha y = 0."""
        y, guesses = self.y, self.fit.alpha[free]
        alpha: Fractions = np.where(bound, self.caps, np.array(Fraction(0)))
        fixed = alpha * y
        # The unknowns are b and the free alphas.
        system = np.full((len(guesses) + 1, len(guesses) + 2), Fraction(0))
        system[:-1, 0], system[:-1, 1:-1] = Fraction(1), self.gram[free][:, free] * y[free]
        system[:-1, -1] = y[free] - self.gram[free] @ fixed
        system[-1, 1:-1], system[-1, -1] = y[free], -fixed.sum()
        defaults = [Fraction(0), *map(_simplest, guesses.tolist())]
        alpha[free] = _eliminate(system, np.array(defaults))[1:]
        return alpha

    def b_range(self, alpha: Fractions) -> tuple[Fraction, Fraction] | None:
        """The values of b with which alpha meets the KKT conditions."""
        y, caps, coefficients = self.y, self.caps, alpha * self.y
        if (alpha < 0).any() or (alpha > caps).any() or coefficients.sum() != 0:
            return None
        levels = y - self.gram @ coefficients  # the b that would put each point on its margin
        outside, inside = alpha < caps, alpha > 0  # y f >= 1, and y f <= 1
        lows, highs = np.where(y > 0, outside, inside), np.where(y > 0, inside, outside)
        if not (lows.any() and highs.any()):
            return None
        low, high = levels[lows].max(), levels[highs].min()
        return (low, high) if low <= high else None

    def solution(self, alpha: Fractions) -> Iterator[ExactSolution | None]:
        """From any optimum. They all have the same w, and so the same f."""
        b_range = self.b_range(alpha)
        assert b_range is not None
        b, sums = (b_range[0] + b_range[1]) / 2, self.gram @ (alpha * self.y)
        unique = self._is_unique(alpha, on_margin=(self.y - sums == b) & (self.caps > 0))
        optima = [alpha]
        for corner in () if unique else self._corners(alpha):
            optima.append(corner)
            yield None
        alpha = min(optima, key=lambda each: len("".join(map(str, each))))
        coefficients = alpha * self.y
        by_feature = zip(*self.features or (), strict=True)
        w = [inner(coefficients.tolist(), feature) for feature in by_feature] or None
        f: Exact | None = b
        x = letters(len(self.X[0]))
        try:
            for n in np.flatnonzero(alpha).tolist():
                f += algebra.kernel_value(self.fit.kernel, self.X[n], x) * coefficients[n]
                yield None
        except Inexact:
            f = None
        yield ExactSolution(
            alpha=alpha.tolist(),
            b=b,
            norm_squared=coefficients @ sums,
            b_range=b_range,
            alpha_unique=unique,
            gram=self.gram,
            features=self.features,
            w=w,
            f=f,
        )

    def _corners(self, optimum: Fractions) -> Iterator[Fractions]:
        """Optima with as few free alphas as can be, which only the points' coordinates fix."""
        free = np.flatnonzero((optimum > 0) & (optimum < self.caps))
        # A change of the free alphas keeps w and Σ alpha y if these rows send it to 0.
        rows, pivots = _row_reduced((self.gram[free][:, free] + 1) * self.y[free], len(free))
        rows = rows[: len(pivots)]
        for walk in range(min(WALKS, 2 * len(free))):
            alpha, order = optimum.copy(), np.roll(np.arange(len(free)), walk // 2)
            while (change := _null_vector(rows[:, order])) is not None:
                moving, change = free[order], change * (-1) ** walk
                room = np.where(change < 0, alpha[moving], self.caps[moving] - alpha[moving])
                alpha[moving] += change * min(room[change != 0] / abs(change[change != 0]))
                order = order[(alpha[moving] > 0) & (alpha[moving] < self.caps[moving])]
            yield alpha

    def _is_unique(self, alpha: Fractions, on_margin: Bools) -> bool:
        """Whether no change of the alphas on the margin keeps w and Σ alpha y, within the box."""
        y, gram = self.y[on_margin], self.gram[on_margin][:, on_margin]
        rises, falls = (alpha < self.caps)[on_margin], (alpha > 0)[on_margin]
        # The free points' columns first. A change keeps both if this matrix sends it to 0.
        order = np.argsort(~(rises & falls), kind="stable")
        reduced, pivots = _row_reduced(((gram + 1) * y)[:, order], len(y))
        free = int((rises & falls).sum())
        if pivots[:free] != list(range(free)):
            return False
        # The others can move only inwards. Look for such a move, of total size 1.
        inwards = np.where(rises, 1, -1)[order][free:]
        rest: Floats = (reduced[free : len(pivots), free:] * inwards).astype(float)
        A = np.vstack([rest / np.abs(rest).max(axis=1, keepdims=True, initial=1), inwards**2])
        target, zeros = np.eye(len(A))[-1], np.zeros(len(inwards))
        move = bounded_least_squares(A, target, zeros, zeros + 1)
        return bool(np.abs(A @ move - target).max() > 1e-10)


def _simplest(value: float) -> Fraction:
    candidates = (Fraction(value).limit_denominator(10**digits) for digits in range(1, 16))
    near = (each for each in candidates if abs(each - value) <= CLOSENESS * value)
    return next(near, Fraction(value))


def _row_reduced(matrix: Fractions, columns: int) -> tuple[Fractions, list[int]]:
    """Gauss-Jordan elimination on the first columns, and those of them that got a pivot."""
    matrix, pivots = matrix.copy(), list[int]()
    for column in range(columns):
        rank = len(pivots)
        if len(candidates := rank + np.flatnonzero(matrix[rank:, column])):
            matrix[[rank, candidates[0]]] = matrix[[candidates[0], rank]]
            row = matrix[rank] / matrix[rank, column]
            matrix -= np.outer(matrix[:, column], row)
            matrix[rank] = row
            pivots.append(column)
    return matrix, pivots


def _null_vector(matrix: Fractions) -> Fractions | None:
    count = matrix.shape[1]
    reduced, pivots = _row_reduced(matrix, count)
    if len(pivots) == count:
        return None
    spare, vector = min({*range(count)} - {*pivots}), np.full(count, Fraction(0))
    vector[spare], vector[pivots] = Fraction(1), -reduced[: len(pivots), spare]
    return vector


def _eliminate(system: Fractions, defaults: Fractions) -> Fractions:
    """A solution, if there is any. Unknowns that the equations leave open take their default."""
    reduced, pivots = _row_reduced(system, len(defaults))
    solution, rows = defaults.copy(), reduced[: len(pivots)]
    solution[pivots] = Fraction(0)
    solution[pivots] = rows[:, -1] - rows[:, :-1] @ solution
    return solution
