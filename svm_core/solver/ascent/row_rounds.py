"""Rounds on points with few features. They are so short that the whole loop is compiled."""

from typing import NamedTuple

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver.ascent import variables
from svm_core.solver.ascent.dual import RowCache, cached_product, dual_of, new_cache
from svm_core.solver.ascent.pairs import extremes
from svm_core.solver.ascent.selection import working_set
from svm_core.solver.ascent.subproblem import Effort, ascend, work_limit
from svm_core.solver.certificate import survey, unit_of
from svm_core.solver.jit import inner, jit
from svm_core.solver.matrix import rows

FAR = 0.05  # a violation at which the optimum is still far
# The share of the violation at which a round ends, where the next would undo finer work.
ROUGH, FINE = 0.2, 0.03


class Variables(NamedTuple):
    table: Floats  # the first five arrays of a Dual, as its rows
    edges: Ints
    biases: Floats
    point_of: Ints
    sums: Floats  # K beta at each point
    spread: float  # half the range of the linear term


class Goal(NamedTuple):
    tolerance: float  # of the KKT conditions
    allowance: int  # of work
    newton_share: int
    entries: int  # of a working set's cache
    keep_all: bool  # every row that is computed, since other fits will want it


class Progress(NamedTuple):
    arrived: bool
    effort: Effort
    moved: float  # Σ |change of beta|


@inner()
def _columns(points: Floats, point_of: Ints, members: Ints) -> Floats:
    taken = np.empty((len(points), len(members)))
    for d in range(len(points)):
        row, source = taken[d], points[d]
        for k in range(len(members)):
            row[k] = source[point_of[members[k]]]
    return taken


@jit()
def row_rounds(state: Variables, cache: RowCache, goal: Goal, since_newton: int) -> Progress:
    """Run rounds until the goal is met or its allowance spent."""
    table, edges, biases, point_of, sums, spread = state
    dual, count, form, points = (
        dual_of(table, edges, biases),
        len(point_of),
        cache.form,
        cache.points,
    )
    steps, work, moved = 0, 0, 0.0
    while True:
        i, j, violation = extremes(dual)
        free, resolution = survey(dual)
        unit = unit_of(spread, biases)
        target = max(goal.tolerance * unit, resolution)
        if not violation > target or work >= goal.allowance:
            return Progress(not violation > target, Effort(steps, work, since_newton), moved)
        salt = work + since_newton
        members, complete = working_set(dual, form, points, point_of, free, (i, j), salt)
        part, part_edges, taken = variables.restrict(table, edges, members)
        # A call that begins with free variables has had a start, so one round may be enough.
        started = steps == 0 and len(free) > 1 and goal.allowance > 1
        far = violation > FAR * unit and not (complete or started)
        near = max(0.5 * target, violation * (ROUGH if far else FINE if taken < len(free) else 0.0))
        own = new_cache(form, _columns(points, point_of, members), goal.entries)
        limit = work_limit(len(members), taken, count)
        more, spent, since_newton = ascend(
            dual_of(part, part_edges, biases), own, near, limit, since_newton, goal.newton_share
        )
        work += spent + own.misses[0] * rows.row_cost(own.points) + 8 * count + 1000
        which, falls, still_free, change = variables.assign(table, point_of, members, part[3])
        # Free variables move in every round, so their rows are kept, if they all fit. But a warm
        # fit seldom needs a second round.
        kept = still_free if still_free < len(cache.table) and steps else 0
        fall, spent = cached_product(cache, which, falls, len(which) if goal.keep_all else kept)
        variables.patch(dual.gradient, point_of, sums, fall)
        steps, work, moved = steps + more, work + spent, moved + change
