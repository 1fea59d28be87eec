"""What a dual point proves: b, and the duality gap, which bounds its distance from the optimum.

With r = linear − f, the primal is ½‖w‖² + Σ max(low r, high r) + Σ b total. Less the dual, that
is Σ (max(low r, high r) − beta r): complementary slackness, term by term, with nothing to cancel.
"""

import math
from typing import NamedTuple

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver.ascent.dual import Dual, free_variables
from svm_core.solver.jit import inner, jit
from svm_core.solver.matrix.rows import dot
from svm_core.solver.program import EPSILON

MAX_IMBALANCE = 1e-12  # of Σ |beta|; a point further from its equality proves nothing


class Statement(NamedTuple):
    """The program as it was given. The ascent may have had a smaller box, or another aim."""

    linear: Floats
    low: Floats
    high: Floats
    totals: Floats


class Certificate(NamedTuple):
    norm_squared: float  # ‖w‖²
    dual: float
    gap: float  # primal − dual, at most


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


@inner("reassoc", allocates=False)
def _slackness(stated: Statement, beta: Floats, f: Floats, multiple: float, error: Floats) -> float:
    """The gap at a multiple of f, with each value of it off by its error in the worse direction."""
    linear, low, high, total = stated.linear, stated.low, stated.high, 0.0
    for n in range(len(f)):
        residual, doubt = linear[n] - multiple * f[n], multiple * error[n]
        up, down = residual + doubt, doubt - residual
        rise, fall = up * (high[n] - beta[n]), down * (beta[n] - low[n])
        total += max(rise if up > 0.0 else 0.0, fall if down > 0.0 else 0.0)
    return total


@jit(allocates=False)
def certify(dual: Dual, stated: Statement, sums: Floats, error: Floats) -> Certificate:
    """``sums`` is K beta to within ``error``. It becomes each variable's f, with the dual's b."""
    beta, linear, f = dual.beta, stated.linear, sums
    norm_squared, balanced = dot(beta, sums), True
    for group in range(len(dual.biases)):
        first, end, bias = dual.edges[group], dual.edges[group + 1], dual.biases[group]
        own, share, total, size = f[first:end], beta[first:end], -stated.totals[group], 0.0
        for n in range(len(own)):
            own[n] += bias
            total, size = total + share[n], size + abs(share[n])
        balanced &= abs(total) <= (MAX_IMBALANCE + EPSILON * len(own)) * size
    objective = dot(beta, linear) - 0.5 * norm_squared
    gap = _slackness(stated, beta, f, 1.0, error)

    # Any multiple of a classifier's f gives a bound. At a large C, one just above 1 clears the
    # slack that rounding leaves on the margin.
    closest, labels = 1.0, True
    for n in range(len(f)):
        labels &= abs(linear[n]) == 1.0
        uncapped = (beta[n] == 0.0) | ((stated.low[n] < beta[n]) & (beta[n] < stated.high[n]))
        if uncapped & (f[n] * linear[n] - error[n] < closest):
            closest = f[n] * linear[n] - error[n]
    if labels and len(dual.biases) == 1 and 1e-6 < closest < 1 and norm_squared > 0:
        multiple = (1 + 4 * EPSILON) / closest
        growth = 0.5 * (multiple - 1) ** 2 * norm_squared
        gap = min(gap, growth + _slackness(stated, beta, f, multiple, error))
    # A NaN is never above 0, and so has added nothing to the gap.
    sound = balanced and math.isfinite(dot(f, f) + dot(error, error))
    return Certificate(norm_squared, objective, gap if sound else np.inf)


@jit(allocates=False)
def last_roundings(spread: float, biases: Floats, steps: int) -> float:
    """The error in f that comes of its own size, however small its terms are."""
    size = spread
    for bias in biases:
        size += abs(bias)
    return EPSILON * size * (3.0 + 0.25 * math.sqrt(steps))


@jit()
def read(dual: Dual, rows: Ints, aim: Floats, known: Floats) -> tuple[Floats, Floats, Floats]:
    """Set each b. Returns K beta for each variable; and each point's coefficient and K beta.

    ``known`` has K beta for the points that have no variable.
    """
    survey(dual)
    sums, coefficients, values = np.empty(len(rows)), np.zeros(len(known)), np.empty(len(known))
    for point in range(len(known)):
        values[point] = known[point]
    for n in range(len(rows)):
        coefficients[np.uint64(rows[n])] += dual.beta[n]
        values[np.uint64(rows[n])] = sums[n] = aim[n] - dual.gradient[n]
    return sums, coefficients, values
