"""The SVM with a penalised bias, by ascent on one multiplier at a time, as in LIBLINEAR.

Treating b as the weight of a constant feature removes Σ alpha y = 0 from the dual, so a
multiplier may move alone. The price is ½ b² in the objective, which is another problem.
"""

from collections.abc import Iterator

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver.jit import jit

TOLERANCE = 1e-7  # of the relative duality gap
UPDATES_PER_SLICE = 100_000
SLICES = 200


@jit()
def ascend_singly(Z: Floats, C: float, order: Ints, alpha: Floats, weights: Floats) -> None:
    """Maximise over each alpha[n] of ``order`` in turn, keeping weights = alpha @ Z."""
    for n in order:
        margin = curvature = 0.0
        for d in range(len(weights)):
            margin += Z[n, d] * weights[d]
            curvature += Z[n, d] ** 2
        moved = min(max(alpha[n] + (1.0 - margin) / curvature, 0.0), C)
        for d in range(len(weights)):
            weights[d] += (moved - alpha[n]) * Z[n, d]
        alpha[n] = moved


def penalised_steps(X: Floats, y: Floats, C: float) -> Iterator[tuple[Floats, float, bool]]:
    """After each slice: (w, b) as one vector, its objective, and whether the gap certifies it."""
    Z = np.ascontiguousarray(y[:, None] * np.column_stack([X, np.ones(len(y))]))
    alpha, weights = np.zeros(len(y)), np.zeros(Z.shape[1])
    random = np.random.default_rng(0)
    updates = max(4000, len(y))
    active = np.arange(len(y))
    for _ in range(SLICES):
        for _ in range(UPDATES_PER_SLICE // updates):
            ascend_singly(Z, C, active[random.integers(len(active), size=updates)], alpha, weights)
            slope = 1.0 - Z @ weights
            regulariser = 0.5 * float(weights @ weights)
            primal = regulariser + C * float(np.maximum(slope, 0.0).sum())
            # Shrinking: the next round skips multipliers that are pressed against a wall.
            pressure = np.where(alpha == 0, -slope, np.where(alpha == C, slope, -np.abs(slope)))
            active = np.flatnonzero(pressure <= -pressure.min())
            if primal - (alpha.sum() - regulariser) <= TOLERANCE * primal or len(active) == 0:
                yield weights, primal, True
                return
        yield weights.copy(), primal, False
