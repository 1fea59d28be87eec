"""Solve a working set, by pair steps and Newton steps."""

from typing import NamedTuple

from svm_core.solver.ascent.dual import Dual, RowCache, free_variables
from svm_core.solver.ascent.newton import newton_cost, newton_step
from svm_core.solver.ascent.pairs import extremes, pair_step
from svm_core.solver.jit import jit

POLISH = 20_000  # the work that a last Newton step may take
STEP_OVERHEAD = 200  # the work of a pair step, besides a unit for each variable
ROUND = 150_000_000  # the most work for a working set, since a round cannot be interrupted


@jit(allocates=False)
def work_limit(size: int, free: int, count: int) -> int:
    """For a working set of ``size`` of ``count`` variables, beyond which another may do more."""
    return min(ROUND, size * (30 * size + count) + 3 * newton_cost(free, size) + 100_000)


class Effort(NamedTuple):
    steps: int  # of pairs
    work: int
    since_newton: int  # the work of the pair steps since the last Newton step


@jit()
def ascend(
    dual: Dual,
    cache: RowCache,
    tolerance: float,
    limit: int,
    since_newton: int,
    newton_share: int | None,
) -> Effort:
    """Pair steps, and a Newton step whenever it costs less than ``newton_share`` times their work.

    With a share of None there are no Newton steps, and Numba does not compile them.
    """
    count = len(dual.beta)
    steps = work = cost = 0
    while work < limit:
        i, _, violation = extremes(dual)
        met = not violation > tolerance
        if newton_share is not None:
            # A last Newton step, if it is cheap, turns "within tolerance" into "exact".
            allowed = newton_share * since_newton + (POLISH if met and since_newton else 0)
            if allowed >= cost and (steps or met):
                free = free_variables(dual.beta, dual.low, dual.high)
                cost = newton_cost(len(free), count)
                if allowed >= cost and len(free) > 1:
                    work += newton_step(dual, cache, free)
                    since_newton = 0
                    continue
        if met:
            break
        pair_step(dual, cache, i)
        steps += 1
        work += count + STEP_OVERHEAD
        since_newton += count + STEP_OVERHEAD
    return Effort(steps, work, since_newton)
