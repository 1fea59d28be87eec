"""Bookkeeping on the variables. In NumPy each loop is a dozen calls, and those were half a fit."""

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver.jit import jit

DIAGONAL, LOW, HIGH, BETA, GRADIENT = range(5)  # the rows of the table, in Dual's order


@jit()
def new_table(
    rows: Ints, linear: Floats, low: Floats, high: Floats, diagonal: Floats, sizes: Floats
) -> tuple[Floats, float, float, float]:
    """The variables at beta = 0, their largest size, widest bound, and half the range of linear."""
    table = np.empty((5, len(rows)))
    largest, widest, least, most = 0.0, 0.0, np.inf, -np.inf
    for n in range(len(rows)):
        point, term = np.uint64(rows[n]), linear[n]
        table[DIAGONAL, n], table[LOW, n], table[HIGH, n] = diagonal[point], low[n], high[n]
        table[BETA, n], table[GRADIENT, n] = 0.0, term
        # Branches, which are seldom taken, beat a chain of maxima.
        if not sizes[point] <= largest:
            largest = sizes[point] if sizes[point] < np.inf else np.inf
        if high[n] > widest or -low[n] > widest:
            widest = max(high[n], -low[n])
        if not least <= term <= most:
            least, most = min(least, term), max(most, term)
    return table, largest, widest, 0.5 * (most - least)


@jit()
def signed_boxes(y: Floats, weights: Floats, price: float) -> tuple[Ints, Floats, Floats, Floats]:
    """The rows with weight, their y = ±1, and the ends of each box from 0 to y × price × weight."""
    rows, signs, count = np.empty(len(y), np.int64), np.empty(len(y)), 0
    low, high = np.empty(len(y)), np.empty(len(y))
    for n in range(len(y)):
        if weights[n] > 0.0:
            end = price * weights[n] * y[n]
            rows[count], signs[count] = n, y[n]
            low[count], high[count], count = min(end, 0.0), max(end, 0.0), count + 1
    return rows[:count], signs[:count], low[:count], high[:count]


@jit("reassoc", allocates=False)
def centre(points: Floats, rows: Ints, means: Floats) -> None:
    """Find the mean of these rows' points, and take it off every point."""
    for d in range(len(points)):
        along, total = points[d], 0.0
        for row in rows:
            total += along[np.uint64(row)]
        means[d] = mean = total / len(rows)
        for n in range(len(along)):
            along[n] -= mean


@jit()
def restrict(table: Floats, edges: Ints, members: Ints) -> tuple[Floats, Ints, int]:
    """The table and edges of some variables, in ascending order, and how many of them are free."""
    part, free = np.empty((5, len(members))), 0
    for k in range(len(members)):
        for row in range(5):
            part[row, k] = table[row, np.uint64(members[k])]
        free += (part[LOW, k] < part[BETA, k]) & (part[BETA, k] < part[HIGH, k])
    own_edges = np.empty(len(edges), np.int64)
    for group in range(len(edges)):
        before = 0
        for n in members:
            before += n < edges[group]
        own_edges[group] = before
    return part, own_edges, free


@jit()
def assign(
    table: Floats, rows: Ints, variables: Ints, beta: Floats
) -> tuple[Ints, Floats, int, float]:
    """Set some variables. Returns the points of those that changed, and how far each fell.

    Those that are now free come first. Also returns how many they are, and Σ |fall|.
    """
    points, falls = np.empty(len(beta), np.int64), np.empty(len(beta))
    count, free, moved = 0, 0, 0.0
    for k in range(len(beta)):
        n = variables[k]
        fall, table[BETA, n] = table[BETA, n] - beta[k], beta[k]
        if fall != 0.0:
            place = count
            if table[LOW, n] < beta[k] < table[HIGH, n]:
                points[count], falls[count] = points[free], falls[free]
                place, free = free, free + 1
            points[place], falls[place] = rows[n], fall
            count, moved = count + 1, moved + abs(fall)
    return points[:count], falls[:count], free, moved


@jit(allocates=False)
def patch(gradient: Floats, rows: Ints, sums: Floats, fall: Floats) -> None:
    """K beta has fallen by this much at each point."""
    for n in range(len(rows)):
        gradient[n] += fall[np.uint64(rows[n])]  # unsigned, to skip the test for a negative
    for n in range(len(sums)):
        sums[n] -= fall[n]
