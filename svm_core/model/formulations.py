"""The SVMs. Each states its dual as the solver's program, and reads its f from the solution."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import ClassVar

import numpy as np

from svm_core.arrays import Floats
from svm_core.solver.program import Program, Solution


@dataclass(frozen=True)
class Formulation(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    task: ClassVar[str]  # "classes", "regression" or "novelty"

    @classmethod
    def parameters(cls) -> list[str]:
        return [field.name for field in fields(cls)]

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

    def slack(self, y: Floats, values: Floats) -> Floats:
        return np.maximum(0.0, 1.0 - y * values)


@dataclass(frozen=True)
class CSVC(Formulation):
    """Maximise Σ alpha − ½‖w‖² over 0 <= alpha <= C weight, with Σ alpha y = 0. beta is alpha y."""

    name, title, task = "svc", "C-SVM", "classes"
    C: float = 1.0

    def program(self, y: Floats, weights: Floats) -> Program:
        rows = (weights > 0).nonzero()[0]
        signs = y[rows]
        ends = self.price * weights[rows] * signs
        return Program(rows=rows, linear=signs, low=np.minimum(ends, 0), high=np.maximum(ends, 0))


FORMULATIONS: dict[str, type[Formulation]] = {kind.name: kind for kind in (CSVC,)}
