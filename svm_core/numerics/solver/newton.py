"""Accelerator: jump to the optimum over the free variables.

Pair steps zigzag for ever in the flat valleys that a large C opens. This step crosses them.
"""

import numpy as np

from svm_core.numerics import Floats, Ints
from svm_core.numerics.jit import jit
from svm_core.numerics.rows import add_scaled, dot
from svm_core.numerics.solver import cholesky
from svm_core.numerics.solver.dual import Dual, RowCache, load_row, restrict

MAX_FREE = 2000  # the factor then takes 32 MB
RIDGE = 2e-14


@jit()
def newton_cost(free: int, count: int) -> int:
    """The work of a step on ``free`` of ``count`` variables, before any reaches a bound."""
    return free**3 // 40 + 3 * free**2 + free * count // 4 + 1000


@jit()
def _factor_hessian(dual: Dual, cache: RowCache, free: Ints) -> Floats:
    # Adding a constant changes nothing along Σ beta = 0, and makes the matrix regular across it.
    smallest, largest = np.inf, 1e-100
    for i in free:
        smallest, largest = min(smallest, dual.diagonal[i]), max(largest, dual.diagonal[i])
    constant = max(smallest, 1e-6 * largest)
    R = np.empty((len(free), len(free)))
    for k, i in enumerate(free):
        row = cache.table[load_row(dual, cache, i, i)]
        for n in range(k, len(free)):
            R[k, n] = row[free[n]] + constant
        R[k, k] *= 1.0 + RIDGE
    cholesky.factor(R)
    return R


@jit()
def _centre(R: Floats, values: Floats) -> int:
    """Make the values sum to zero over the variables still in R, and count those."""
    total, count = 0.0, 0
    for k in range(len(R)):
        if R[k, k] != 0.0:
            total, count = total + values[k], count + 1
    for k in range(len(R)):
        values[k] = values[k] - total / count if R[k, k] != 0.0 else 0.0
    return count


@jit()
def _walk(face: Dual, R: Floats) -> int:
    """Head for the optimum, leaving out each variable that meets its bound. Returns how many."""
    beta, slope = face.beta, face.gradient
    dropped = 0
    while _centre(R, slope) > 1:
        direction, ones = slope.copy(), np.full(len(R), 1.0)
        cholesky.forward(R, direction)
        cholesky.forward(R, ones)
        add_scaled(direction, -dot(ones, direction) / dot(ones, ones), ones)
        cholesky.backward(R, direction)
        _centre(R, direction)
        length, blocker, wall = 1.0, -1, 0.0
        for k in range(len(R)):
            bound = face.high[k] if direction[k] > 0.0 else face.low[k]
            if direction[k] != 0.0 and (bound - beta[k]) / direction[k] < length:
                length, blocker, wall = (bound - beta[k]) / direction[k], k, bound
        for k in range(len(R)):
            beta[k] = min(max(beta[k] + length * direction[k], face.low[k]), face.high[k])
            slope[k] *= 1.0 - length
        if blocker < 0:
            break
        beta[blocker] = wall
        cholesky.leave_out(R, blocker)
        dropped += 1
    return dropped


@jit()
def newton_step(dual: Dual, cache: RowCache, free: Ints) -> int:
    """Take the step if it raises the dual; rounding may spoil it. Returns the work done."""
    face = restrict(dual, free)
    dropped = _walk(face, _factor_hessian(dual, cache, free))
    gradient = dual.gradient.copy()
    for k, i in enumerate(free):
        row = cache.table[load_row(dual, cache, i, i)]
        add_scaled(gradient, dual.beta[i] - face.beta[k], row)
    gain, level = 0.0, dual.gradient[free[0]]
    for k, i in enumerate(free):
        gain += (face.beta[k] - dual.beta[i]) * (dual.gradient[i] + gradient[i] - 2.0 * level)
    if gain > 0.0:
        for k, i in enumerate(free):
            dual.beta[i] = face.beta[k]
        for n in range(len(gradient)):
            dual.gradient[n] = gradient[n]
    return newton_cost(len(free), len(gradient)) + dropped * len(free) * (len(free) // 4 + 60)
