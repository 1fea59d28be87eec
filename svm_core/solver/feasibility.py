"""Keeping beta on its equalities, and exactly on the bounds that it has reached."""

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver.dual import EPSILON, free_variables

DUST = 1e-11  # of the largest variable


def find_dust(beta: Floats, low: Floats, high: Floats, largest: float) -> tuple[Ints, Floats]:
    """The variables that only rounding keeps off a bound, and those bounds."""
    free = free_variables(beta, low, high)
    own, low, high = beta[free], low[free], high[free]
    walls = np.where(own - low < high - own, low, high)
    dusty = np.abs(own - walls) <= DUST * min(np.abs(beta).max(), largest)
    return free[dusty], walls[dusty]


def scattered(count: int) -> Ints:
    """An order of which every beginning is spread evenly: by multiples of the golden ratio."""
    return (np.arange(count, dtype=np.uint16) * np.uint16(40503)).argsort(kind="stable")


def pour(beta: Floats, walls: Floats, amount: float) -> Floats:
    """Move the variables to their walls, first to last, until they have moved by ``amount``.

    Returns the new values of those that moved.
    """
    covered = np.abs(walls - beta).cumsum()
    full = int(covered.searchsorted(amount * (1 + 4 * EPSILON), side="right"))
    left = amount - np.abs(walls[:full] - beta[:full]).sum()
    if full == len(beta) or left <= 4 * EPSILON * amount:
        return walls[:full]
    poured = walls[: full + 1].copy()
    step = np.copysign(left, walls[full] - beta[full])
    if left < abs(walls[full] - beta[full]):
        poured[full] = beta[full] + step
    return poured


def rebalance(
    beta: Floats, low: Floats, high: Floats, gradient: Floats, excess: float
) -> tuple[Ints, Floats]:
    """Take ``excess`` off Σ beta: from free variables, then from those that most want to move."""
    walls, movers = low if excess > 0 else high, free_variables(beta, low, high)
    if np.abs(walls[movers] - beta[movers]).sum() < abs(excess):
        others = np.flatnonzero(beta == (high if excess > 0 else low))
        reluctance = np.sign(excess) * gradient[others]
        movers = np.concatenate([movers, others[reluctance.argsort(kind="stable")]])
    poured = pour(beta[movers], walls[movers], abs(excess))
    return movers[: len(poured)], poured
