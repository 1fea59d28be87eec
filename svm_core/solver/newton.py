"""Accelerator: jump to the optimum over the free variables.

Pair steps zigzag for ever in the flat valleys that a large C opens. This step crosses them.
"""

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver import cholesky
from svm_core.solver.dual import Dual, RowCache, load_row, restrict
from svm_core.solver.jit import jit
from svm_core.solver.rows import add_scaled

FUNDING = 3  # Newton steps may take this many times the work of the pair steps
MAX_WALK = 150_000_000  # work, after which a step stops where it is
RIDGE = 2e-14


@jit()
def newton_cost(free: int, count: int) -> int:
    """The work of a step on ``free`` of ``count`` variables, before any reaches a bound."""
    return free**3 // 40 + 3 * free**2 + free * count // 4 + 1000


@jit()
def _factor_hessian(dual: Dual, cache: RowCache, free: Ints) -> Floats:
    """The factor, with the gradient and a column of ones as its right-hand sides."""
    # Adding a constant changes nothing along Σ beta = 0, and makes the matrix regular across it.
    smallest, largest, level = np.inf, 1e-100, 0.0
    for i in free:
        smallest, largest = min(smallest, dual.diagonal[i]), max(largest, dual.diagonal[i])
        level += dual.gradient[i] / len(free)
    constant = max(smallest, 1e-6 * largest)
    R = np.empty((len(free), len(free) + 2))
    for k, i in enumerate(free):
        row = cache.table[load_row(dual, cache, i, i)]
        for n in range(k, len(free)):
            R[k, n] = row[free[n]] + constant
        R[k, k] *= 1.0 + RIDGE
        R[k, -2], R[k, -1] = dual.gradient[i] - level, 1.0
    cholesky.factor(R)
    return R


@jit()
def _find_direction(R: Floats, direction: Floats) -> bool:
    """The step to the optimum along Σ beta = 0, if two or more variables are left in R."""
    size, across, square, count = len(R), 0.0, 0.0, 0
    for k in range(size):
        if R[k, k] != 0.0:
            slope, one = R[k, size], R[k, size + 1]
            across, square, count = across + slope * one, square + one * one, count + 1
    if count < 2:
        return False
    for k in range(size):
        direction[k] = R[k, size] = R[k, size] - (across / square) * R[k, size + 1]
    cholesky.backward(R, direction)
    stray = direction.sum() / count  # rounding, which would unbalance beta
    for k in range(size):
        direction[k] -= stray if R[k, k] != 0.0 else 0.0
    return True


@jit()
def _walk(face: Dual, R: Floats) -> int:
    """Head for the optimum, leaving out each variable that meets its bound. Returns the work."""
    beta, low, high = face.beta, face.low, face.high
    direction, work = np.empty(len(R)), 0
    while work < MAX_WALK and _find_direction(R, direction):
        length, blocker = 1.0, -1
        for k in range(len(R)):
            room = high[k] - beta[k] if direction[k] > 0.0 else beta[k] - low[k]
            if room < length * abs(direction[k]):
                length, blocker = room / abs(direction[k]), k
        for k in range(len(R)):
            beta[k] = min(max(beta[k] + length * direction[k], low[k]), high[k])
            R[k, len(R)] *= 1.0 - length
        if blocker < 0:
            break
        beta[blocker] = high[blocker] if direction[blocker] > 0.0 else low[blocker]
        cholesky.leave_out(R, blocker)
        work += len(R) * (len(R) // 5 + 50)
    return work


@jit()
def newton_step(dual: Dual, cache: RowCache, free: Ints) -> int:
    """Take the step if it raises the dual; rounding may spoil it. Returns the work done."""
    face = restrict(dual, free)
    walked = _walk(face, _factor_hessian(dual, cache, free))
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
    return newton_cost(len(free), len(gradient)) + walked
