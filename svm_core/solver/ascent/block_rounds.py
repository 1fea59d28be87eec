"""Rounds whose kernel values NumPy supplies, a block at a time (Wen et al. 2018)."""

import math
from collections.abc import Iterator
from typing import cast

import numpy as np

from svm_core.arrays import Ints
from svm_core.solver.ascent import conjugate, variables
from svm_core.solver.ascent.pairs import extremes
from svm_core.solver.ascent.selection import FEW_FREE, MAX_FREE
from svm_core.solver.ascent.subproblem import Effort, ascend, work_limit
from svm_core.solver.certificate import survey
from svm_core.solver.matrix.choice import MOSTLY_SUPPORT
from svm_core.solver.matrix.gram import full_cache
from svm_core.solver.matrix.whole import WholeGram
from svm_core.solver.problem import Problem, as_dual
from svm_core.solver.program import EPSILON

WHOLE = 700  # so few variables are solved all at once
WORST, WORST_WHEN_FAR = 64, 128  # violators taken in each direction, at least
FAR, ROUGH = 0.15, 0.1  # above this violation, a round ends at this share of it
PATIENCE = 2  # steps for each free variable, after which small sets only zigzag
NEWTON_SHARE = 1  # low, since among many features pair steps seldom zigzag
TINY, TINY_WORK = 16, 20_000  # variables, and the pair steps' work on them before any Newton step
MAX_REFINEMENTS = 3
MAX_SETBACKS = 3  # steps by conjugate gradients that fail to halve the violation
OVERHEAD = 100_000  # the work of a round's Python


class BlockRounds:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._since_newton = self._refinements = 0
        self._setbacks = 0 if problem.kernel.convex else MAX_SETBACKS
        self._before_face = math.inf  # the violation, if the last round was such a step
        self._zigzags = False  # whether pair steps have used up a whole round
        self._has_twins: bool | None = None
        self.refinement_due = False

    def run(self, tolerance: float, allowance: int) -> tuple[bool, int]:
        """Returns whether the KKT conditions hold to ``tolerance``, and the work done.

        It also ends where float32 has done what it can, and then ``refine`` is due.
        """
        problem, gram = self.problem, self.problem.gram
        work = -gram.work
        while True:
            self._merge_twins()
            i, j, violation = extremes(problem.dual)
            free, resolution = survey(problem.dual)
            target = max(tolerance * problem.unit, resolution)
            error = gram.float32_error if gram.float32_error > target / 4 else 0.0
            self.refinement_due = bool(error) and violation < max(error / 4, target)
            if self.refinement_due or not violation > target or work + gram.work >= allowance:
                return not (self.refinement_due or violation > target), work + gram.work
            goal, setback = max(target / 2, error / 8), violation > self._before_face / 2
            self._setbacks, self._before_face = self._setbacks + setback, math.inf
            far = violation > FAR * problem.unit
            if not (far or setback) and (face := self._face(free, goal)):
                work, self._before_face = work + face.climb(goal) + OVERHEAD, violation
            else:
                members, share = self._select(free, (i, j), far)
                work += self._solve(members, max(goal, share * violation))

    def _merge_twins(self) -> None:
        """They would crowd the working set. If the first look finds none, there are few."""
        if self._has_twins is not False and (free := len(self.problem.survey())) > WHOLE:
            self.problem.tidy()
            self._has_twins = self._has_twins or len(self.problem.survey()) < free

    def _face(self, free: Ints, goal: float) -> conjugate.Face | None:
        """The free variables and those that pull away from their bound, if that is worth it."""
        dual, gram = self.problem.dual, self.problem.gram
        # On fewer features pair steps are as fast, as long as a working set holds all the free.
        wide = self.problem.X.shape[1] >= MOSTLY_SUPPORT
        fewest = WHOLE if wide else gram.largest_set - 2 * WORST
        if self._setbacks >= MAX_SETBACKS or len(free) <= fewest:
            return None
        slope = dual.gradient - dual.biases.repeat(np.diff(dual.edges))
        may_rise, may_fall = dual.beta < dual.high, dual.beta > dual.low
        members = ((may_rise | (slope < -goal)) & (may_fall | (slope > goal))).nonzero()[0]
        fits = len(members) <= gram.largest_triangle
        return conjugate.Face(self.problem, members) if fits else None

    def refine(self) -> Iterator[None]:
        """Iterative refinement: get the true gradient, for float32 to go on from."""
        yield from self.problem.load(self.problem.dual.beta)
        self._refinements += 1
        self.problem.gram.forget_updates(for_good=self._refinements > MAX_REFINEMENTS)

    def _select(self, free: Ints, pair: tuple[int, int], far: bool) -> tuple[Ints, float]:
        """A working set, and the share of the violation at which to leave it.

        Among many features violators do not cluster, and every row is dear. So take the worst.
        """
        problem, dual, count = self.problem, self.problem.dual, len(self.problem.rows)
        if count <= WHOLE:
            return np.arange(count), 0.0
        chosen, room = np.zeros(count, dtype=bool), problem.gram.largest_set - len(free)
        chosen[list(pair)] = True
        if room < 2 * WORST:
            each, share = MAX_FREE // 2 - 1, ROUGH
        elif far and len(free) > FEW_FREE and problem.iterations < PATIENCE * len(free):
            each, share = WORST_WHEN_FAR, ROUGH
        else:
            chosen[free] = True
            each, share = min(room // 2 - 1, max(WORST, len(free) // 8)), ROUGH if far else 0.0
        each = min(each, count - 1)
        slope = dual.gradient - dual.biases.repeat(np.diff(dual.edges))
        for rank, can in ((-slope, dual.beta < dual.high), (slope, dual.beta > dual.low)):
            worst = np.where(can & ~chosen, rank, np.inf).argpartition(each)[:each]
            chosen[worst[can[worst]]] = True
        return chosen.nonzero()[0], share

    def _solve(self, members: Ints, goal: float) -> int:
        problem, gram, count = self.problem, self.problem.gram, len(self.problem.rows)
        if self._can_take_all(members):
            # The matrix serves as it stands, if each variable sits at its point's place.
            members, places = np.arange(count), problem.rows
            table, edges = np.zeros((5, len(problem.X))), np.array([0, len(problem.X)])
            table[:, places], free = problem.table, 0
            cache = full_cache(cast(WholeGram, gram).matrix)
        else:
            table, edges, free = variables.restrict(problem.table, problem.dual.edges, members)
            places, cache = (
                np.arange(len(members)),
                gram.among(problem.rows[members], self._zigzags),
            )
            # Twins' curvature is all rounding, and undamped steps between them go to and fro.
            table[variables.DIAGONAL] += gram.single_rounding * np.abs(table[variables.DIAGONAL])
        part, effort = as_dual(table, edges, problem.dual.biases), Effort(0, 0, self._since_newton)
        if count <= TINY:
            # Pair steps alone often end at rounding, and then a first start compiles no more.
            effort = ascend(part, cache, 4 * EPSILON * problem.unit, TINY_WORK, 0, None)
        steps, work = effort.steps, effort.work
        if count > TINY or work >= TINY_WORK:
            limit = work_limit(len(members), free, count)
            share = None if cache.table.dtype == np.float32 else NEWTON_SHARE
            effort = ascend(part, cache, goal, limit, effort.since_newton, share)
            steps, work = steps + effort.steps, work + effort.work
            self._zigzags |= effort.work >= limit
        del cache  # before the update takes memory of its own
        problem.move(members, part.beta[places])
        problem.iterations += steps
        self._since_newton = effort.since_newton
        return work + OVERHEAD

    def _can_take_all(self, members: Ints) -> bool:
        problem, rows = self.problem, self.problem.rows
        return (
            isinstance(problem.gram, WholeGram)
            and 3 * len(members) > len(problem.X)
            and len(problem.groups) == 1
            and bool((rows[1:] > rows[:-1]).all())
        )
