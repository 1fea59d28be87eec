"""The ascent, in rounds: pick the points that matter, solve for them, update the rest.

A working set fits the CPU's caches and has short rows, and the other points pay only for the net
change of a round.
"""

import math

import numpy as np

from svm_core.numerics import Floats, Ints, rows
from svm_core.numerics.jit import jit
from svm_core.numerics.solver.dual import Dual, free_points, new_cache, restrict
from svm_core.numerics.solver.newton import MAX_FREE, newton_cost, newton_step
from svm_core.numerics.solver.pairs import extremes, pair_step

EPSILON = float(np.finfo(float).eps)


@jit()
def _mark_largest(scores: Floats, wanted: int, spread: int, chosen: Floats) -> None:
    """Mark about ``wanted`` of the largest scores that are not NaN, found by bisection."""
    lower, upper = np.inf, -np.inf
    for score in scores:
        lower, upper = score if score < lower else lower, score if score > upper else upper
    enough = len(scores)
    for _ in range(40):
        middle, count = 0.5 * (lower + upper), 0
        for n in range(len(scores)):
            count += scores[n] >= middle
        if count < wanted:
            upper = middle
        else:
            lower, enough = middle, count
        if enough <= wanted + wanted // 4 or lower >= upper:
            break
    # Among ties, as at the start, take every so-manyth: files often come sorted.
    stride, seen = max(1, enough // wanted), 0
    for n in range(len(scores)):
        if scores[n] >= lower:
            seen += 1
            if scores[n] > upper or seen % stride == 0:
                chosen[n] = 1.0


@jit()
def _working_set(dual: Dual, free: Ints, size: int) -> Ints:
    """The free points, and from each bound those that most want to leave it."""
    count = len(dual.beta)
    side = max(size, len(free) // 2)
    chosen = np.full(count, 1.0 if len(free) + 3 * side >= count else 0.0)
    if chosen[0] == 0.0:
        scores = np.empty(count)
        for sign, bound in ((1.0, dual.low), (-1.0, dual.high)):
            for n in range(count):
                scores[n] = sign * dual.gradient[n] if dual.beta[n] == bound[n] else np.nan
            _mark_largest(scores, side, size, chosen)
        for n in free:
            chosen[n] = 1.0
    members, taken = np.empty(count, np.int64), 0
    for n in range(count):
        members[taken] = n
        taken += chosen[n] != 0.0
    return members[:taken]


@jit()
def _solve_set(
    dual: Dual, tolerance: float, limit: int, entries: int, knobs: Floats
) -> tuple[int, int]:
    """Pair steps, and a Newton step whenever they have cost as much. Returns steps and work."""
    count = len(dual.beta)
    cache = new_cache(count, entries)
    row_cost = count * (1 + len(dual.points) // 4)
    steps = work = credit = 0
    due, level = newton_cost(len(free_points(dual)), count), dual.gradient[0]
    while work + cache.misses[0] * row_cost < limit:
        i, violation = extremes(dual, level)
        level, met = dual.gradient[i], not violation > tolerance
        # A last Newton step, if it is cheap, turns "within tolerance" into "exact".
        funds = credit * knobs[2] + (knobs[9] * work + 20_000 if met and credit else 0)
        if funds >= due:
            free = free_points(dual)
            due = newton_cost(len(free), count)
            if funds >= due and 1 < len(free) <= MAX_FREE:
                work += newton_step(dual, cache, free)
                credit = 0
                continue
        if met:
            break
        pair_step(dual, cache, i)
        steps, work, credit = steps + 1, work + count + 200, credit + count + 200
    return steps, work + cache.misses[0] * row_cost


@jit()
def _resolution(dual: Dual, free: Ints) -> float:
    """The violation that rounding the free variables alone may cause."""
    total = largest = 0.0
    for i in free:
        total += dual.beta[i] ** 2 * abs(dual.diagonal[i])
        largest = max(largest, abs(dual.diagonal[i]))
    return EPSILON * math.sqrt(total) * math.sqrt(largest)


@jit()
def ascend(
    dual: Dual, tolerance: float, budget: int, entries: int, knobs: Floats
) -> tuple[bool, int, int, float]:
    """Run rounds until the KKT conditions hold to ``tolerance`` or ``budget`` work is spent.

    Returns whether they hold, the pair steps, the work, and Σ |change of beta|.
    """
    count = len(dual.beta)
    steps, work, moved, level = 0, 0, 0.0, 0.0
    while True:
        free = free_points(dual)
        i, violation = extremes(dual, dual.gradient[free[0]] if len(free) else level)
        level, target = dual.gradient[i], max(tolerance, _resolution(dual, free))
        if not violation > target or work >= budget:
            return not violation > target, steps, work, moved
        members = _working_set(dual, free, int(knobs[0]))
        part, size = restrict(dual, members), len(members)
        limit = size * (30 * size + count) + 3 * newton_cost(min(len(free), MAX_FREE), size) + 10**5
        goal = 0.5 * target if violation < knobs[3] else max(0.5 * target, knobs[1] * violation)
        part_steps, part_work = _solve_set(part, goal, limit, entries, knobs)
        fall = np.empty(size)
        for k, n in enumerate(members):
            fall[k], dual.beta[n] = dual.beta[n] - part.beta[k], part.beta[k]
            moved += abs(fall[k])
        work += rows.add_expansion(dual.form, dual.points, part.points, fall, dual.gradient)
        steps, work = steps + part_steps, work + part_work + 10 * count + 1000
