"""Keeping beta on its equalities, and exactly on the bounds that it has reached."""

import math
from itertools import pairwise

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver.ascent.dual import free_variables
from svm_core.solver.jit import jit
from svm_core.solver.program import EPSILON, Program


def scattered(count: int) -> Ints:
    """An order of which every beginning is spread evenly: by multiples of the golden ratio."""
    return (np.arange(count, dtype=np.uint16) * np.uint16(40503)).argsort(kind="stable")


@jit()
def pour(beta: Floats, walls: Floats, order: Ints, amount: float) -> tuple[Floats, float]:
    """Move variables to their walls, in the given order, until they have moved by ``amount``.

    Returns the new values of those that moved, and the amount that found no room.
    """
    poured, taken, left, lost = np.empty(len(order)), 0, amount, 0.0
    negligible = 4 * EPSILON * amount
    while left + lost > negligible and taken < len(order):
        n = order[taken]
        room = abs(walls[n] - beta[n])
        step = left + lost if walls[n] > beta[n] else -(left + lost)
        poured[taken] = walls[n] if room <= left + lost + negligible else beta[n] + step
        after = left - room
        left, lost, taken = after, lost + ((left - after) - room), taken + 1
    return poured[:taken], left + lost if left + lost > negligible else 0.0


def filled(walls: Floats, total: float) -> Floats:
    """Variables that sum to ``total``, nearly all at 0 or a wall, and spread through the rows."""
    beta, order = np.zeros(len(walls)), scattered(len(walls))
    poured, _ = pour(beta, walls, order, abs(float(total)))
    beta[order[: len(poured)]] = poured
    return beta


def feasible_start(program: Program) -> Floats:
    groups = zip(pairwise(program.edges), program.totals, strict=True)
    return np.concatenate(
        [
            filled((program.high if total > 0 else program.low)[first:end].copy(), total)
            for (first, end), total in groups
        ]
    )


def rebalance(
    beta: Floats, low: Floats, high: Floats, gradient: Floats, excess: float
) -> tuple[Ints, Floats]:
    """Take ``excess`` off Σ beta: from the free variables first, and by their gradient."""
    walls, movers = low if excess > 0 else high, free_variables(beta, low, high)
    sign = math.copysign(1.0, excess)
    movers = movers[(sign * gradient[movers]).argsort()]
    poured, left = pour(beta, walls, movers, abs(excess))
    if left:
        others = (beta == (high if excess > 0 else low)).nonzero()[0]
        cost = sign * gradient[others]
        movers = np.concatenate([movers, others[cost.argsort(kind="stable")]])
        poured, _ = pour(beta, walls, movers, abs(excess))
    return movers[: len(poured)], poured
