"""An interior-point method for a linear SVM on few features.

Each iteration costs N features², and their number hardly depends on C.
"""

import numpy as np

from svm_core.numerics import Floats, rows
from svm_core.numerics.jit import jit
from svm_core.numerics.rows import add_scaled, dot
from svm_core.numerics.solver import cholesky

MAX_ITERATIONS = 60
ACCURACY = 1e-5  # a relative gap from which the ascent finishes in a few steps


@jit()
def _factor_normal_matrix(Z: Floats, theta: Floats, R: Floats) -> None:
    """R'R = diag(1, ..., 1, 0) + Z diag(theta) Z'."""
    for k in range(len(R)):
        for j in range(len(R)):
            R[k, j] = 1.0 if k == j < len(R) - 1 else 0.0
    scratch = np.empty(rows.BLOCK)
    for first in range(0, len(theta), rows.BLOCK):
        weights = theta[first : first + rows.BLOCK]
        weighted = scratch[: len(weights)]
        for k in range(len(R)):
            row = Z[k][first:]
            for n in range(len(weights)):
                weighted[n] = weights[n] * row[n]
            for j in range(k, len(R)):
                R[k, j] += dot(weighted, Z[j][first:])
    cholesky.factor(R)


@jit()
def _steepest_fall(changes: Floats, inverses: Floats) -> float:
    """The largest −change/value, or 0; as integers, which sort alike and vectorise."""
    worst = 0
    for n in range(len(changes)):
        worst = max(worst, np.float64(-changes[n] * inverses[n]).view(np.int64))  # type: ignore[assignment]
    return float(np.int64(worst).view(np.float64))


@jit()
def interior_point(Z: Floats, C: float) -> Floats:
    """alpha by Mehrotra's method, rounded to its bounds. Z's columns are y (features, 1).

    The four positive variables per point are alpha, its room C − alpha, and their multipliers:
    the surplus of y f over 1, and the slack.
    """
    size, count = Z.shape
    state, change = np.empty((4, count)), np.empty((4, count))
    inverse, pull = np.empty((4, count)), np.empty((2, count))
    alpha: Floats = state[0]
    room, surplus, slack = state[1], state[2], state[3]
    for n in range(count):
        alpha[n], room[n], surplus[n], slack[n] = 0.1 * C, 0.9 * C, 2.0, 2.0
    model, step, R = np.zeros(size), np.zeros(size), np.empty((size, size))  # model is (w, b)
    theta, load, shortfall, miss = (
        np.empty(count),
        np.empty(count),
        np.empty(count),
        np.empty(count),
    )
    for n in range(count):
        shortfall[n] = 1.0
    for _ in range(MAX_ITERATIONS):
        gap = dot(alpha, surplus) + dot(room, slack)
        if not gap > ACCURACY * (dot(model[:-1], model[:-1]) + dot(alpha, slack)):
            break
        for k in range(4):
            for n in range(count):
                inverse[k, n] = 1.0 / state[k, n]
        for n in range(count):
            theta[n] = 1.0 / (surplus[n] * inverse[0, n] + slack[n] * inverse[1, n])
        _factor_normal_matrix(Z, theta, R)
        for k in range(2):
            for n in range(count):
                pull[k, n] = 0.0
        length = 0.0
        for correcting in range(2):
            for n in range(count):
                miss[n] = shortfall[n] + pull[0, n] - pull[1, n]
            for n in range(count):
                load[n] = alpha[n] + theta[n] * miss[n]
            for k in range(size):
                step[k] = dot(Z[k], load) - (model[k] if k < size - 1 else 0.0)
            cholesky.forward(R, step)
            cholesky.backward(R, step)
            for n in range(count):
                load[n] = 0.0
            for k in range(size):
                add_scaled(load, step[k], Z[k])
            fall = 0.0
            for k in range(2):
                for n in range(count):
                    change[k, n] = (1 - 2 * k) * theta[n] * (miss[n] - load[n])
                for n in range(count):
                    ratio = 1.0 + change[k, n] * inverse[k, n]
                    change[k + 2, n] = pull[k, n] - state[k + 2, n] * ratio
            for k in range(4):
                fall = max(fall, _steepest_fall(change[k], inverse[k]))
            length = min(1.0, 0.99 / fall)
            if not correcting:
                second_order = dot(change[0], change[2]) + dot(change[1], change[3])
                left = max(0.0, 1.0 - length + length**2 * second_order / gap)
                centre = left**3 * gap / (2 * count)
                for k in range(2):
                    for n in range(count):
                        pull[k, n] = (centre - change[k, n] * change[k + 2, n]) * inverse[k, n]
        if not length > 1e-8:
            break
        for k in range(4):
            add_scaled(state[k], length, change[k])
        add_scaled(model, length, step)
        add_scaled(shortfall, -length, load)
    largest = 0.0
    for n in range(count):
        largest = max(largest, alpha[n])
    for n in range(count):
        if not alpha[n] > largest * surplus[n]:
            alpha[n] = 0.0
        elif room[n] < C * slack[n]:
            alpha[n] = C
    return alpha
