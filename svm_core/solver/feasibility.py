"""Keeping beta on its equalities, and exactly on the bounds that it has reached."""

import math

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver.dual import EPSILON, free_variables
from svm_core.solver.jit import jit


def scattered(count: int) -> Ints:
    """An order of which every beginning is spread evenly: by multiples of the golden ratio."""
    return (np.arange(count, dtype=np.uint16) * np.uint16(40503)).argsort(kind="stable")


@jit()
def pour(beta: Floats, walls: Floats, order: Ints, amount: float) -> tuple[Floats, float]:
    """Move variables to their walls, in the given order, until they have moved by ``amount``.

    Returns the new values of those that moved, and the amount that found no room.
    """
    poured, taken, left, lost = np.empty(len(order)), 0, amount, 0.0
    dust = 4 * EPSILON * amount
    while left + lost > dust and taken < len(order):
        n = order[taken]
        room = abs(walls[n] - beta[n])
        step = left + lost if walls[n] > beta[n] else -(left + lost)
        poured[taken] = walls[n] if room <= left + lost + dust else beta[n] + step
        after = left - room
        left, lost, taken = after, lost + ((left - after) - room), taken + 1
    return poured[:taken], left + lost if left + lost > dust else 0.0


def rebalance(
    beta: Floats, low: Floats, high: Floats, gradient: Floats, excess: float
) -> tuple[Ints, Floats]:
    """Take ``excess`` off Σ beta: from the free variables first, and the most willing first."""
    walls, movers = low if excess > 0 else high, free_variables(beta, low, high)
    sign = math.copysign(1.0, excess)
    movers = movers[(sign * gradient[movers]).argsort()]
    poured, left = pour(beta, walls, movers, abs(excess))
    if left:
        others = (beta == (high if excess > 0 else low)).nonzero()[0]
        reluctance = sign * gradient[others]
        movers = np.concatenate([movers, others[reluctance.argsort(kind="stable")]])
        poured, _ = pour(beta, walls, movers, abs(excess))
    return movers[: len(poured)], poured
