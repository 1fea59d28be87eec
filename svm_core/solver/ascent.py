"""The ascent, in rounds: pick the points that matter, solve for them, update the rest.

A working set fits the CPU's caches and has short rows, and the other points pay only for the net
change of a round.
"""

import math

import numpy as np

from svm_core.arrays import Ints
from svm_core.solver import rows
from svm_core.solver.dual import (
    EPSILON,
    Dual,
    RowCache,
    free_points,
    load_row,
    new_cache,
    restrict,
)
from svm_core.solver.jit import jit
from svm_core.solver.newton import newton_cost, newton_step
from svm_core.solver.pairs import extremes, pair_step
from svm_core.solver.selection import working_set

FULL_ROWS = 160  # cached over all the points
POLISH = 20_000  # the work that a last Newton step may take
ROUND = 150_000_000  # the most work for a working set, since a round cannot be interrupted


@jit()
def _solve_set(
    dual: Dual, tolerance: float, limit: int, credit: int, entries: int, funding: int
) -> tuple[int, int, int]:
    """Pair steps, and a Newton step whenever ``funding`` times their work would pay for one.

    ``credit`` is their work since the last. Returns the steps, the work and the credit.
    """
    count = len(dual.beta)
    cache, row_cost = new_cache(count, entries), rows.row_cost(dual.points)
    steps = work = 0
    due, level = newton_cost(len(free_points(dual)), count), dual.gradient[0]
    while work + cache.misses[0] * row_cost < limit:
        i, _, violation = extremes(dual, level)
        level, met = dual.gradient[i], not violation > tolerance
        # A last Newton step, if it is cheap, turns "within tolerance" into "exact".
        funds = funding * credit + (POLISH if met and credit else 0)
        if funds >= due and steps:
            free = free_points(dual)
            due = newton_cost(len(free), count)
            if funds >= due and len(free) > 1:
                work += newton_step(dual, cache, free)
                credit = 0
                continue
        if met:
            break
        pair_step(dual, cache, i)
        steps, work, credit = steps + 1, work + count + 200, credit + count + 200
    return steps, work + cache.misses[0] * row_cost, credit


@jit()
def _resolution(dual: Dual, free: Ints) -> float:
    """The violation that rounding the free variables alone may cause."""
    total = largest = 0.0
    for i in free:
        total += dual.beta[i] ** 2 * abs(dual.diagonal[i])
        largest = max(largest, abs(dual.diagonal[i]))
    return EPSILON * math.sqrt(total) * math.sqrt(largest)


@jit()
def _adopt(dual: Dual, members: Ints, part: Dual, cache: RowCache) -> tuple[int, float]:
    """Take over a working set's solution. Returns the work, and Σ |change of beta|.

    Free points move in every round, so their full rows are cached if they all fit.
    """
    count, misses = len(dual.beta), cache.misses[0]
    caching = dual.form.shape != rows.DOT and len(free_points(part)) < len(cache.table)
    fall, moved, work = np.empty(len(members)), 0.0, 8 * count + 1000
    for k, n in enumerate(members):
        fall[k], dual.beta[n] = dual.beta[n] - part.beta[k], part.beta[k]
        moved += abs(fall[k])
        free = dual.low[n] < dual.beta[n] < dual.high[n]
        if fall[k] != 0.0 and (cache.slot_of[n] >= 0 or (caching and free)):
            rows.add_scaled(dual.gradient, fall[k], cache.table[load_row(dual, cache, n, n)])
            fall[k], work = 0.0, work + count // 4
    work += rows.add_expansion(dual.form, dual.points, part.points, fall, dual.gradient)
    return work + (cache.misses[0] - misses) * rows.row_cost(dual.points), moved


@jit()
def ascend(
    dual: Dual, tolerance: float, budget: int, credit: int, entries: int, funding: int
) -> tuple[bool, int, int, int, float]:
    """Run rounds until the KKT conditions hold to ``tolerance`` or ``budget`` work is spent.

    Returns whether they hold, the pair steps, the work, the credit, and Σ |change of beta|.
    """
    count = len(dual.beta)
    cache = new_cache(count, min(entries // 2, FULL_ROWS * count))
    steps, work, moved, level = 0, 0, 0.0, 0.0
    while True:
        free = free_points(dual)
        i, j, violation = extremes(dual, dual.gradient[free[0]] if len(free) else level)
        level, target = dual.gradient[i], max(tolerance, _resolution(dual, free))
        if not violation > target or work >= budget:
            return not violation > target, steps, work, credit, moved
        members = working_set(dual, free, i, j, work + credit)
        part = restrict(dual, members)
        size, taken = len(members), len(free_points(part))
        limit = min(ROUND, size * (30 * size + count) + 3 * newton_cost(taken, size) + 10**5)
        # Far from the optimum, or with free points left out, the next round undoes fine work.
        share = 0.2 if violation > 0.05 else 0.03 if taken < len(free) else 0.0
        goal = max(0.5 * target, share * violation)
        part_steps, part_work, credit = _solve_set(part, goal, limit, credit, entries, funding)
        update_work, change = _adopt(dual, members, part, cache)
        steps, work, moved = steps + part_steps, work + part_work + update_work, moved + change
