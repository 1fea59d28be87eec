"""An augmented Lagrangian method for a linear SVM on few features.

With the hinge's corner rounded off, Newton's method solves the primal in a few steps, and its
Hessian needs only the points in the corner. Each solution recentres the corner and narrows it.
A point's beta is its ``aim``, the centre plus stiffness × (linear − f), clipped to the box.
"""

import numpy as np

from svm_core.arrays import Floats
from svm_core.solver.ascent import cholesky
from svm_core.solver.ascent.dual import Dual, free_variables
from svm_core.solver.jit import inner, jit
from svm_core.solver.matrix import rows
from svm_core.solver.matrix.rows import add_scaled, dot

NARROWING = 4.0
SAMPLE = 30  # points for each feature, enough to estimate the Hessian
ACCURACY = 1e-4  # a relative gap from which the ascent finishes in a few steps


@inner()
def _clip(value: float, low: float, high: float) -> float:
    value = value if value > low else low
    return value if value < high else high


@inner("reassoc", allocates=False)
def _project(dual: Dual, aim: Floats) -> float:
    """Set beta from the aim. Returns the duality gap that the rounded corner leaves."""
    beta, low, high, residual, gap = dual.beta, dual.low, dual.high, dual.gradient, 0.0
    for n in range(len(aim)):
        least, most = low[n], high[n]
        beta[n] = value = _clip(aim[n], least, most)
        gap += residual[n] * ((most if residual[n] > 0.0 else least) - value)
    return gap


@inner()
def _newton_direction(
    dual: Dual, features: Floats, model: Floats, stiffness: float
) -> tuple[Floats, float]:
    """The step for (w, b), and the rate at which the objective falls along it."""
    free, size = free_variables(dual.beta, dual.low, dual.high), len(model)
    stride = 1 + len(free) // (SAMPLE * size)
    corner = np.empty((size, (len(free) + stride - 1) // stride))
    for k in range(size):
        for n in range(corner.shape[1]):
            corner[k, n] = features[k, free[stride * n]]
    R = np.empty((size, size + 1))
    for k in range(size):
        R[k, size] = dot(features[k], dual.beta) - (model[k] if k < size - 1 else 0.0)
        for j in range(k, size):
            R[k, j] = stride * stiffness * dot(corner[k], corner[j])
        # b is not regularised, but needs some curvature when the corner is empty.
        R[k, k] = R[k, k] * (1.0 + 1e-14) + (1.0 if k < size - 1 else 1e-6 * stiffness)
    cholesky.factor(R)
    step = np.empty(size)
    for k in range(size):
        step[k] = R[k, size]
    descent = dot(step, step)
    cholesky.backward(R, step)
    return step, descent


@inner("reassoc", allocates=False)
def _loss_along(dual: Dual, aim: Floats, change: Floats, reach: float) -> tuple[float, float]:
    """Σ beta change, and Σ change² over the corner, once the aim has fallen by reach × change."""
    low, high, pull, bend = dual.low, dual.high, 0.0, 0.0
    for n in range(len(aim)):
        value = aim[n] - reach * change[n]
        beta = _clip(value, low[n], high[n])
        pull += beta * change[n]
        bend += change[n] * change[n] * (1.0 if beta == value else 0.0)
    return pull, bend


@jit()
def minimise(
    dual: Dual, features: Floats, model: Floats, aim: Floats, stiffness: float, steps: int
) -> float:
    """Take some steps. Returns the stiffness to go on with, or 0 if beta is near its optimum.

    ``model`` is (w, b), so the last feature of each variable must be 1. The gradient is left as
    linear − f, of a model that only nearly agrees with beta.
    """
    residual, count = dual.gradient, len(aim)
    _project(dual, aim)
    for _ in range(steps):
        step, descent = _newton_direction(dual, features, model, stiffness)
        change = np.zeros(count)
        rows.add_rows(change, step, features)
        # The line search is Newton's method too, kept between lengths too short and too long.
        along, square = dot(model[:-1], step[:-1]), dot(step[:-1], step[:-1])
        length, short, long = 1.0, 0.0, np.inf
        for _ in range(30):
            pull, bend = _loss_along(dual, aim, change, length * stiffness)
            slope = along + length * square - pull
            if not abs(slope) > 0.05 * descent:
                break
            short, long = (length, long) if slope < 0.0 else (short, length)
            length -= slope / (square + stiffness * bend)
            if not short < length < long:
                length = min(0.5 * (short + long), 4.0 * short + 1.0)
        add_scaled(model, length, step)
        add_scaled(residual, -length, change)
        add_scaled(aim, -length * stiffness, change)
        gap = _project(dual, aim)
        primal = 0.5 * dot(model[:-1], model[:-1]) + dot(dual.beta, residual) + gap
        # The last solution must be close, since a narrow corner makes beta sensitive to it.
        last = not gap > ACCURACY * primal
        if not descent > (0.01 if last else 0.3) * gap + 1e-13 * primal:
            if last:
                return 0.0
            stiffness *= NARROWING
            for n in range(count):
                aim[n] = dual.beta[n] + stiffness * residual[n]
            _project(dual, aim)
    return stiffness
