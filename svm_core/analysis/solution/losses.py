"""Losses as functions of t = y f(x), and a fit's objective as regulariser plus error."""

import math
from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Floats
from svm_core.model.fit import Fit

ON_MARGIN = 1e-6  # a y f(x) this near to 1 is 1, as far as the solver can tell


def hinge(t: Floats) -> Floats:
    return np.maximum(0.0, 1.0 - t)


def zero_one(t: Floats) -> Floats:
    return (t < 0).astype(float)


def squared(t: Floats) -> Floats:
    """(y − f)², which is (1 − t)² since y² = 1."""
    return (1.0 - t) ** 2


def logistic(t: Floats) -> Floats:
    """In bits, so that it passes through (0, 1) like the others."""
    return np.logaddexp(0.0, -t) / math.log(2)


@dataclass(frozen=True, eq=False)
class Objective:
    slack: Floats
    regulariser: float  # ½‖w‖²
    error: float  # C Σξ, each ξ times its point's weight

    @classmethod
    def of(cls, fit: Fit) -> "Objective":
        """Without the slack of rounding, which a large C would blow up."""
        slack = np.where(fit.slack > ON_MARGIN, fit.slack, 0.0)
        total = float(slack @ fit.sample_weight)
        regulariser = 0.0 if fit.flat else fit.norm_squared / 2
        return cls(slack, regulariser, fit.C * total if total else 0.0)

    @property
    def total(self) -> float:
        return self.regulariser + self.error


def margin_of(fit: Fit) -> float:
    """r = 1/‖w‖: infinite where w is 0, and NaN where the kernel gives w no length."""
    if fit.flat:
        return math.inf
    return fit.margin if fit.kernel.convex and fit.norm_squared > 0 else math.nan
