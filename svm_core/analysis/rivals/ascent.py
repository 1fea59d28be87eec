"""The SVM without a free b, by ascent on one multiplier at a time, as in LIBLINEAR.

With no b the dual loses Σ alpha y = 0, so a multiplier may move alone. A b that is the weight of a
constant feature keeps that freedom, at the price of ½ b² in the objective.
"""

from dataclasses import replace

import numpy as np

from svm_core.analysis.rivals.method import Linear, Steps
from svm_core.arrays import Floats, Ints
from svm_core.solver.jit import jit

TOLERANCE = 1e-7  # of the relative duality gap
SLICE = 4_000_000  # updates times their cost, which is 32 more than the features
SLICES = 300


@jit()
def ascend_singly(Z: Floats, C: Floats, order: Ints, alpha: Floats, weights: Floats) -> None:
    """Maximise over each alpha[n] of ``order`` in turn, keeping weights = alpha @ Z."""
    for n in order:
        margin = curvature = 0.0
        for d in range(len(weights)):
            margin += Z[n, d] * weights[d]
            curvature += Z[n, d] ** 2
        moved = min(max(alpha[n] + (1.0 - margin) / curvature, 0.0), C[n])
        for d in range(len(weights)):
            weights[d] += (moved - alpha[n]) * Z[n, d]
        alpha[n] = moved


def without_bias(features: Floats, y: Floats, C: Floats) -> Steps:
    """Minimise ½‖w‖² + Σ C hinge."""
    Z = np.ascontiguousarray(y[:, None] * features)
    alpha, weights = np.zeros(len(y)), np.zeros(Z.shape[1])
    random, active = np.random.default_rng(0), np.arange(len(y))
    updates = max(4000, len(y))
    for _ in range(SLICES):
        for _ in range(max(1, SLICE // (updates * (len(weights) + 32)))):
            ascend_singly(Z, C, active[random.integers(len(active), size=updates)], alpha, weights)
            slope = 1.0 - Z @ weights
            regulariser = 0.5 * float(weights @ weights)
            primal = regulariser + float(C @ np.maximum(slope, 0.0))
            # Shrinking: the next round skips multipliers that are pressed against a wall.
            pressure = np.where(alpha == 0, -slope, np.where(alpha == C, slope, -np.abs(slope)))
            active = np.flatnonzero(pressure <= -pressure.min())
            if primal - (alpha.sum() - regulariser) <= TOLERANCE * primal or len(active) == 0:
                yield Linear(weights, 0.0, primal, True)
                return
        yield Linear(weights.copy(), 0.0, primal, False)


def penalised_bias(features: Floats, y: Floats, C: Floats) -> Steps:
    """Minimise ½‖w‖² + ½ b² + Σ C hinge."""
    for step in without_bias(np.column_stack([features, np.ones(len(y))]), y, C):
        yield step and replace(step, weights=step.weights[:-1], intercept=float(step.weights[-1]))
