"""Rosenblatt's perceptron: pass over the points, and add each one that is wrong to w."""

import math

import numpy as np

from svm_core.analysis.rivals.method import Linear, Steps
from svm_core.arrays import Floats
from svm_core.model.sampling import stable_order

MAX_PASSES = 1000
MAX_LOOKS = 100_000  # after which it begins no further pass
LOOKS_PER_SLICE = 1000
AHEAD = 64  # points tried in one look for the next mistake


def passes(features: Floats, y: Floats, C: Floats) -> Steps:
    """It has no objective, and takes no C or weight. It stops only if it separates the classes."""
    order = stable_order(len(y))  # in a file sorted by class, the last class would win each pass
    Z = (y[:, None] * np.column_stack([features, np.ones(len(y))]))[order]
    theta, looks = np.zeros(Z.shape[1]), 0
    for _ in range(MAX_PASSES):
        row, clean = 0, True
        while row < len(y):
            wrong = Z[row : row + AHEAD] @ theta <= 0
            if wrong[first := int(wrong.argmax())]:
                theta, row, clean = theta + Z[row + first], row + first + 1, False
            else:
                row += AHEAD
            if (looks := looks + 1) % LOOKS_PER_SLICE == 0:
                yield None
        if clean or looks > MAX_LOOKS:
            break
    yield Linear(theta[:-1], float(theta[-1]), math.nan, clean)
