"""The SVMs. Each states its dual as the solver's program, and reads its f from the solution."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, Context
from enum import Flag, auto
from typing import ClassVar

import numpy as np

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.model.tasks import CLASSES, NOVELTY, REGRESSION, Task
from svm_core.solver.dual import EPSILON
from svm_core.solver.feasibility import pour, scattered
from svm_core.solver.program import Program, Solution

ROUNDING = 1e-12  # relative
MAX_LIFT = 1e-7  # of a one-class b, relative


class Ability(Flag):
    """What a view, or a shortcut, may need of a model."""

    NONE = 0
    BOUNDARY = auto()  # f = 0 parts the space
    MARGINS = auto()  # and f = ±1 are the margins of two classes
    HINGE = auto()  # it minimises ½‖w‖² + C Σ hinge, at the C that is set
    HARD_MARGIN = auto()  # C may be infinite
    NU_BOUNDS = auto()  # ν lies between the shares of bound points and of support vectors
    IGNORES_IDLE = auto()  # leaving out a point with alpha = 0 leaves the optimum as it is


@dataclass(frozen=True)
class Formulation(ABC):
    """A model's record. Its fields are its parameters."""

    name: ClassVar[str]
    title: ClassVar[str]
    task: ClassVar[Task]
    abilities: ClassVar[Ability]
    estimator: ClassVar[str]  # ours, in svm_core
    twin: ClassVar[str]  # scikit-learn's, in sklearn.svm

    @classmethod
    def can(cls, needs: Ability) -> bool:
        return needs in cls.abilities

    @classmethod
    def parameters(cls) -> list[str]:
        return list(cls.__match_args__)  # the fields' names

    @property
    def price(self) -> float:
        """The program's bound on a point of weight 1."""
        return float(getattr(self, "C", 1.0))

    @abstractmethod
    def program(self, y: Floats, weights: Floats) -> Program:
        """A point of weight 0 gets no variable."""

    def read(self, solution: Solution, y: Floats, weights: Floats) -> tuple[Solution, float]:
        """The solution in f's own scale, and C: the bound there on a point of weight 1."""
        return solution, self.price

    def tube(self, solution: Solution) -> float:
        """ε: how far f may be from a target for free."""
        return 0.0

    def slack(self, y: Floats, values: Floats) -> Floats:
        return self.task.slack(y, values, getattr(self, "epsilon", 0.0))


@dataclass(frozen=True)
class CSVC(Formulation):
    """Maximise Σ alpha − ½‖w‖² over 0 <= alpha <= C weight, with Σ alpha y = 0. beta is alpha y."""

    name, title, task = "svc", "C-SVM", CLASSES
    estimator, twin = "KernelSVM", "SVC"
    abilities = (
        Ability.BOUNDARY
        | Ability.MARGINS
        | Ability.HINGE
        | Ability.HARD_MARGIN
        | Ability.IGNORES_IDLE
    )
    C: float = 1.0

    def program(self, y: Floats, weights: Floats) -> Program:
        rows = (weights > 0).nonzero()[0]
        signs = y.take(rows)
        ends = self.price * weights.take(rows) * signs
        low, high = np.minimum(ends, 0.0), np.maximum(ends, 0.0)
        return Program(rows=rows, linear=signs, low=low, high=high)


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
            start=np.concatenate([_filled(weights[own], total) for own in classes]) * y[rows],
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


@dataclass(frozen=True)
class SVR(Formulation):
    """Minimise ½‖w‖² + C Σ weight max(0, |y − f| − ε).

    Each point has two variables: one pulls f up to y − ε, and the other down to y + ε.
    """

    name, title, task = "svr", "Regression", REGRESSION
    estimator, twin = "KernelSVR", "SVR"
    abilities = Ability.IGNORES_IDLE
    C: float = 1.0
    epsilon: float = 0.1

    def program(self, y: Floats, weights: Floats) -> Program:
        if math.isinf(self.C):
            raise InputError("Regression needs a finite C.")
        rows = (weights > 0).nonzero()[0]
        # b absorbs the target's mean, which would cost digits.
        targets, caps = y[rows] - np.average(y, weights=weights), self.price * weights[rows]
        return Program(
            rows=np.concatenate([rows, rows]),
            linear=np.concatenate([targets - self.epsilon, targets + self.epsilon]),
            low=np.concatenate([0 * caps, -caps]),
            high=np.concatenate([caps, 0 * caps]),
        )

    def read(self, solution: Solution, y: Floats, weights: Floats) -> tuple[Solution, float]:
        mean = float(np.average(y, weights=weights))
        values, primal = solution.values + mean, solution.primal
        alpha, outside = np.abs(solution.coefficients), np.abs(y - values) - self.epsilon
        rounding = EPSILON * float(np.abs(y).max(initial=0.0, where=weights > 0))
        if alpha.any():
            # C multiplies the rounding in f, so count it against each point that it could put out.
            rounding += solution.drift * float(np.linalg.norm(alpha) / alpha.sum())
            primal += self.price * float(weights @ (outside + rounding).clip(0.0, rounding))
        elif outside[weights > 0].max() <= 4 * rounding:
            primal = 0.0  # a flat f that only rounding keeps out of the tube
        moved = replace(solution, intercept=solution.intercept + mean, values=values, primal=primal)
        return moved, self.price

    def tube(self, solution: Solution) -> float:
        return self.epsilon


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
        start = _filled(caps, total)
        return Program(rows=rows, linear=zeros, low=zeros, high=caps, totals=(total,), start=start)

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


def _filled(caps: Floats, total: float) -> Floats:
    """Alphas that sum to ``total``, nearly all at a bound, and spread through a sorted file."""
    alpha, order = np.zeros(len(caps)), scattered(len(caps))
    poured, _ = pour(alpha, caps, order, float(total))
    alpha[order[: len(poured)]] = poured
    return alpha


FORMULATIONS: dict[str, type[Formulation]] = {
    kind.name: kind for kind in (CSVC, NuSVC, SVR, OneClass)
}


def models_that(needs: Ability) -> list[type[Formulation]]:
    return [kind for kind in FORMULATIONS.values() if kind.can(needs)]
