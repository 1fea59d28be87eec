"""Kernel rows and weighted sums of them, in loops that vectorise.

Points are stored by coordinate, as a (D, N) array, so that every inner loop runs along memory.
"""

import math
from typing import NamedTuple

import numpy as np

from svm_core.arrays import Floats
from svm_core.solver.jit import jit

DOT, POWER, GAUSSIAN, TANH = range(4)
BLOCK = 512  # points at a time, which keeps a block's coordinates and sums in the L1 cache


class Form(NamedTuple):
    """A kernel as compiled code sees it."""

    shape: int
    scale: float = 1.0
    offset: float = 0.0
    degree: int = 1


@jit()
def exp_negative(x: float) -> float:
    """exp(x) for x <= 0, to within 3e-16. libm's exp does not vectorise."""
    x = x if x > -100.0 else -100.0
    rounder = 1.5 * 2.0**52  # adding it leaves the nearest integer in the low bits
    shifted = x * 1.4426950408889634 + rounder
    r = x - (shifted - rounder) * 0.6931471805599453  # x less a whole number of ln 2
    # Taylor's series, grouped so that few operations wait for one another.
    r2, r4 = r * r, (r * r) * (r * r)
    low = (1 / 2 + r * (1 / 6)) + r2 * (1 / 24 + r * (1 / 120))
    middle = (1 / 720 + r * (1 / 5040)) + r2 * (1 / 40320 + r * (1 / 362880))
    high = (1 / 3628800 + r * (1 / 39916800)) + r2 * (1 / 479001600)
    series = 1.0 + (r + r2 * (low + r4 * (middle + r4 * high)))
    exponent = np.float64(shifted).view(np.int64) << 52
    return float(np.int64(np.float64(series).view(np.int64) + exponent).view(np.float64))


@jit("reassoc")
def dot(a: Floats, b: Floats) -> float:
    """``a @ b``, which inside Numba would need SciPy."""
    total = 0.0
    for n in range(len(a)):
        total += a[n] * b[n]
    return total


@jit()
def add_scaled(total: Floats, factor: float, values: Floats) -> None:
    for n in range(len(total)):
        total[n] += factor * values[n]


@jit(allocates=False)
def add_rows(total: Floats, factors: Floats, table: Floats) -> None:
    """total += factors @ table[:len(factors)]."""
    count = len(factors)
    # Four rows at a time: the loop is bound by its loads and stores of `total`.
    for k in range(0, count - 3, 4):
        a, b = table[k], table[k + 1]
        c, d = table[k + 2], table[k + 3]
        fa, fb, fc, fd = factors[k], factors[k + 1], factors[k + 2], factors[k + 3]
        for n in range(len(total)):
            total[n] += fa * a[n] + fb * b[n] + fc * c[n] + fd * d[n]
    for k in range(count - count % 4, count):
        add_scaled(total, factors[k], table[k])


@jit()
def take_columns(points: Floats, columns: np.ndarray) -> Floats:
    taken = np.empty((len(points), len(columns)))
    for d in range(len(points)):
        row, source = taken[d], points[d]
        for n in range(len(columns)):
            row[n] = source[np.uint64(columns[n])]  # unsigned, to skip the test for a negative
    return taken


@jit(allocates=False)
def _apply_profile(form: Form, values: Floats) -> None:
    """Turn squared distances (GAUSSIAN) or inner products (the rest) into kernel values."""
    shape, scale, offset, degree = form
    if shape == GAUSSIAN:
        for n in range(len(values)):
            values[n] = exp_negative(-scale * values[n])
    elif shape == POWER:
        for n in range(len(values)):
            values[n] = (scale * values[n] + offset) ** degree
    elif shape == TANH:
        for n in range(len(values)):
            argument = scale * values[n] + offset
            decay = exp_negative(-2.0 * abs(argument))
            values[n] = math.copysign((1.0 - decay) / (1.0 + decay), argument)


@jit(allocates=False)
def fill_row(form: Form, points: Floats, first: int, centres: Floats, i: int, row: Floats) -> None:
    """row[n] = k(point first + n, centre i)."""
    begun = 2 if form.shape == GAUSSIAN and len(points) >= 2 else 0
    if begun:  # the canvas's case, in one pass instead of three
        xs, ys, x, y = points[0][first:], points[1][first:], centres[0, i], centres[1, i]
        for n in range(len(row)):
            row[n] = (xs[n] - x) ** 2 + (ys[n] - y) ** 2
    else:
        for n in range(len(row)):
            row[n] = 0.0
    for d in range(begun, len(points)):
        along, centre = points[d][first:], centres[d, i]
        if form.shape == GAUSSIAN:
            for n in range(len(row)):
                row[n] += (along[n] - centre) ** 2
        else:
            for n in range(len(row)):
                row[n] += along[n] * centre
    _apply_profile(form, row)


@jit()
def diagonal(form: Form, points: Floats) -> Floats:
    """k(x, x) for each point."""
    values = np.zeros(points.shape[1])
    if form.shape != GAUSSIAN:
        for d in range(len(points)):
            for n in range(len(values)):
                values[n] += points[d, n] ** 2
    _apply_profile(form, values)
    return values


@jit()
def row_cost(points: Floats) -> int:
    """The work of one kernel row over these points, in the solver's units."""
    return int(points.shape[1] * (1 + len(points) // 4))


@jit()
def add_expansion(form: Form, points: Floats, centres: Floats, weights: Floats, out: Floats) -> int:
    """out[n] += sum over i of weights[i] k(point n, centre i). Returns the work done."""
    dimensions, count = points.shape
    if form.shape == DOT:
        combined = np.empty(dimensions)
        for d in range(dimensions):
            combined[d] = dot(centres[d], weights)
        add_rows(out, combined, points)
        return int(dimensions * count)
    scratch = np.empty(BLOCK)
    for first in range(0, count, BLOCK):
        block = out[first : first + BLOCK]
        row = scratch[: len(block)]
        for i in range(len(weights)):
            if weights[i] != 0.0:
                fill_row(form, points, first, centres, i, row)
                add_scaled(block, weights[i], row)
    return int(np.count_nonzero(weights)) * row_cost(points)


@jit()
def _matrix(form: Form, centres: Floats, points: Floats) -> Floats:
    values = np.empty((centres.shape[1], points.shape[1]))
    for i in range(len(values)):
        fill_row(form, points, 0, centres, i, values[i])
    return values


def matrix(form: Form, X: Floats, Z: Floats) -> Floats:
    """k(X[i], Z[j]), for points stored a row each. Several times faster than ``Kernel.gram``."""
    return _matrix(form, by_coordinate(X), by_coordinate(Z))


def by_coordinate(X: Floats) -> Floats:
    """A fresh (D, N) copy. Any other dtype, layout or flag would compile everything again."""
    return np.array(X.T, dtype=np.float64, order="C")
