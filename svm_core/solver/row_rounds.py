"""Rounds on points with few features. They are so short that the whole loop is compiled."""

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver import rows, variables
from svm_core.solver.ascent import ascend, work_limit
from svm_core.solver.certificate import survey, unit_of
from svm_core.solver.dual import Dual, RowCache, load_row, new_cache
from svm_core.solver.jit import inner, jit
from svm_core.solver.pairs import extremes
from svm_core.solver.selection import working_set

FULL_ROWS = 160  # cached over all the points
FAR = 0.05  # a violation at which the optimum is still far
# The share of the violation at which a round ends, where the next would undo finer work.
ROUGH, FINE = 0.2, 0.03


@inner()
def _columns(points: Floats, point_of: Ints, members: Ints) -> Floats:
    taken = np.empty((len(points), len(members)))
    for d in range(len(points)):
        row, source = taken[d], points[d]
        for k in range(len(members)):
            row[k] = source[point_of[members[k]]]
    return taken


@inner()
def _product(cache: RowCache, which: Ints, weights: Floats, lasting: int) -> tuple[Floats, int]:
    """K[:, which] @ weights, caching the first ``lasting`` rows; and the work of it."""
    form, points, count = cache.form, cache.points, cache.points.shape[1]
    if form.shape == rows.DOT:
        return rows.linear_product(points, which, weights), points.size
    sums, work = np.zeros(count), 0
    for k in range(len(which)):
        i = which[k]
        work += count // 4 if cache.slot_of[i] >= 0 else rows.row_cost(points)
        if k < lasting or cache.slot_of[i] >= 0:
            rows.add_scaled(sums, weights[k], cache.table[load_row(cache, i, i)])
            weights[k] = 0.0
    rows.add_expansion(form, points, points, which, weights, sums)
    return sums, work


@inner()
def dual_of(table: Floats, edges: Ints, biases: Floats) -> Dual:
    return Dual(table[0], table[1], table[2], table[3], table[4], edges, biases)


@jit()
def row_rounds(
    table: Floats,
    edges: Ints,
    biases: Floats,
    point_of: Ints,
    form: rows.Form,
    points: Floats,
    spread: float,
    tolerance: float,
    allowance: int,
    credit: int,
    funding: int,
    entries: int,
) -> tuple[bool, int, int, int, float]:
    """Run rounds until the KKT conditions hold to ``tolerance`` or ``allowance`` work is spent.

    Returns whether they hold, the pair steps, the work, the credit, and Σ |change of beta|.
    """
    dual, count = dual_of(table, edges, biases), len(point_of)
    cache = new_cache(form, points, min(entries // 2, FULL_ROWS * points.shape[1]))
    steps, work, moved = 0, 0, 0.0
    while True:
        i, j, violation = extremes(dual)
        free, resolution = survey(dual)
        unit = unit_of(spread, biases)
        target = max(tolerance * unit, resolution)
        if not violation > target or work >= allowance:
            return not violation > target, steps, work, credit, moved
        members, complete = working_set(dual, form, points, point_of, free, (i, j), work + credit)
        part, part_edges, taken = variables.restrict(table, edges, members)
        # A call that begins with free variables has had a start, so one round may be enough.
        started = steps == 0 and len(free) > 1 and allowance > 1
        far = violation > FAR * unit and not (complete or started)
        goal = max(0.5 * target, violation * (ROUGH if far else FINE if taken < len(free) else 0.0))
        own = new_cache(form, _columns(points, point_of, members), entries)
        limit = work_limit(len(members), taken, count)
        more, spent, credit = ascend(
            dual_of(part, part_edges, biases), own, goal, limit, credit, funding
        )
        work += spent + own.misses[0] * rows.row_cost(own.points) + 8 * count + 1000
        which, falls, lasting, change = variables.assign(table, point_of, members, part[3])
        # Free variables move in every round, so their rows are kept, if they all fit. But a warm
        # fit seldom needs a second round.
        kept = lasting if lasting < len(cache.table) and steps else 0
        sums, spent = _product(cache, which, falls, kept)
        variables.add_by_point(dual.gradient, point_of, sums)
        steps, work, moved = steps + more, work + spent, moved + change
