"""A vector's sizes. NumPy spends longer on the way to such a loop than a small fit does in it."""

import numpy as np

from svm_core.arrays import Floats
from svm_core.solver.jit import jit


@jit("reassoc", allocates=False)
def total_size(values: Floats) -> float:
    """Σ |value|."""
    total = 0.0
    for n in range(len(values)):
        total += abs(values[n])
    return total


@jit(allocates=False)
def least_size(values: Floats) -> float:
    """min |value|, of those that are numbers."""
    least = np.inf
    for value in values:
        if abs(value) < least:
            least = abs(value)
    return least
