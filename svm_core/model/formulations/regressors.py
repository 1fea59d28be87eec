"""The SVMs that predict a number."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.model.formulations.record import NU_BOUNDS, Ability, Formulation, Sheet
from svm_core.model.tasks import REGRESSION
from svm_core.solver.program import Program, Solution

PREDICTION = r"f(x) = \sum \beta_n k(x_n, x) + $b"
SLACK = r"\xi_n = \max\{0, |y_n - f(x_n)| - \varepsilon\}, \quad \varepsilon = $epsilon"


def _tube_program(y: Floats, weights: Floats, C: float, epsilon: float) -> Program:
    """Each point has two variables: one pulls f up to y − ε, and the other down to y + ε."""
    if math.isinf(C):
        raise InputError("Regression needs a finite C.")
    rows = (weights > 0).nonzero()[0]
    mean = float(np.average(y[rows], weights=weights[rows]))  # which would cost digits
    targets, caps = y[rows] - mean, C * weights[rows]
    return Program(
        rows=np.concatenate([rows, rows]),
        linear=np.concatenate([targets - epsilon, targets + epsilon]),
        low=np.concatenate([0 * caps, -caps]),
        high=np.concatenate([caps, 0 * caps]),
        offset=mean,
    )


@dataclass(frozen=True)
class SVR(Formulation):
    """Minimise ½‖w‖² + C Σ weight max(0, |y − f| − ε)."""

    name, title, task = "svr", "Regression", REGRESSION
    estimator, twin = "KernelSVR", "SVR"
    abilities = Ability.IGNORES_IDLE
    C: float = 1.0
    epsilon: float = 0.1

    def program(self, y: Floats, weights: Floats) -> Program:
        return replace(_tube_program(y, weights, self.C, self.epsilon), leeway=self.epsilon / 2)

    def tube(self, solution: Solution) -> float:
        return self.epsilon

    def sheet(self, function: str, kernel: str) -> Sheet:
        return {
            "Prediction": [PREDICTION],
            "The tube": [r"\min\ \tfrac12 \|w\|^2 + C \sum \xi_n = $primal", SLACK],
            "Dual": [
                r"\max\ \sum (y_n \beta_n - \varepsilon |\beta_n|) - \tfrac12 \|w\|^2",
                r"= $dual, \quad w = \sum \beta_n \phi(x_n)",
                r"\sum \beta_n = 0, \quad \alpha_n = |\beta_n| \le C = $C",
            ],
            "Kernel": [kernel],
        }


@dataclass(frozen=True)
class NuSVR(Formulation):
    """Minimise ½‖w‖² + C Σ weight (ν ε + max(0, |y − f| − ε)), over ε too (Schölkopf et al. 2000).

    The variables that pull up sum to ν C Σ weight / 2, and so do those that pull down. The
    multipliers of these two equalities are b + ε and b − ε.
    """

    name, title, task = "nu-svr", "ν-SVR", REGRESSION
    estimator, twin = "NuSVR", "NuSVR"
    abilities = Ability.NU_BOUNDS
    nu: float = 0.5
    C: float = 1.0

    def program(self, y: Floats, weights: Floats) -> Program:
        program = _tube_program(y, weights, self.C, epsilon=0.0)
        total = self.nu * float(program.high.sum()) / 2
        return replace(program, totals=(total, -total), splits=(len(program.rows) // 2,))

    def tube(self, solution: Solution) -> float:
        above, below = solution.biases or (0.0, 0.0)
        return max(0.0, (above - below) / 2)

    def sheet(self, function: str, kernel: str) -> Sheet:
        return {
            "Prediction": [PREDICTION],
            "The tube, whose width is fitted too": [
                r"\min\ \tfrac12 \|w\|^2 + C (\nu N \varepsilon + \sum \xi_n) = $primal",
                SLACK,
            ],
            **NU_BOUNDS,
            "Dual": [
                r"\max\ \sum y_n \beta_n - \tfrac12 \|w\|^2 = $dual",
                r"\sum \beta_n = 0, \quad \alpha_n = |\beta_n| \le C = $C",
                r"\sum \alpha_n \le \nu N C, \quad w = \sum \beta_n \phi(x_n)",
            ],
            "Kernel": [kernel],
        }
