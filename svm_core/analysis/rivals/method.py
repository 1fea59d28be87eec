"""What a linear method takes and gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from svm_core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Linear:
    """f(x) = ⟨weights, φ(x)⟩ + intercept."""

    weights: Floats
    intercept: float
    objective: float
    converged: bool


Steps = Iterator[Linear | None]  # after each slice of work, the best so far or nothing new
Method = Callable[[Floats, Floats, Floats], Steps]  # of the features, y and each point's C
