"""Solve a working set, by pair steps and Newton steps."""

from svm_core.solver.dual import Dual, RowCache, free_variables
from svm_core.solver.jit import jit
from svm_core.solver.newton import newton_cost, newton_step
from svm_core.solver.pairs import extremes, pair_step

POLISH = 20_000  # the work that a last Newton step may take
STEP_OVERHEAD = 200  # the work of a pair step, besides a unit for each variable
ROUND = 150_000_000  # the most work for a working set, since a round cannot be interrupted


@jit(allocates=False)
def work_limit(size: int, free: int, count: int) -> int:
    """For a working set of ``size`` of ``count`` variables, beyond which another may do more."""
    return min(ROUND, size * (30 * size + count) + 3 * newton_cost(free, size) + 100_000)


@jit()
def ascend(
    dual: Dual, cache: RowCache, tolerance: float, limit: int, credit: int, funding: int | None
) -> tuple[int, int, int]:
    """Pair steps, and a Newton step whenever ``funding`` times their work would pay for one.

    ``credit`` is their work since the last. Returns the steps, the work and the credit. With
    ``funding`` None there are no Newton steps, and Numba does not compile them.
    """
    count = len(dual.beta)
    steps = work = due = 0
    while work < limit:
        i, _, violation = extremes(dual)
        met = not violation > tolerance
        if funding is not None:
            # A last Newton step, if it is cheap, turns "within tolerance" into "exact".
            funds = funding * credit + (POLISH if met and credit else 0)
            if funds >= due and (steps or met):
                free = free_variables(dual.beta, dual.low, dual.high)
                due = newton_cost(len(free), count)
                if funds >= due and len(free) > 1:
                    work += newton_step(dual, cache, free)
                    credit = 0
                    continue
        if met:
            break
        pair_step(dual, cache, i)
        steps += 1
        work += count + STEP_OVERHEAD
        credit += count + STEP_OVERHEAD
    return steps, work, credit
