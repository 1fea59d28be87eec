"""A small C-SVM's solution in fractions.

The solver's fit only suggests which points are idle, free and bound. That makes the KKT conditions
a linear system, whose solution is then held to all of them in exact arithmetic. Numbers are taken
as they are written, so 0.1 is 1/10.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svm_core.analysis.homework.bounded import bounded_least_squares
from svm_core.arrays import Bools, Floats
from svm_core.model.fit import Fit
from svm_core.model.formulations import CSVC
from svm_core.model.kernels import Kernel, Linear, Polynomial
from svm_core.model.lifted import Lifted

Fractions = NDArray[Any]

MAX_POINTS, MAX_FREE, MAX_COLUMNS = 40, 12, 10
DUST = 1e-7  # of the largest alpha: this near a bound, the solver may have meant the bound
# An alpha that the system leaves open becomes the simplest fraction this near the solver's.
CLOSENESS = (1e-4, 1e-9)
MAX_SQUARE_FACTOR = 1000


@dataclass(frozen=True)
class Exact:
    alpha: list[Fraction]
    b: Fraction
    w: list[Fraction] | None  # for the linear kernel, lifted or not
    norm_squared: Fraction
    b_range: tuple[Fraction, Fraction]  # every b in it is optimal
    alpha_unique: bool


def is_rational(kernel: Kernel) -> bool:
    return isinstance(kernel, Linear | Polynomial | Lifted) and kernel.convex


def exact_solution(fit: Fit) -> Exact | None:
    """None unless fractions were found that satisfy the KKT conditions exactly."""
    small = len(fit.y) <= MAX_POINTS and fit.X.shape[1] <= MAX_COLUMNS
    if not (small and isinstance(fit.formulation, CSVC) and is_rational(fit.kernel)):
        return None
    problem = _Problem(fit)
    for dust in (DUST * fit.alpha.max(), 0.0):
        bound = (fit.caps > 0) & (fit.alpha >= fit.caps - dust)
        free = (fit.alpha > dust) & ~bound
        for closeness in CLOSENESS if free.sum() <= MAX_FREE else ():
            if found := problem.verified(problem.solve(free, bound, closeness)):
                return found
    return None


def square_root(square: Fraction) -> tuple[Fraction, int]:
    """A factor and a whole number, such that the root is factor × √number."""
    outside, inside = Fraction(1, square.denominator), 1
    for part in (square.numerator, square.denominator):
        for factor in range(2, MAX_SQUARE_FACTOR):
            while part and part % factor**2 == 0:
                outside, part = outside * factor, part // factor**2
        if math.isqrt(part) ** 2 == part:
            outside, part = outside * math.isqrt(part), 1
        inside *= part
    return outside, inside


class _Problem:
    def __init__(self, fit: Fit) -> None:
        self.fit, self.y, kernel = fit, _written(fit.y), fit.kernel
        hard = math.isinf(fit.C)
        self.caps = fit.caps if hard else _written(fit.C) * _written(fit.sample_weight)
        X = _written(fit.X)
        self.features = None if isinstance(kernel, Polynomial) else kernel.feature_map(X)
        if isinstance(kernel, Polynomial):
            inner = _written(kernel.scale) * (X @ X.T) + _written(kernel.coef0)
            self.gram: Fractions = inner**kernel.degree
        else:
            self.gram = kernel.gram(X, X)

    def solve(self, free: Bools, bound: Bools, closeness: float) -> Fractions:
        """The alphas for which every free point is on its margin, and Σ alpha y = 0."""
        y, guesses = self.y, self.fit.alpha[free]
        alpha: Fractions = np.where(bound, self.caps, np.array(Fraction(0)))
        fixed = alpha * y
        # The unknowns are b and the free alphas.
        system = np.full((len(guesses) + 1, len(guesses) + 2), Fraction(0))
        system[:-1, 0], system[:-1, 1:-1] = Fraction(1), self.gram[free][:, free] * y[free]
        system[:-1, -1] = y[free] - self.gram[free] @ fixed
        system[-1, 1:-1], system[-1, -1] = y[free], -fixed.sum()
        defaults = [Fraction(0), *(_simplest(guess, closeness) for guess in guesses.tolist())]
        alpha[free] = _eliminate(system, np.array(defaults))[1:]
        return alpha

    def verified(self, alpha: Fractions) -> Exact | None:
        y, caps, coefficients = self.y, self.caps, alpha * self.y
        if (alpha < 0).any() or (alpha > caps).any() or coefficients.sum() != 0:
            return None
        sums = self.gram @ coefficients
        levels = y - sums  # the b that would put each point on its margin
        outside, inside = alpha < caps, alpha > 0  # y f >= 1, and y f <= 1
        lows, highs = np.where(y > 0, outside, inside), np.where(y > 0, inside, outside)
        if not (lows.any() and highs.any()):
            return None
        low, high = levels[lows].max(), levels[highs].min()
        if low > high:
            return None
        b = (low + high) / 2
        return Exact(
            alpha=alpha.tolist(),
            b=b,
            w=None if self.features is None else (self.features @ coefficients).tolist(),
            norm_squared=coefficients @ sums,
            b_range=(low, high),
            alpha_unique=self._is_unique(alpha, on_margin=(levels == b) & (caps > 0)),
        )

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


def _written(values: ArrayLike) -> Any:
    return np.frompyfunc(lambda value: Fraction(str(value)), 1, 1)(values)


def _simplest(value: float, closeness: float) -> Fraction:
    candidates = (Fraction(value).limit_denominator(10**digits) for digits in range(1, 16))
    near = (each for each in candidates if abs(each - value) <= closeness * value)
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


def _eliminate(system: Fractions, defaults: Fractions) -> Fractions:
    """A solution, if there is any. Unknowns that the equations leave open take their default."""
    reduced, pivots = _row_reduced(system, len(defaults))
    solution, rows = defaults.copy(), reduced[: len(pivots)]
    solution[pivots] = Fraction(0)
    solution[pivots] = rows[:, -1] - rows[:, :-1] @ solution
    return solution
