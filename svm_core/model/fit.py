"""A solution of the dual, with its certificate."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.model import rounding
from svm_core.model.formulations import Formulation
from svm_core.model.kernels import Kernel
from svm_core.model.outcomes import Cure, cures_for, explain
from svm_core.model.outcomes import Outcome as Outcome
from svm_core.solver.gram import expansion
from svm_core.solver.program import Solution

IDLE, FREE, BOUND = range(3)
STATUS_NAMES = ("idle", "free", "bound")


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit(Solution):
    """A solution, with the question that it answers."""

    X: Floats
    y: Floats  # ±1, the target of a regression, or all ones
    sample_weight: Floats
    kernel: Kernel
    formulation: Formulation
    C: float  # the bound on alpha at a weight of 1
    outcome: Outcome

    @cached_property
    def alpha(self) -> Floats:
        return np.abs(self.coefficients)

    @cached_property
    def caps(self) -> Floats:
        """Each alpha's upper bound."""
        if math.isinf(self.C):
            return np.where(self.sample_weight > 0, math.inf, 0.0)
        return self.C * self.sample_weight

    @property
    def converged(self) -> bool:
        return self.outcome in (Outcome.SOLVED, Outcome.STATIONARY)

    @property
    def message(self) -> str:
        """The outcome, and what would help if it stopped."""
        return self.message_without()

    def message_without(self, *cures: Cure) -> str:
        """For a caller that cannot offer some cures, or has applied them already."""
        return explain(self.outcome, [cure for cure in self.cures if cure not in cures])

    @cached_property
    def cures(self) -> list[Cure]:
        return cures_for(self.outcome, self.formulation, self.kernel, self.X)

    @property
    def has_function(self) -> bool:
        """Whether there is an f to show. A tube that holds every point has f but no support."""
        return self.converged or len(self.support) > 0

    @cached_property
    def support(self) -> Ints:
        """The support vectors' rows. The solver leaves idle points at exactly 0."""
        return (self.alpha > 0).nonzero()[0]

    @cached_property
    def status(self) -> Ints:
        """IDLE, FREE or BOUND for each point."""
        return np.where(self.alpha > 0, np.where(self.alpha < self.caps, FREE, BOUND), IDLE)

    @property
    def margins(self) -> Floats:
        return self.y * self.values

    @property
    def slack(self) -> Floats:
        return self.formulation.slack(self.y, self.values)

    @cached_property
    def misclassified(self) -> Ints:
        """For one class, the points outside. A regression has none."""
        if self.formulation.task == "regression":
            return np.zeros(0, np.int64)
        return np.flatnonzero(predict(self.values) != self.y)

    @property
    def errors(self) -> int:
        return len(self.misclassified)

    @property
    def margin(self) -> float:
        """r = 1/‖w‖, in the kernel's feature space."""
        return self.norm_squared**-0.5 if self.norm_squared > 0 else math.inf

    @cached_property
    def flat(self) -> bool:
        """Whether w = 0, as far as the solver can tell, so that f is the same everywhere."""
        return rounding.is_flat(self)

    @property
    def constant(self) -> float:
        """f, if it is flat."""
        value = float(self.values[self.sample_weight > 0].mean())
        is_noise = self.formulation.task != "regression" and abs(value) < rounding.FAINT
        return 0.0 if is_noise else value

    def decision(self, Z: Floats) -> Floats:
        """f at each row of Z. However small, it has its true sign, or is 0 if that is rounding."""
        support, values = self.support, np.full(len(Z), self.intercept)
        if len(support) == 0:  # with no boundary, the features may well overflow
            return values
        if self.weights is None:
            values += expansion(self.kernel, Z, self.X[support], self.coefficients[support])
        elif self.flat:
            return np.full(len(Z), self.constant)
        else:
            values += self.weights @ self.kernel.feature_map(Z)
        faint = np.abs(values) < rounding.FAINT * min(1.0, self.alpha.sum())
        if faint.any():
            values[faint] = rounding.faint_decision(self, Z[faint])
        return values


def predict(values: Floats) -> Floats:
    """f = 0 predicts +1."""
    return np.where(values >= 0, 1.0, -1.0)
