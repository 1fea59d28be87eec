"""What a model declares. Controls, links, the command, views and exports follow from it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from typing import ClassVar

from svm_core.arrays import Floats
from svm_core.model.tasks import Task
from svm_core.solver.program import Program, Solution

ROUNDING = 1e-12  # relative

# TeX under headings. $name stands for a number of the fit, as in a lesson.
Sheet = Mapping[str, Sequence[str]]
NU_BOUNDS: Sheet = {
    "Points at α’s cap ≤ ν ≤ support vectors": [r"$bound_share \le \nu = $nu \le $support_share"]
}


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
    source: ClassVar[str] = ""  # the book whose equations its sheet numbers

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

    @abstractmethod
    def sheet(self, function: str, kernel: str) -> Sheet:
        """Its formulas, given a classifier's f and the kernel's."""
