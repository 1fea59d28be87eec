"""Which variables a round of the ascent works on."""

import math

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver import sampling
from svm_core.solver.gram import CACHE_ENTRIES
from svm_core.solver.problem import Problem

FEW_BOUND = 200
FEW_FREE = 300  # beyond it, a round takes only those that the worst pair's kernels reach
MAX_FREE = 2000
MAX_SIZE = math.isqrt(CACHE_ENTRIES)  # so that the cache holds every row


def working_set(problem: Problem, free: Ints, pair: tuple[int, int], salt: int) -> Ints:
    """The worst pair, the free variables, a sample of the violators, and those near the margin.

    The worst violators alone would not do: they cluster, and one or two steps satisfy them all.
    """
    count = len(problem.rows)
    wanted = max(FEW_BOUND, int(6 * math.sqrt(count)))
    if len(free) <= FEW_FREE and len(free) + 1.5 * wanted >= count:
        return np.arange(count)
    urges = sampling.urges(problem.dual)
    if len(free) > FEW_FREE:
        free = _keep_near(problem, free, pair, urges, salt)
    wanted = max(wanted, min(len(free), MAX_SIZE - len(free)))
    return sampling.choose(urges, free, *pair, wanted, salt)


def _keep_near(
    problem: Problem, free: Ints, pair: tuple[int, int], urges: Floats, salt: int
) -> Ints:
    """The free variables round the pair. The urges of the variables beyond them become NaN."""
    gram, rows = problem.gram, problem.rows
    distances = np.minimum(*(gram.distances(rows[n]) for n in pair))[rows]
    nearest = np.sort(distances[free])
    radius = max(nearest[FEW_FREE], gram.reach)
    if len(free) > MAX_FREE:
        radius = min(radius, nearest[MAX_FREE])
    np.copyto(urges, np.nan, where=distances > radius)
    free = free[distances[free] <= radius]
    if len(free) > MAX_FREE:  # they tie
        return np.random.default_rng(salt).choice(free, MAX_FREE, replace=False)
    return free
