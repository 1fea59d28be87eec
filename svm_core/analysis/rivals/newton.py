"""Minimise ½‖w‖² + Σ C loss(y, f) for a smooth loss, with a free b, by Newton's method."""

from collections.abc import Callable

import numpy as np

from svm_core.analysis.rivals.features import SLICE
from svm_core.analysis.rivals.method import Linear, Steps
from svm_core.arrays import Floats

MAX_STEPS = 200
TOLERANCE = 1e-12  # of the fall that a step promises, as a share of the objective

Loss = Callable[[Floats, Floats], tuple[Floats, Floats, Floats]]  # its value and two derivatives


def squared(y: Floats, f: Floats) -> tuple[Floats, Floats, Floats]:
    return (f - y) ** 2, 2 * (f - y), np.full(len(y), 2.0)


def logistic(y: Floats, f: Floats) -> tuple[Floats, Floats, Floats]:
    doubt = np.exp(-np.logaddexp(0.0, y * f))  # the probability of the wrong label
    return np.logaddexp(0.0, -y * f), -y * doubt, doubt * (1 - doubt)


def squared_hinge(y: Floats, f: Floats) -> tuple[Floats, Floats, Floats]:
    slack = np.maximum(0.0, 1 - y * f)
    return slack**2, -2 * y * slack, np.where(slack > 0, 2.0, 0.0)


def minimise(loss: Loss, features: Floats, y: Floats, C: Floats) -> Steps:
    # Centring moves only b, and keeps the Hessian well conditioned.
    centre = np.average(features, axis=0, weights=C)
    design = np.column_stack([features - centre, np.ones(len(y))])
    penalty = np.append(np.ones(len(centre)), 0.0)
    block = max(1, SLICE // len(penalty) ** 2)  # rows of the Hessian's sum in one slice

    def objective(theta: Floats) -> float:
        return float(0.5 * penalty @ theta**2 + C @ loss(y, design @ theta)[0])

    def length_of(step: Floats) -> float:
        """At most 1, and just past the line's minimum, so that a hinge met there is in the next
        Hessian (Keerthi and DeCoste 2005).
        """
        f, change = design @ theta, design @ step

        def still_falls(length: float) -> bool:
            slope = loss(y, f - length * change)[1]
            return bool((penalty * (theta - length * step)) @ step + (C * slope) @ change > 0)

        short, long = 0.0, 1.0
        for _ in range(0 if still_falls(long) else 50):
            middle = (short + long) / 2
            short, long = (middle, long) if still_falls(middle) else (short, middle)
            if long - short < 1e-3 * long:
                break
        return long

    def so_far(converged: bool) -> Linear:
        return Linear(theta[:-1], float(theta[-1] - theta[:-1] @ centre), value, converged)

    theta = np.zeros(len(penalty))
    value, converged, rows = objective(theta), False, 0
    rounding = 1e-16 * value  # a perfect fit has an objective of 0, of which no share will do
    for _ in range(MAX_STEPS):
        _, slope, curvature = loss(y, design @ theta)
        gradient, hessian = penalty * theta + (C * slope) @ design, np.diag(penalty)
        weighted = (design * np.sqrt(C * curvature)[:, None])[C * curvature > 0]
        for start in range(0, len(weighted), block):
            hessian += weighted[start : start + block].T @ weighted[start : start + block]
            if (rows := rows + min(block, len(y))) >= block:
                rows = 0
                yield None
        step = _solved(hessian, gradient)
        promised = float(gradient @ step)
        if converged := abs(promised) <= TOLERANCE * max(value, rounding):
            break
        moved = theta - length_of(step) * step
        if not (lower := objective(moved)) < value:
            break
        theta, value = moved, lower
    yield so_far(converged)


def _solved(hessian: Floats, gradient: Floats) -> Floats:
    """With a unit diagonal, raised by a hair so that rounding cannot make it singular."""
    unit = np.where(hessian.diagonal() > 0, hessian.diagonal(), 1.0) ** -0.5
    scaled = unit[:, None] * hessian * unit
    np.fill_diagonal(scaled, 1 + 1e-14)
    return unit * np.linalg.solve(scaled, unit * gradient)
