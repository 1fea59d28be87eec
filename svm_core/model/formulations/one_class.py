"""The SVM that finds a region which holds most of the points."""

from dataclasses import dataclass, replace

import numpy as np

from svm_core.arrays import Floats
from svm_core.model.formulations.record import NU_BOUNDS, ROUNDING, Ability, Formulation, Sheet
from svm_core.model.tasks import NOVELTY
from svm_core.solver.program import Program, Solution

MAX_LIFT = 1e-7  # of b, relative


@dataclass(frozen=True)
class OneClass(Formulation):
    """Minimise ½‖w‖² over 0 <= alpha <= weight, with Σ alpha = ν Σ weight. f >= 0 inside."""

    name, title, task = "one-class", "One-class", NOVELTY
    estimator, twin = "OneClassSVM", "OneClassSVM"
    abilities = Ability.BOUNDARY | Ability.NU_BOUNDS
    nu: float = 0.5

    def program(self, y: Floats, weights: Floats) -> Program:
        rows = (weights > 0).nonzero()[0]
        caps, zeros = weights[rows], np.zeros(len(rows))
        total = float(self.nu * caps.sum())
        return Program(rows=rows, linear=zeros, low=zeros, high=caps, totals=(total,))

    def read(self, solution: Solution, y: Floats, weights: Floats) -> tuple[Solution, float]:
        """Free points lie on the boundary. Raise b by a hair, so that they count as inside."""
        size = abs(solution.intercept)
        lowest = solution.values[solution.coefficients < weights].min(initial=0.0)
        lift = min(solution.drift + ROUNDING * size - float(lowest), MAX_LIFT * size)
        values = solution.values + lift
        relief = weights @ (np.minimum(values, 0.0) - np.minimum(solution.values, 0.0))
        primal = solution.primal + float(lift * solution.coefficients.sum() - relief)
        lifted = replace(
            solution, intercept=solution.intercept + lift, values=values, primal=primal
        )
        return lifted, self.price

    def sheet(self, function: str, kernel: str) -> Sheet:
        return {
            "Normal where f ≥ 0": [r"f(x) = \sum \alpha_n k(x_n, x) + $b"],
            "Dual": [
                r"\min\ \tfrac12 \|w\|^2, \quad w = \sum \alpha_n \phi(x_n)",
                r"0 \le \alpha_n \le 1, \quad \sum \alpha_n = \nu N = $sum_alpha",
            ],
            **NU_BOUNDS,
            "Kernel": [kernel],
        }
