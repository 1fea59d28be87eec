"""What a dual point proves: b, and the primal objective that bounds the optimum from above."""

import numpy as np

from svm_core.arrays import Floats
from svm_core.solver.dual import EPSILON, Dual, free_points
from svm_core.solver.jit import jit


@jit()
def bias(dual: Dual) -> float:
    """b from the free points; with none, the middle of the interval that the others allow."""
    free, total = free_points(dual), 0.0
    for n in free:
        total += dual.gradient[n]
    if len(free):
        return total / len(free)
    least, most = -np.inf, np.inf
    for n, gradient in enumerate(dual.gradient):
        if dual.beta[n] == dual.low[n]:
            least = max(least, gradient)
        else:
            most = min(most, gradient)
    return most if least == -np.inf else least if most == np.inf else 0.5 * (least + most)


@jit("reassoc")
def _objective(norm_squared: float, margins: Floats, C: float, multiple: float) -> float:
    slack = 0.0
    for n in range(len(margins)):
        shortfall = 1.0 - multiple * margins[n]
        slack += 0.0 if shortfall < 0.0 else shortfall
    return 0.5 * multiple**2 * norm_squared + (0.0 if slack == 0.0 else C * slack)


@jit()
def primal(norm_squared: float, margins: Floats, alpha: Floats, C: float) -> float:
    """The primal objective at (w, b), or at a multiple of it if that is lower.

    Every multiple is a valid bound. At a large C, one just above 1 clears the slack that
    rounding leaves on the points of the margin.
    """
    closest, lowest = 1.0, _objective(norm_squared, margins, C, 1.0)
    for n in range(len(margins)):
        if (alpha[n] < C) & (margins[n] < closest):
            closest = margins[n]
    if 1e-6 < closest < 1 and norm_squared > 0:
        return min(lowest, _objective(norm_squared, margins, C, (1 + 2 * EPSILON) / closest))
    return lowest
