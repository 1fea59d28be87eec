"""What the solver takes and what it gives back."""

import math
import sys
from dataclasses import dataclass

from svm_core.arrays import Floats, Ints

EPSILON = sys.float_info.epsilon
# Work is counted, not timed, so that results repeat. A unit takes one or two nanoseconds.
SLICE = 20_000_000  # between two pauses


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
    offset: float = 0.0  # taken off ``linear`` to save digits; the solution's f gets it back
    leeway: float = math.inf  # how far beyond ``linear`` the ascent may aim, to clear rounding

    @property
    def edges(self) -> tuple[int, ...]:
        """Group g is the variables from edges[g] to edges[g + 1]."""
        return (0, *self.splits, len(self.rows))


@dataclass(frozen=True, eq=False, kw_only=True)
class Solution:
    """A feasible point of a program, as f(x) = Σ coefficients k(X, x) + intercept."""

    coefficients: Floats  # for each point, the sum of its variables
    intercept: float  # the mean of the equalities' multipliers, with the offset
    values: Floats  # f at each point
    weights: Floats | None  # w over the kernel's explicit features, if it has them
    norm_squared: float  # ‖w‖²
    primal: float  # at most, with all that rounding may hide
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
