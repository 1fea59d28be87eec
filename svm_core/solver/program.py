"""What the solver takes and what it gives back."""

import math
from dataclasses import dataclass

from svm_core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False, kw_only=True)
class Program:
    """Maximise linear · beta − ½ beta' K beta over low <= beta <= high, with Σ beta fixed.

    Each group of variables has an equality of its own. Every box holds 0, and may be infinite.
    """

    rows: Ints  # each variable's point, so K[m, n] = k(X[rows[m]], X[rows[n]])
    linear: Floats
    low: Floats
    high: Floats
    totals: tuple[float, ...] = (0.0,)  # Σ beta over each group
    splits: tuple[int, ...] = ()  # where the second and later groups begin
    start: Floats | None = None  # a feasible beta, if 0 is not one


@dataclass(frozen=True, eq=False, kw_only=True)
class Solution:
    """A feasible point of a program, as f(x) = Σ coefficients k(X, x) + intercept."""

    coefficients: Floats  # for each point, the sum of its variables
    intercept: float  # the mean of the equalities' multipliers
    values: Floats  # f at each point that has a variable
    weights: Floats | None  # w over the kernel's explicit features, if it has them
    norm_squared: float  # ‖w‖²
    primal: float
    dual: float
    drift: float  # an estimate of the rounding that `values` has gathered
    iterations: int
    biases: tuple[float, ...] = ()  # the multiplier of each of the program's equalities

    @property
    def gap(self) -> float:
        """(primal − dual) / |primal|."""
        if 0 < abs(self.primal) < math.inf:
            return abs(self.primal - self.dual) / abs(self.primal)
        return 0.0 if self.primal == self.dual == 0 else math.inf
