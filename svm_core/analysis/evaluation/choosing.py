"""Which cell of a search to take: the best, or the simplest that is as good within its error."""

import math

import numpy as np

from svm_core.analysis.evaluation.search import Cell, Search, Table
from svm_core.arrays import Floats

NEARLY_AS_GOOD = 0.1  # of the least loss
SMOOTHER_WHEN_LARGER = ("sigma", "epsilon", "coef0")


def best_cell(losses: Floats) -> Cell | None:
    """Of the cells with the least loss, the one furthest from a worse cell or the grid's edge.

    If that leaves several, it is the nearest to the middle of all that are nearly as good.
    """
    known = np.isfinite(losses)
    if not known.any():
        return None
    least = losses[known].min()
    tied = known & (losses <= _just_above(least))
    rim = np.minimum(np.array(losses.shape) - 1, 1)  # an axis of one value has no edges
    outside = np.argwhere(~np.pad(tied, np.column_stack([rim, rim]))) - rim
    cells = np.argwhere(tied)
    depth = [np.linalg.norm(cell - outside, axis=1).min(initial=math.inf) for cell in cells]
    good = np.argwhere(tied | (losses <= least * (1 + NEARLY_AS_GOOD)))
    off_centre = np.linalg.norm(cells - good.mean(axis=0), axis=1)
    return tuple(cells[np.lexsort([off_centre, -np.array(depth)])[0]].tolist())


def simplest_cell(search: Search, table: Table, best: Cell) -> Cell:
    """The one-standard-error rule (Breiman and others, 1984).

    Of the cells within one standard error of the best, it takes the fewest steps from the grid's
    smoothest corner. A tie goes to the lower loss.
    """
    cells = np.argwhere(table.loss <= _just_above(table.loss[best] + table.spread[best]))
    # Where ν takes the place of C, a larger one widens the margin. Beside C it narrows the tube.
    larger = (*SMOOTHER_WHEN_LARGER, *(() if "C" in search.spec.parameters else ("nu",)))
    corner = [len(axis.values) - 1 if axis.name in larger else 0 for axis in search.axes]
    steps = np.abs(cells - corner).sum(axis=1)
    return tuple(cells[np.lexsort([table.loss[tuple(cells.T)], steps])[0]].tolist())


def _just_above(loss: float) -> float:
    """Equal counts of errors, summed in another order, differ by rounding."""
    return float(loss + 1e-9 * abs(loss) + 1e-12)
