"""Projected coordinate ascent, two coordinates of one group at a time (SMO)."""

import numpy as np

from svm_core.solver.ascent.dual import Dual, RowCache, group_of, load_row
from svm_core.solver.jit import inner, jit

LOWEST = np.iinfo(np.int64).min


@inner()
def _ordered(value: float) -> int:
    """An integer that sorts as the float does. LLVM vectorises a maximum only over integers."""
    bits = np.float64(value).view(np.int64)
    return bits ^ ((bits >> 63) & ~LOWEST)  # type: ignore[return-value]


@inner()
def _index_mask(count: int) -> int:
    """Low bits enough for an index. With the index in them, one maximum is also an arg-max."""
    mask = 1
    while mask < count:
        mask = 2 * mask + 1
    return mask


@jit(allocates=False)
def extremes(dual: Dual) -> tuple[int, int, float]:
    """The pair that most wants to rise and to fall, and its violation of the KKT conditions.

    Gradients are compared as differences from a rough b, so that the bits given up to the index
    do not matter near the optimum.
    """
    rising, falling, violation = 0, 0, 0.0
    for group in range(len(dual.biases)):
        first, end, level = dual.edges[group], dual.edges[group + 1], dual.biases[group]
        beta, gradient = dual.beta[first:end], dual.gradient[first:end]
        low, high, mask = dual.low[first:end], dual.high[first:end], _index_mask(end - first)
        top = bottom = LOWEST
        for n in range(len(beta)):
            key = _ordered(gradient[n] - level)
            top = max(top, (key & ~mask) | n if beta[n] < high[n] else LOWEST)
            bottom = max(bottom, (~key & ~mask) | n if beta[n] > low[n] else LOWEST)
        if top != LOWEST and bottom != LOWEST:
            i, j = top & mask, bottom & mask
            dual.biases[group] = gradient[i]
            if gradient[i] - gradient[j] > violation:
                rising, falling, violation = first + i, first + j, gradient[i] - gradient[j]
    return rising, falling, violation


@inner()
def _curvature(own: float, other: float, cross: float) -> float:
    """‖φ(x) − φ(z)‖², kept positive for repeated points and indefinite kernels."""
    return max(own + other - 2.0 * cross, 1e-15 * abs(own) + 1e-200)


@inner(allocates=False)
def _choose_partner(dual: Dual, i: int, row_i: np.ndarray) -> int:
    """The variable of i's group whose fall, against the rise of i, gains most: slope²/curvature."""
    group = group_of(dual.edges, i)
    first, end = dual.edges[group], dual.edges[group + 1]
    beta, gradient, low = dual.beta[first:end], dual.gradient[first:end], dual.low[first:end]
    diagonal, row = dual.diagonal[first:end], row_i[first:end]
    mask, top, own = _index_mask(end - first), dual.gradient[i], dual.diagonal[i]
    best = 0
    for n in range(len(beta)):
        slope = top - gradient[n]
        gain = slope * slope / _curvature(own, diagonal[n], row[n])
        key = (np.float64(gain).view(np.int64) & ~mask) | n
        best = max(best, key if (beta[n] > low[n]) & (slope > 0.0) else 0)  # type: ignore[assignment]
    return first + (best & mask)  # type: ignore[no-any-return]


@jit(allocates=False)
def pair_step(dual: Dual, cache: RowCache, i: int) -> tuple[int, float]:
    """Raise beta[i] and lower its partner's as much, clipped to the box.

    Returns the partner and the step before clipping.
    """
    beta, gradient = dual.beta, dual.gradient
    row_i = cache.table[load_row(cache, i, i)]
    j = _choose_partner(dual, i, row_i)
    row_j = cache.table[load_row(cache, j, i)]
    wanted = (gradient[i] - gradient[j]) / _curvature(dual.diagonal[i], dual.diagonal[j], row_i[j])
    room_i, room_j = dual.high[i] - beta[i], beta[j] - dual.low[j]
    step = min(wanted, min(room_i, room_j))
    beta[i] = dual.high[i] if step == room_i else beta[i] + step
    beta[j] = dual.low[j] if step == room_j else beta[j] - step
    for n in range(len(beta)):
        gradient[n] -= step * (row_i[n] - row_j[n])
    return j, wanted
