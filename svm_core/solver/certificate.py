"""What a dual point proves: b, and the primal objective that bounds the optimum from above."""

import math

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver.dual import EPSILON, Dual
from svm_core.solver.jit import inner, jit


@jit(allocates=False)
def set_biases(dual: Dual, free: Ints) -> None:
    """b from a group's free variables; with none, the middle of what the others allow."""
    for group in range(len(dual.biases)):
        first, end = dual.edges[group], dual.edges[group + 1]
        total, count = 0.0, 0
        for n in free:
            if first <= n < end:
                total, count = total + dual.gradient[n], count + 1
        if count:
            dual.biases[group] = total / count
            continue
        least, most = -np.inf, np.inf
        for n in range(first, end):
            if dual.beta[n] == dual.low[n]:
                least = max(least, dual.gradient[n])
            else:
                most = min(most, dual.gradient[n])
        middle = 0.5 * (least + most)
        dual.biases[group] = most if least == -np.inf else least if most == np.inf else middle


@jit(allocates=False)
def resolution(beta: Floats, diagonal: Floats, free: Ints) -> float:
    """The violation that rounding the free variables alone may cause."""
    total = largest = 0.0
    for i in free:
        total += beta[i] * beta[i] * abs(diagonal[i])
        largest = max(largest, abs(diagonal[i]))
    return EPSILON * math.sqrt(total) * math.sqrt(largest)


@inner("reassoc", allocates=False)
def _loss(linear: Floats, low: Floats, high: Floats, values: Floats, multiple: float) -> float:
    total = 0.0
    for n in range(len(values)):
        residual, least, most = linear[n] - multiple * values[n], low[n], high[n]
        total += 0.0 if residual == 0.0 else residual * (most if residual > 0.0 else least)
    return total


@jit(allocates=False)
def primal(
    norm_squared: float, beta: Floats, linear: Floats, low: Floats, high: Floats, values: Floats
) -> float:
    """½‖w‖² + Σ max(low r, high r) for r = linear − f, or the same at a multiple of f if lower.

    Every multiple is a valid bound. At a large C, one just above 1 clears the slack that
    rounding leaves on the points of the margin.
    """
    closest = 1.0
    for n in range(len(values)):
        uncapped = (beta[n] == 0.0) | ((low[n] < beta[n]) & (beta[n] < high[n]))
        if uncapped & (values[n] * linear[n] < closest * linear[n] * linear[n]):
            closest = values[n] / linear[n]
    lowest = 0.5 * norm_squared + _loss(linear, low, high, values, 1.0)
    if 1e-6 < closest < 1 and norm_squared > 0:
        multiple = (1 + 2 * EPSILON) / closest
        regulariser = 0.5 * multiple * multiple * norm_squared
        return min(lowest, regulariser + _loss(linear, low, high, values, multiple))
    return lowest


@jit(allocates=False)
def excess(beta: Floats, total: float) -> float:
    """Σ beta − total, or 0 if that is mere rounding. Knuth's two-sum keeps each sum's error."""
    running, lost, size = -total, 0.0, 0.0
    for n in range(len(beta)):
        after = running + beta[n]
        taken = after - running
        lost += (running - (after - taken)) + (beta[n] - taken)
        running, size = after, size + abs(beta[n])
    return running + lost if abs(running + lost) > EPSILON * size else 0.0
