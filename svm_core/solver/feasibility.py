"""Moves that keep the gradient true and beta feasible. Each returns Σ |change of beta|."""

import math

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver import rows
from svm_core.solver.dual import EPSILON, Dual, free_points
from svm_core.solver.jit import jit


@jit()
def move(dual: Dual, indices: Ints, beta: Floats) -> float:
    """Set some variables, and patch the gradient."""
    fall, moved = np.empty(len(indices)), 0.0
    for k, n in enumerate(indices):
        fall[k], dual.beta[n] = dual.beta[n] - beta[k], beta[k]
        moved += abs(fall[k])
    centres = rows.take_columns(dual.points, indices)
    rows.add_expansion(dual.form, dual.points, centres, fall, dual.gradient)
    return moved


@jit()
def sweep_dust(dual: Dual, largest_entry: float) -> float:
    """Put variables that only rounding keeps off a bound onto it."""
    free, largest = free_points(dual), 0.0
    for beta in dual.beta:
        largest = abs(beta) if abs(beta) > largest else largest
    dust = 1e-11 * min(largest, 10 / largest_entry)
    walls, count = np.empty(len(free)), 0
    for n in free:
        below, above = dual.beta[n] - dual.low[n], dual.high[n] - dual.beta[n]
        if min(below, above) <= dust:
            free[count], walls[count] = n, dual.low[n] if below < above else dual.high[n]
            count += 1
    return move(dual, free[:count], walls[:count]) if count else 0.0


@jit("reassoc")
def _excess(dual: Dual, cap: float) -> float:
    """Σ beta, or 0 if that is mere rounding. Variables at the cap are counted, which is exact."""
    capped, rest, size = 0, 0.0, 0.0
    for n in range(len(dual.beta)):
        beta = dual.beta[n]
        capped += (beta == cap) - (beta == -cap)
        rest += 0.0 if abs(beta) == cap else beta
        size += abs(beta)
    excess = capped * cap + rest
    return excess if abs(excess) > EPSILON * size else 0.0


@jit()
def restore_balance(dual: Dual, cap: float) -> float:
    """Make Σ beta = 0, changing free variables first, then those that most want to move."""
    excess = _excess(dual, cap)
    if excess == 0.0:
        return 0.0
    sign, wall = math.copysign(1.0, excess), dual.low if excess > 0.0 else dual.high
    count, free = len(wall), free_points(dual)
    reluctance = np.empty(count)
    for n in range(count):
        reluctance[n] = np.inf if dual.beta[n] == wall[n] else sign * dual.gradient[n]
    used, beta, taken, left = np.empty(count, np.int64), np.empty(count), 0, abs(excess)
    while left > taken * EPSILON * abs(excess) and taken < count:
        n = free[taken] if taken < len(free) else int(np.argmin(reluctance))
        room = abs(dual.beta[n] - wall[n])
        to_wall = room <= left + taken * EPSILON * abs(excess)  # or rounding would leave dust
        used[taken], beta[taken] = n, wall[n] if to_wall else dual.beta[n] - sign * left
        reluctance[n], taken, left = np.inf, taken + 1, left - room
    return move(dual, used[:taken], beta[:taken])
