"""Kernel rows and weighted sums of them, in loops that vectorise.

Points are stored by coordinate, as a (D, N) array, so that every inner loop runs along memory.
"""

import math
from typing import NamedTuple

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver.jit import inner, jit

DOT, POWER, GAUSSIAN, TANH = range(4)
BLOCK = 512  # points at a time, which keeps a block's coordinates and sums in the L1 cache
ROUNDER = 1.5 * 2.0**52  # adding it leaves the nearest integer in the low bits


class Form(NamedTuple):
    """A kernel as compiled code sees it."""

    shape: int
    scale: float = 1.0
    offset: float = 0.0
    degree: int = 1  # at most 15


class Terms(NamedTuple):
    """Several weighted sums over some points, as a CSR matrix whose columns rise."""

    starts: Ints
    columns: Ints
    coefficients: Floats


@inner()
def exp_above(x: float, least: float) -> float:
    """exp(max(x, least)), for both from −700 to 0. libm's exp does not vectorise."""
    x = x if x > least else least
    shifted = x * 1.4426950408889634 + ROUNDER
    r = x - (shifted - ROUNDER) * 0.6931471805599453  # x less a whole number of ln 2
    # Taylor's series, grouped so that few operations wait for one another.
    r2, r4 = r * r, (r * r) * (r * r)
    low = (1 / 2 + r * (1 / 6)) + r2 * (1 / 24 + r * (1 / 120))
    middle = (1 / 720 + r * (1 / 5040)) + r2 * (1 / 40320 + r * (1 / 362880))
    high = (1 / 3628800 + r * (1 / 39916800)) + r2 * (1 / 479001600)
    series = 1.0 + (r + r2 * (low + r4 * (middle + r4 * high)))
    exponent = np.float64(shifted).view(np.int64) << 52
    return float(np.int64(np.float64(series).view(np.int64) + exponent).view(np.float64))


@jit()
def exp_negative(x: float) -> float:
    """exp(x) for x <= 0, to within 3e-16."""
    return exp_above(x, -100.0)


@jit("reassoc", allocates=False)
def dot(a: Floats, b: Floats) -> float:
    """``a @ b``, which inside Numba would need SciPy."""
    total = 0.0
    for n in range(len(a)):
        total += a[n] * b[n]
    return total


@inner(allocates=False)
def add_scaled(total: Floats, factor: float, values: Floats) -> None:
    for n in range(len(total)):
        total[n] += factor * values[n]


@inner(allocates=False)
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


@jit(allocates=False)
def add_chosen(total: Floats, factors: Floats, table: Floats, chosen: Ints) -> None:
    """total += factors @ table[chosen], in float64 whatever the table holds."""
    count = len(factors)
    for k in range(0, count - 3, 4):
        a, b = table[chosen[k]], table[chosen[k + 1]]
        c, d = table[chosen[k + 2]], table[chosen[k + 3]]
        fa, fb, fc, fd = factors[k], factors[k + 1], factors[k + 2], factors[k + 3]
        for n in range(len(total)):
            total[n] += fa * a[n] + fb * b[n] + fc * c[n] + fd * d[n]
    for k in range(count - count % 4, count):
        add_scaled(total, factors[k], table[chosen[k]])


@jit(allocates=False)
def gather(table: Floats, chosen: Ints, columns: Ints, out: Floats) -> None:
    """out[k] = table[chosen[k], columns], except where chosen[k] is negative."""
    for k in range(len(chosen)):
        if chosen[k] >= 0:
            source, row = table[chosen[k]], out[k]
            for n in range(len(columns)):
                row[n] = source[np.uint64(columns[n])]  # unsigned, to skip the test for a negative


@jit()
def linear_product(points: Floats, which: Ints, weights: Floats) -> Floats:
    """K[:, which] @ weights for the linear kernel, by way of w."""
    sums = np.zeros(points.shape[1])
    for d in range(len(points)):
        along, w = points[d], 0.0
        for k in range(len(which)):
            w += weights[k] * along[np.uint64(which[k])]
        add_scaled(sums, w, along)
    return sums


@jit(allocates=False)
def apply_profile(form: Form, values: Floats) -> None:
    """Turn squared distances (GAUSSIAN) or inner products (the rest) into kernel values."""
    shape, scale, offset, degree = form
    if shape == GAUSSIAN:
        for n in range(len(values)):
            values[n] = exp_negative(-scale * values[n])
    elif shape == POWER:
        # Squaring and multiplying for each of the degree's four bits vectorises; a power does not.
        for n in range(len(values)):
            base = scale * values[n] + offset
            square = base * base
            fourth = square * square
            low = (base if degree & 1 else 1.0) * (square if degree & 2 else 1.0)
            high = (fourth if degree & 4 else 1.0) * (fourth * fourth if degree & 8 else 1.0)
            values[n] = low * high
    elif shape == TANH:
        for n in range(len(values)):
            argument = scale * values[n] + offset
            decay = exp_negative(-2.0 * abs(argument))
            values[n] = math.copysign((1.0 - decay) / (1.0 + decay), argument)


@inner(allocates=False)
def fill_row(form: Form, points: Floats, first: int, centres: Floats, i: int, row: Floats) -> None:
    """row[n] = k(point first + n, centre i)."""
    begun = 2 if form.shape == GAUSSIAN and len(points) >= 2 else 0
    if begun:  # the canvas's case, in one pass instead of three
        xs, ys, x, y = points[0][first:], points[1][first:], centres[0, i], centres[1, i]
        for n in range(len(row)):
            across, up = xs[n] - x, ys[n] - y
            row[n] = across * across + up * up
    else:
        for n in range(len(row)):
            row[n] = 0.0
    for d in range(begun, len(points)):
        along, centre = points[d][first:], centres[d, i]
        if form.shape == GAUSSIAN:
            for n in range(len(row)):
                row[n] += (along[n] - centre) * (along[n] - centre)
        else:
            for n in range(len(row)):
                row[n] += along[n] * centre
    apply_profile(form, row)


def diagonal(form: Form, points: Floats) -> Floats:
    """k(x, x) for each point."""
    if form.shape == GAUSSIAN:
        return np.ones(points.shape[1])
    values: Floats = np.einsum("dn,dn->n", points, points)
    if form.shape != DOT:
        apply_profile(form, values)
    return values


@inner(allocates=False)
def row_cost(points: Floats) -> int:
    """The work of one kernel row over these points, in the solver's units."""
    return int(points.shape[1] * (1 + len(points) // 4))


@jit()
def add_expansion(
    form: Form, points: Floats, centres: Floats, which: Ints, weights: Floats, out: Floats
) -> None:
    """out[n] += sum over k of weights[k] k(point n, centre which[k])."""
    scratch = np.empty(BLOCK)
    for first in range(0, len(out), BLOCK):
        block = out[first : first + BLOCK]
        row = scratch[: len(block)]
        for k in range(len(weights)):
            if weights[k] != 0.0:
                fill_row(form, points, first, centres, which[k], row)
                add_scaled(block, weights[k], row)


@jit(allocates=False)
def fill_rows(
    form: Form, centres: Floats, points: Floats, table: Floats, slots: Ints, first: int
) -> None:
    """table[slots[i], first + n] = k(centre i, point n)."""
    for i in range(len(slots)):
        row = table[slots[i]][first : first + points.shape[1]]
        fill_row(form, points, np.int64(0), centres, i, row)  # type: ignore[arg-type]


@jit(allocates=False)
def finish_rows(
    form: Form,
    products: Floats,
    norms: tuple[Floats, Floats],
    table: Floats,
    slots: Ints,
    first: int,
) -> None:
    """The same, from the points' inner products and both sides' squared norms."""
    down, across = norms
    for i in range(len(slots)):
        row, source, own = table[slots[i]][first : first + len(across)], products[i], down[i]
        if form.shape == GAUSSIAN:
            for n in range(len(row)):
                row[n] = exp_negative(form.scale * (2.0 * source[n] - (own + across[n])))
        else:
            for n in range(len(row)):
                row[n] = source[n]
            apply_profile(form, row)


@jit(allocates=False)
def add_terms(sums: Floats, terms: Terms, done: Ints, table: Floats, first: int) -> None:
    """Add to each sum its terms on the points whose rows these are, from point ``first`` on.

    ``done`` has the place of each sum's next term, and is moved on.
    """
    at, last = np.uint64, first + len(table)  # unsigned, to skip the test for a negative index
    for m in range(len(sums)):
        own = slice(done[m], min(terms.starts[m + 1], done[m] + len(table)))
        total, columns, factors = sums[m], terms.columns[own], terms.coefficients[own]
        count = len(columns)
        while count and columns[count - 1] >= last:
            count -= 1
        # Four rows at a time: the loop is bound by its loads and stores of `total`.
        for k in range(0, count - 3, 4):
            a, b = table[at(columns[at(k)] - first)], table[at(columns[at(k + 1)] - first)]
            c, d = table[at(columns[at(k + 2)] - first)], table[at(columns[at(k + 3)] - first)]
            fa, fb = factors[at(k)], factors[at(k + 1)]
            fc, fd = factors[at(k + 2)], factors[at(k + 3)]
            for n in range(len(total)):
                total[n] += fa * a[n] + fb * b[n] + fc * c[n] + fd * d[n]
        for k in range(count - count % 4, count):
            add_scaled(total, factors[at(k)], table[at(columns[at(k)] - first)])
        done[m] += count


def matrix(form: Form, X: Floats, Z: Floats) -> Floats:
    """k(X[i], Z[j]), for points stored a row each. Several times faster than ``Kernel.gram``."""
    values = np.empty((len(X), len(Z)))
    fill_rows(form, by_coordinate(X), by_coordinate(Z), values, np.arange(len(X)), 0)
    return values


def by_coordinate(X: Floats) -> Floats:
    """A fresh (D, N) copy. Any other dtype, layout or flag would compile everything again."""
    return np.array(X.T, dtype=np.float64, order="C")
