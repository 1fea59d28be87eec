"""What a dual point proves: b, and the primal objective that bounds the optimum from above."""

import math

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver.dual import EPSILON, Dual, free_variables
from svm_core.solver.jit import inner, jit
from svm_core.solver.rows import dot


@inner(allocates=False)
def _set_biases(dual: Dual, free: Ints) -> None:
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


@jit()
def survey(dual: Dual) -> tuple[Ints, float]:
    """Set each b. Returns the free variables, and the violation that rounding them may cause."""
    free = free_variables(dual.beta, dual.low, dual.high)
    _set_biases(dual, free)
    total = largest = 0.0
    for i in free:
        total += dual.beta[i] * dual.beta[i] * abs(dual.diagonal[i])
        largest = max(largest, abs(dual.diagonal[i]))
    return free, EPSILON * math.sqrt(total) * math.sqrt(largest)


@jit(allocates=False)
def unit_of(spread: float, biases: Floats) -> float:
    """The size against which gradients are judged. With no linear term, b alone sets it."""
    if spread:
        return spread
    return abs(biases[0]) if len(biases) == 1 else 0.5 * abs(biases[1] - biases[0])  # type: ignore[no-any-return]


@jit()
def evaluate(
    dual: Dual, rows: Ints, linear: Floats, shift: float, f: Floats, by_point: Floats
) -> tuple[float, float]:
    """Set each b, and fill in each variable's f with it. Returns beta · f and beta · linear.

    ``by_point``, all 0 at first, gets each point's coefficient, and its kernel sum.
    """
    survey(dual)
    coefficients, sums, beta = by_point[0], by_point[1], dual.beta
    for n in range(len(rows)):
        coefficients[np.uint64(rows[n])] += beta[n]
        sums[np.uint64(rows[n])] = f[n] = linear[n] - dual.gradient[n]
    for group in range(len(dual.biases)):
        own, bias = f[dual.edges[group] : dual.edges[group + 1]], dual.biases[group] + shift
        for n in range(len(own)):
            own[n] += bias
    return dot(beta, f), dot(beta, linear)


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
    for term in beta:
        after = running + term
        taken = after - running
        lost += (running - (after - taken)) + (term - taken)
        running, size = after, size + abs(term)
    return running + lost if abs(running + lost) > EPSILON * size else 0.0
