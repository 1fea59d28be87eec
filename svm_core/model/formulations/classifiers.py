"""The SVMs that part two classes."""

import math
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, Context

import numpy as np

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.model.formulations.record import NU_BOUNDS, ROUNDING, Ability, Formulation, Sheet
from svm_core.model.tasks import CLASSES
from svm_core.solver.ascent.variables import signed_boxes
from svm_core.solver.jit import plain
from svm_core.solver.program import Program, Solution


@dataclass(frozen=True)
class CSVC(Formulation):
    """Maximise Σ alpha − ½‖w‖² over 0 <= alpha <= C weight, with Σ alpha y = 0. beta is alpha y."""

    name, title, task = "svc", "C-SVM", CLASSES
    estimator, twin = "KernelSVM", "SVC"
    source = "Mathematics for Machine Learning"
    abilities = (
        Ability.BOUNDARY
        | Ability.MARGINS
        | Ability.HINGE
        | Ability.HARD_MARGIN
        | Ability.IGNORES_IDLE
    )
    C: float = 1.0

    def program(self, y: Floats, weights: Floats) -> Program:
        rows, signs, low, high = signed_boxes(plain(y), plain(weights), self.price)
        return Program(rows=rows, linear=signs, low=low, high=high)

    def sheet(self, function: str, kernel: str) -> Sheet:
        hard = [r"\min\ \tfrac12 \|w\|^2 = $primal", r"y_n f(x_n) \ge 1"]
        soft = [
            r"\min\ \tfrac12 \|w\|^2 + C \sum \xi_n = $primal",
            r"\xi_n = \max\{0, 1 - y_n f(x_n)\}, \quad \sum \xi_n = $sum_slack",
        ]
        is_hard = math.isinf(self.C)
        primal = "Hard margin (12.18, 12.19)" if is_hard else "Soft margin (12.26, 12.28)"
        return {
            "Classifier: the sign of f (12.2)": [function],
            "Kernel, ⟨φ(x), φ(z)⟩ (12.52)": [kernel],
            "Margin, half the width (12.14)": [r"r = 1/\|w\| = 1/$norm = $margin"],
            primal: hard if is_hard else soft,
            "Dual (12.38, 12.41)": [
                r"\max\ \sum \alpha_n - \tfrac12 \|w\|^2 = $dual",
                r"\sum \alpha_n y_n = 0, \quad 0 \le \alpha_n \le C = $C",
                r"w = \sum \alpha_n y_n \phi(x_n), \quad \sum \alpha_n = $sum_alpha",
            ],
            "KKT cases, and their points": [
                r"\begin{array}{ccc} \alpha = 0 & 0 < \alpha < C & \alpha = C \\"
                r"y f \ge 1 & y f = 1 & y f \le 1 \\ $n_idle & $n_free & $n_bound \end{array}"
            ],
            "Closest hull points, if apart (12.46, 12.47)": [
                r"w_\text{hard} = 2(c - d)/\|c - d\|^2, \quad r = \tfrac12 \|c - d\|"
            ],
        }


@dataclass(frozen=True)
class NuSVC(Formulation):
    """Minimise ½‖w‖² over 0 <= alpha <= weight, with Σ alpha = ν Σ weight / 2 in each class.

    Divided by its margin ρ, the solution is the C-SVM's at C = 1/ρ (Schölkopf et al. 2000).
    """

    name, title, task = "nu", "ν-SVM", CLASSES
    estimator, twin = "NuSVM", "NuSVC"
    abilities = Ability.BOUNDARY | Ability.MARGINS | Ability.NU_BOUNDS
    nu: float = 0.5

    @staticmethod
    def largest_feasible(y: Floats, weights: Floats) -> float:
        """Twice the lighter class's share of the weight."""
        return float(2 * min(weights[y > 0].sum(), weights[y < 0].sum()) / weights.sum())

    def program(self, y: Floats, weights: Floats) -> Program:
        if self.nu > (largest := self.largest_feasible(y, weights)) * (1 + ROUNDING):
            raise InfeasibleNu(self.nu, largest)
        classes = [((sign * y > 0) & (weights > 0)).nonzero()[0] for sign in (1, -1)]
        total = min(self.nu * weights.sum() / 2, *(weights[own].sum() for own in classes))
        rows = np.concatenate(classes)
        ends = weights[rows] * y[rows]
        return Program(
            rows=rows,
            linear=np.zeros(len(rows)),
            low=np.minimum(ends, 0),
            high=np.maximum(ends, 0),
            totals=(float(total), -float(total)),
            splits=(len(classes[0]),),
        )

    def read(self, solution: Solution, y: Floats, weights: Floats) -> tuple[Solution, float]:
        rho = (solution.biases[1] - solution.biases[0]) / 2
        C = 1 / max(abs(rho), 1e-100) if rho else 1.0
        # Both objectives hold the term −ρ Σ alpha. Without it they are the C-SVM's.
        term = rho * float(np.abs(solution.coefficients).sum())
        scaled = replace(
            solution,
            coefficients=C * solution.coefficients,
            intercept=C * solution.intercept,
            values=C * solution.values,
            weights=None if solution.weights is None else C * solution.weights,
            norm_squared=C * C * solution.norm_squared,
            primal=C * C * (solution.primal + term) if rho > 0 else math.inf,
            dual=C * C * (solution.dual + term),
            drift=C * solution.drift,
        )
        return scaled, C

    def sheet(self, function: str, kernel: str) -> Sheet:
        return {
            "The ν-SVM": [
                r"\min\ \tfrac12 \|w\|^2 - \nu \rho + \tfrac1N \sum \xi_n",
                r"y_n f(x_n) \ge \rho - \xi_n, \quad \xi_n \ge 0",
            ],
            **NU_BOUNDS,
            "Divided by ρ, it is the C-SVM": [r"C = 1/N\rho = $equivalent_c", function],
            "Kernel": [kernel],
        }


class InfeasibleNu(InputError):
    def __init__(self, nu: float, largest: float, classes: str = "these classes") -> None:
        super().__init__(nu, largest, classes)
        self.nu, self.largest, self.classes = nu, largest, classes

    def __str__(self) -> str:
        # Rounded down, so that it is accepted when typed in.
        shown = Context(4, ROUND_DOWN).create_decimal(self.largest * (1 + ROUNDING / 2))
        return (
            f"ν = {self.nu:g} is infeasible for {self.classes}. The largest feasible ν is "
            f"{float(shown):g}, twice the smaller class's share."
        )
