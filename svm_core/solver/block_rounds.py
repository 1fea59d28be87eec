"""Rounds whose kernel values NumPy supplies, a block at a time (Wen et al. 2018)."""

from typing import cast

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver import rows, variables
from svm_core.solver.ascent import ascend, work_limit
from svm_core.solver.certificate import survey
from svm_core.solver.dual import EPSILON
from svm_core.solver.gram import full_cache
from svm_core.solver.pairs import extremes
from svm_core.solver.problem import Problem, as_dual
from svm_core.solver.selection import FEW_FREE, MAX_FREE

WHOLE = 700  # so few variables are solved all at once
WORST, WORST_WHEN_FAR = 64, 128  # violators taken in each direction, at least
FAR, ROUGH = 0.15, 0.1  # above this violation, a round ends at this share of it
PATIENCE = 2  # steps for each free variable, after which small sets only zigzag
FUNDING = 1  # low, since among many features pair steps seldom zigzag
TINY, TINY_WORK = 16, 20_000  # variables, and the pair steps' work on them before any Newton step
MAX_SHARPENINGS = 3
OVERHEAD = 100_000  # the work of a round's Python


class BlockRounds:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._credit = self._sharpenings = 0

    def run(self, tolerance: float, allowance: int) -> tuple[bool, int]:
        """Returns whether the KKT conditions hold to ``tolerance``, and the work done."""
        problem, gram = self.problem, self.problem.gram
        work = -gram.work
        while True:
            i, j, violation = extremes(problem.dual)
            free, resolution = survey(problem.dual)
            target = max(tolerance * problem.unit, resolution)
            blur = gram.blur if gram.blur > target / 4 else 0.0
            if blur and violation < max(blur / 4, target):
                self._sharpen()
            elif not violation > target or work + gram.work >= allowance:
                return not violation > target, work + gram.work
            else:
                members, share = self._select(free, (i, j), far=violation > FAR * problem.unit)
                work += self._solve(members, max(target / 2, blur / 8, share * violation))

    def _sharpen(self) -> None:
        """Iterative refinement: float32 has done what it can, so get the true gradient."""
        problem = self.problem
        problem.load(problem.dual.beta.copy())
        self._sharpenings += 1
        problem.gram.forget_blur(for_good=self._sharpenings > MAX_SHARPENINGS)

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
        urge = dual.gradient - dual.biases.repeat(np.diff(dual.edges))
        for reluctance, can in ((-urge, dual.beta < dual.high), (urge, dual.beta > dual.low)):
            worst = np.where(can & ~chosen, reluctance, np.inf).argpartition(each)[:each]
            chosen[worst[can[worst]]] = True
        return chosen.nonzero()[0], share

    def _solve(self, members: Ints, goal: float) -> int:
        problem, count = self.problem, len(self.problem.rows)
        table, edges, free = variables.restrict(problem.table, problem.dual.edges, members)
        part, cache = (
            as_dual(table, edges, problem.dual.biases),
            problem.gram.among(problem.rows[members]),
        )
        steps, work = 0, 0
        if count <= TINY:
            # Pair steps alone often end at rounding, and then a first start compiles no more.
            exactly = 4 * EPSILON * problem.unit
            steps, work, self._credit = ascend(part, cache, exactly, TINY_WORK, 0, None)
        if count > TINY or work >= TINY_WORK:
            limit = work_limit(len(members), free, count)
            funding = None if cache.table.dtype == np.float32 else FUNDING
            more, spent, self._credit = ascend(part, cache, goal, limit, self._credit, funding)
            steps, work = steps + more, work + spent
        del cache  # before the update takes memory of its own
        problem.move(members, part.beta, cached=True)
        problem.iterations += steps
        return work + OVERHEAD


def compile_for_float32(problem: Problem) -> None:
    """Only thousands of points reach these versions of the loops, so call them on a few."""
    count = len(problem.rows)
    table, every = cast(Floats, np.eye(count, dtype=np.float32)), np.arange(count)
    rows.apply_profile(problem.gram.form, table[0])
    rows.add_chosen(np.zeros(count), np.zeros(count), table, every)
    for kind in (np.float32, np.float64):
        rows.gather(table, every, every, np.empty((count, count), kind))
    ascend(problem.dual, full_cache(table), 1.0, 0, 0, None)
