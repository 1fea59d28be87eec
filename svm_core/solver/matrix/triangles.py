"""A symmetric matrix as its lower triangle in float32, row after row: a quarter of the memory."""

import numpy as np

from svm_core.arrays import Floats, Ints, Singles
from svm_core.solver.jit import jit

NEGLIGIBLE = 1e-20  # smaller entries would give slow subnormal numbers


def entries(size: int) -> int:
    return size * (size + 1) // 2


@jit(allocates=False)
def pack(table: Floats, down: Ints, across: Ints, scale: float, triangle: Singles) -> None:
    """Write scale × table[down][:, across] as the triangle's rows that end with the last column."""
    for k in range(len(down)):
        own = len(across) - len(down) + k
        source, row = table[down[k]], triangle[own * (own + 1) // 2 :]
        for n in range(own + 1):
            value = scale * source[np.uint64(across[n])]
            row[n] = value if abs(value) > NEGLIGIBLE else 0.0


@jit("reassoc", allocates=False)
def add_product(triangle: Singles, vector: Singles, total: Singles) -> None:
    """total += K @ vector. Each entry is read once, and serves both its row and its column."""
    odd = len(vector) % 2
    if odd:
        total[0] += triangle[0] * vector[0]
    for k in range(odd, len(vector), 2):  # two rows at a time halve the stores to `total`
        row, below = triangle[k * (k + 1) // 2 :], triangle[(k + 1) * (k + 2) // 2 :]
        own, next_own = vector[k], vector[k + 1]
        across = row[k] * own + below[k] * next_own
        across_below = below[k] * own + below[k + 1] * next_own
        for n in range(k):
            across += row[n] * vector[n]
            across_below += below[n] * vector[n]
            total[n] += row[n] * own + below[n] * next_own
        total[k] += across
        total[k + 1] += across_below
