"""Gaussians seen from a plane, in compiled loops. A frame of a drag has no time for NumPy's."""

import math

import numpy as np

from svm_core.arrays import Bools, Floats
from svm_core.solver.jit import jit
from svm_core.solver.matrix.rows import add_rows, exp_above

LEAST_EXPONENT = -340.0  # the product of two such factors is still a normal number
NEGLIGIBLE_EXPONENT = -45.0  # beside a term of 1, in float64


@jit()
def project(centres: Floats, axes: Floats, unit: float) -> tuple[Floats, float, float]:
    """Each centre's place across the plane, its place up it, and its squared distance from it.

    ``axes`` are a Plane's. Also returns half its width and half its height, all in ``unit``.
    """
    places, half_width, half_height = np.zeros((3, len(centres))), 0.0, 0.0
    for d in range(centres.shape[1]):
        middle, across, up = axes[0, d], axes[1, d], axes[2, d]
        half_width, half_height = half_width + unit * across, half_height + unit * up
        for k in range(len(centres)):
            offset = unit * (centres[k, d] - middle)
            if across != 0.0:
                places[0, k] += offset
            elif up != 0.0:
                places[1, k] += offset
            else:
                places[2, k] += offset * offset
    return places, half_width, half_height


@jit()
def profiles(nodes: Floats, places: Floats) -> Floats:
    """(nodes, places): exp(−distance²) along one axis."""
    values = np.empty((len(nodes), len(places)))
    for n in range(len(nodes)):
        row, node = values[n], nodes[n]
        for k in range(len(places)):
            row[k] = exp_above(-(node - places[k]) * (node - places[k]), LEAST_EXPONENT)
    return values


@jit()
def grid(xs: Floats, ys: Floats, places: Floats, coefficients: Floats, level: float) -> Floats:
    """level + the Gaussians' sum, a row for each y. For a few, this beats a matrix product."""
    across, up = profiles(places[0], xs), profiles(ys, places[1])
    values, weights = np.empty((len(ys), len(xs))), np.empty(len(coefficients))
    for k in range(len(weights)):
        weights[k] = coefficients[k] * exp_above(-places[2, k], LEAST_EXPONENT)
    for n in range(len(ys)):
        for k in range(len(weights)):
            up[n, k] *= weights[k]
        for m in range(len(xs)):
            values[n, m] = level
        add_rows(values[n], up[n], across)
    return values


@jit("reassoc", "nnan", "nsz")
def log_sums(xs: Floats, ys: Floats, centres: Floats, wanted: Bools, logs: Floats) -> None:
    """At the wanted nodes, log Σ exp(height − distance²). ``centres`` has rows x, y and height.

    So far from every centre the nearest outweighs nearly all the others, which are skipped.
    """
    across, heights, exponents = centres[0], np.empty(len(centres[0])), np.empty(len(centres[0]))
    for n in range(len(ys)):
        for k in range(len(heights)):
            heights[k] = centres[2, k] - (ys[n] - centres[1, k]) * (ys[n] - centres[1, k])
        for m in range(len(xs)):
            if not wanted[n, m]:
                continue
            top, total = -1e300, 0.0
            for k in range(len(heights)):
                exponents[k] = heights[k] - (xs[m] - across[k]) * (xs[m] - across[k])
                top = max(top, exponents[k])
            for k in range(len(heights)):
                if exponents[k] - top > NEGLIGIBLE_EXPONENT:
                    total += math.exp(exponents[k] - top)
            logs[n, m] = top + math.log(total)
