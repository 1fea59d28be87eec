"""Accelerator: jump to the optimum over the free variables.

Pair steps zigzag for ever in the flat valleys that a large C opens. This step crosses them.
"""

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver.ascent import cholesky
from svm_core.solver.ascent.dual import Dual, RowCache, group_of, load_row
from svm_core.solver.jit import inner, jit
from svm_core.solver.matrix.rows import add_scaled

MAX_WALK = 150_000_000  # work, after which a step stops where it is
RIDGE = 2e-14


@jit()
def newton_cost(free: int, count: int) -> int:
    """The work of a step on ``free`` of ``count`` variables, before any reaches a bound."""
    return free * free * free // 40 + 3 * free * free + free * count // 4 + 1000


@inner(allocates=False)
def _fill_system(dual: Dual, cache: RowCache, free: Ints, groups: Ints, R: Floats) -> None:
    """The Hessian, then a column that marks each group's variables, then the gradient."""
    # A constant within a group changes nothing along its equality, and makes the matrix regular.
    smallest, largest = np.inf, 1e-100
    for i in free:
        smallest, largest = min(smallest, dual.diagonal[i]), max(largest, dual.diagonal[i])
    constant = max(smallest, 1e-6 * largest)
    for k in range(len(free)):
        row, own = cache.table[load_row(cache, free[k], free[k])], groups[k]
        for n in range(k, len(free)):
            R[k, n] = row[free[n]] + (constant if groups[n] == own else 0.0)
        R[k, k] *= 1.0 + RIDGE
        for group in range(len(dual.biases)):
            R[k, len(free) + group] = 1.0 if group == own else 0.0
        R[k, -1] = dual.gradient[free[k]] - dual.biases[own]


@inner(allocates=False)
def _find_direction(R: Floats, groups: Ints, direction: Floats) -> bool:
    """The step to the optimum along the equalities, if the variables left in R can move."""
    size, columns = R.shape
    freedom = 0
    # Gram-Schmidt: each equality's column is taken out of the later ones, the gradient last.
    for own in range(size, columns - 1):
        count, square = 0, 0.0
        for k in range(size):
            if R[k, k] != 0.0:
                count += 1 if groups[k] == own - size else 0
                square += R[k, own] * R[k, own]
        if count == 0:
            continue
        freedom += count - 1
        for later in range(own + 1, columns):
            across = 0.0
            for k in range(size):
                across += R[k, own] * R[k, later] if R[k, k] != 0.0 else 0.0
            for k in range(size):
                R[k, later] -= (across / square) * R[k, own]
    for k in range(size):
        direction[k] = R[k, -1]
    cholesky.backward(R, direction)
    for group in range(columns - 1 - size):
        count, stray = 0, 0.0  # rounding, which would unbalance beta
        for k in range(size):
            if R[k, k] != 0.0 and groups[k] == group:
                count, stray = count + 1, stray + direction[k]
        for k in range(size):
            direction[k] -= stray / count if R[k, k] != 0.0 and groups[k] == group else 0.0
    return freedom > 0


@inner(allocates=False)
def _take_if_better(dual: Dual, cache: RowCache, free: Ints, beta: Floats, after: Floats) -> None:
    """Rounding may spoil the step. ``after`` is room for the gradient that it would leave."""
    for n in range(len(after)):
        after[n] = dual.gradient[n]
    for k in range(len(free)):
        i = free[k]
        add_scaled(after, dual.beta[i] - beta[k], cache.table[load_row(cache, i, i)])
    gain = 0.0
    for k in range(len(free)):
        i = free[k]
        level = dual.biases[group_of(dual.edges, i)]
        gain += (beta[k] - dual.beta[i]) * (dual.gradient[i] + after[i] - 2.0 * level)
    if gain > 0.0:
        for k in range(len(free)):
            dual.beta[free[k]] = beta[k]
        for n in range(len(after)):
            dual.gradient[n] = after[n]


@jit()
def newton_step(dual: Dual, cache: RowCache, free: Ints) -> int:
    """Head for the optimum, leaving out each variable that meets its bound. Returns the work."""
    size, count = len(free), len(dual.beta)
    beta, low, high = np.empty(size), np.empty(size), np.empty(size)
    groups, direction = np.empty(size, np.int64), np.empty(size)
    for k in range(size):
        i = free[k]
        beta[k], low[k], high[k] = dual.beta[i], dual.low[i], dual.high[i]
        groups[k] = group_of(dual.edges, i)
        dual.biases[groups[k]] = dual.gradient[i]
    R, work = np.empty((size, size + len(dual.biases) + 1)), 0
    _fill_system(dual, cache, free, groups, R)
    cholesky.factor(R)
    while work < MAX_WALK and _find_direction(R, groups, direction):
        length, blocker = 1.0, -1
        for k in range(size):
            room = high[k] - beta[k] if direction[k] > 0.0 else beta[k] - low[k]
            if room < length * abs(direction[k]):
                length, blocker = room / abs(direction[k]), k
        for k in range(size):
            beta[k] = min(max(beta[k] + length * direction[k], low[k]), high[k])
            R[k, -1] *= 1.0 - length
        if blocker < 0:
            break
        beta[blocker] = high[blocker] if direction[blocker] > 0.0 else low[blocker]
        cholesky.leave_out(R, np.int64(blocker))  # type: ignore[arg-type]
        work += size * (size // 5 + 50)
    _take_if_better(dual, cache, free, beta, np.empty(count))
    return newton_cost(size, count) + work
