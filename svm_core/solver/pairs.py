"""Projected coordinate ascent, two coordinates at a time (SMO)."""

import numpy as np

from svm_core.arrays import Floats
from svm_core.solver.dual import Dual, RowCache, load_row
from svm_core.solver.jit import jit

LOWEST = np.iinfo(np.int64).min


@jit()
def _ordered(value: float) -> int:
    """An integer that sorts as the float does. LLVM vectorises a maximum only over integers."""
    bits = np.float64(value).view(np.int64)
    return bits ^ ((bits >> 63) & ~LOWEST)  # type: ignore[return-value]


@jit()
def _index_mask(count: int) -> int:
    """Low bits enough for an index. With the index in them, one maximum is also an arg-max."""
    mask = 1
    while mask < count:
        mask = 2 * mask + 1
    return mask


@jit()
def extremes(dual: Dual, level: float) -> tuple[int, int, float]:
    """The points that most want to rise and to fall, and their violation of the KKT conditions.

    Gradients are compared as differences from ``level``, a rough b, so that the bits given up
    to the index do not matter near the optimum.
    """
    beta, gradient, low, high = dual.beta, dual.gradient, dual.low, dual.high
    mask = _index_mask(len(beta))
    top = bottom = LOWEST
    for n in range(len(beta)):
        key = _ordered(gradient[n] - level)
        top = max(top, (key & ~mask) | n if beta[n] < high[n] else LOWEST)
        bottom = max(bottom, (~key & ~mask) | n if beta[n] > low[n] else LOWEST)
    if top == LOWEST or bottom == LOWEST:
        return 0, 0, 0.0
    return top & mask, bottom & mask, gradient[top & mask] - gradient[bottom & mask]


@jit()
def _curvature(own: float, other: float, cross: float) -> float:
    """‖φ(x) − φ(z)‖², kept positive for repeated points and indefinite kernels."""
    return max(own + other - 2.0 * cross, 1e-15 * abs(own) + 1e-200)


@jit()
def choose_partner(dual: Dual, i: int, row: Floats) -> int:
    """The point whose fall, against the rise of i, gains most: slope² / curvature."""
    beta, gradient, low, diagonal = dual.beta, dual.gradient, dual.low, dual.diagonal
    mask, top, own = _index_mask(len(beta)), gradient[i], diagonal[i]
    best = 0
    for n in range(len(beta)):
        slope = top - gradient[n]
        gain = slope * slope / _curvature(own, diagonal[n], row[n])
        key = (np.float64(gain).view(np.int64) & ~mask) | n
        best = max(best, key if (beta[n] > low[n]) & (slope > 0.0) else 0)  # type: ignore[assignment]
    return best & mask


@jit(allocates=False)
def pair_step(dual: Dual, cache: RowCache, i: int) -> tuple[int, float]:
    """Raise beta[i] and lower its partner's as much, clipped to the box.

    Returns the partner and the step before clipping.
    """
    beta, gradient = dual.beta, dual.gradient
    row_i = cache.table[load_row(dual, cache, i, i)]
    j = choose_partner(dual, i, row_i)
    row_j = cache.table[load_row(dual, cache, j, i)]
    wanted = (gradient[i] - gradient[j]) / _curvature(dual.diagonal[i], dual.diagonal[j], row_i[j])
    room_i, room_j = dual.high[i] - beta[i], beta[j] - dual.low[j]
    step = min(wanted, room_i, room_j)
    beta[i] = dual.high[i] if step == room_i else beta[i] + step
    beta[j] = dual.low[j] if step == room_j else beta[j] - step
    for n in range(len(beta)):
        gradient[n] -= step * (row_i[n] - row_j[n])
    return j, wanted
