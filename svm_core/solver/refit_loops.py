"""A Gaussian C-SVM's warm start and its certificate, each as one compiled call.

Every point has a variable, and k(x, x) = 1.
"""

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver import carrying, certificate, rows, variables
from svm_core.solver.jit import inner, jit
from svm_core.solver.row_rounds import dual_of
from svm_core.solver.variables import BETA, DIAGONAL, GRADIENT, HIGH, LOW

UNSUITED = -1.0
MAX_COMPARED = 1000  # free points; every pair is compared, so more are left to Problem.tidy
DUST_CEILING = 10.0  # what Problem.tidy takes for labels of ±1


@inner()
def _kernel_row(form: rows.Form, points: Floats, centre: Floats) -> Floats:
    row, start = np.empty(points.shape[1]), np.int64(0)
    rows.fill_row(form, points, start, centre.reshape(-1, 1), start, row)  # type: ignore[arg-type]
    return row


@jit()
def begin(
    table: Floats,
    form: rows.Form,
    points: Floats,
    everyone: Ints,
    new: tuple[Floats, Floats, Floats, float],
    old: tuple[Floats, Floats, Floats, float],
    solution: tuple[Floats, Floats, float],
    same_kernel: bool,
) -> tuple[float, float]:
    """Fill the table from the old solution: its coefficients, values and intercept.

    ``new`` and ``old`` are X, y, the weights and C. Returns the factor on the old values, and the
    Σ |beta| for which rows were computed; that is UNSUITED if more than one point has changed.
    """
    (X, y, weights, price), (old_X, old_y, old_weights, old_price) = new, old
    old_beta, old_values, old_intercept = solution
    support, largest, any_bound = carrying.usage(old_beta, old_weights, old_price)
    old_price = old_price if any_bound else max(largest, price)
    ratio = price / old_price
    source, changed, _, _ = carrying.align(X, y, old_X, old_y)
    beta, fresh, gone, _ = carrying.carry(
        source, changed, weights, price, old_beta, old_weights, old_price
    )
    if not support or len(fresh) > 1 or len(gone) > 1:
        return ratio, UNSUITED
    sums, moved = np.zeros(len(y)), 0.0
    if same_kernel:
        for n in range(len(y)):
            sums[n] = (old_values[source[n]] - old_intercept) * ratio
        for m in gone:
            rows.add_scaled(sums, -ratio * old_beta[m], _kernel_row(form, points, old_X[m]))
            moved += ratio * abs(old_beta[m])
        for n in fresh:
            row = _kernel_row(form, points, X[n])
            rows.add_scaled(sums, beta[n], row)
            sums[n], moved = rows.dot(row, beta), moved + abs(beta[n])
    else:
        rows.add_expansion(form, points, points, everyone, beta, sums)
        moved = rows.dot(beta, y)
    for n in range(len(y)):
        end = price * weights[n] * y[n]
        low, high = min(end, 0.0), max(end, 0.0)
        table[DIAGONAL, n], table[LOW, n], table[HIGH, n] = 1.0, low, high
        table[BETA, n], table[GRADIENT, n] = min(max(beta[n], low), high), y[n] - sums[n]
    return ratio, moved


@jit()
def is_tidy(table: Floats, across: Floats) -> bool:
    """Whether there is surely no dust, imbalance, or pair of free points alike in ``across``."""
    free, dusty = variables.find_dust(table, DUST_CEILING)
    if len(free) > MAX_COMPARED:
        return False
    twins = False
    for k in range(len(free)):
        for other in free[:k]:
            twins |= across[np.uint64(other)] == across[free[k]]
    return not (dusty or twins or certificate.excess(table[BETA], 0.0))


@jit()
def certify(
    table: Floats, edges: Ints, biases: Floats, everyone: Ints, y: Floats, out: Floats
) -> tuple[float, float, float, float]:
    """Put the coefficients in out[0] and f in out[2]. Returns ‖w‖², primal, dual and least |f|."""
    dual = dual_of(table, edges, biases)
    f, least = out[2], np.inf
    norm_squared, gain = certificate.evaluate(dual, everyone, y, 0.0, f, out)
    primal = certificate.primal(norm_squared, dual.beta, y, dual.low, dual.high, f)
    for value in f:
        if abs(value) < least:
            least = abs(value)
    return norm_squared, primal, gain - 0.5 * norm_squared, least
