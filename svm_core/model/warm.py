"""Accelerator: start from the fit before the edit, patching its gradient."""

from collections.abc import Generator

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.model.fit import Fit
from svm_core.model.instance import Instance
from svm_core.model.kernels import Kernel
from svm_core.solver.certificate import last_roundings
from svm_core.solver.jit import plain
from svm_core.solver.matrix.tiles import spans
from svm_core.solver.problem import Problem
from svm_core.solver.program import SLICE
from svm_core.solver.reductions import total_size
from svm_core.solver.starts import carrying

MAX_C_RATIO = 30  # beyond it, a cold start is nearer
MAX_ENTRIES = 1_000_000  # times features, of the kernel values that are held at once


def match_rows(X: Floats, y: Floats, old_X: Floats, old_y: Floats) -> tuple[Ints, Ints]:
    """For each row, the old row that it continues (or -1); and 1 where it is new or has moved."""
    source, changed, head, tail = carrying.align(*map(plain, (X, y, old_X, old_y)))
    if head + tail < min(len(y), len(old_y)):
        between = {(old_X[n].tobytes(), old_y[n]): n for n in range(head, len(old_y) - tail)}
        for n in range(head, len(y) - tail):
            source[n] = between.pop((X[n].tobytes(), y[n]), -1)
            changed[n] = source[n] < 0
    return source, changed


def warm_start(problem: Problem, instance: Instance, old: Fit) -> Generator[None, None, bool]:
    """Load the old solution into a fresh problem, if it is near enough to help."""
    X, old_X = problem.X, old.X
    if (
        not (old.converged and instance.kernel.convex)  # else the result would depend on history
        or type(old.kernel) is not type(instance.kernel)
        or type(old.formulation) is not type(instance.formulation)
        or old_X.shape[1] != X.shape[1]
    ):
        return False
    old_coefficients, old_weights = plain(old.coefficients), plain(old.sample_weight)
    support, largest, any_bound = carrying.usage(old_coefficients, old_weights, float(old.C))
    price = problem.cap if problem.boundless else instance.formulation.price
    has_totals = any(problem.program.totals)
    # With no variable at its bound, and room for all, the solution does not depend on C.
    old_price = float(old.C) if any_bound or has_totals else max(largest, price)
    ratio = price / old_price
    if not support or not (has_totals or 1 / MAX_C_RATIO < ratio < MAX_C_RATIO):
        return False
    source, changed = match_rows(X, instance.y, old_X, old.y)
    coefficients, fresh, gone, unmatched = carrying.carry(
        source,
        changed,
        plain(instance.sample_weight),
        price,
        old_coefficients,
        old_weights,
        old_price,
    )
    if 2 * unmatched > len(source):
        return False
    gram, edits = problem.gram, len(fresh) + len(gone)
    lengthy = 2 * edits > support or edits * gram.row_cost > SLICE
    # In float32 a row would leave an error that nothing accounts for.
    if problem.explicit or old.kernel != instance.kernel or lengthy or (edits and gram.single):
        used = (coefficients != 0).nonzero()[0]
        sums = yield from gram.product_steps(used, coefficients[used])
        moved = total_size(coefficients[used])
    else:
        sums = (old.values.take(source) - old.intercept) * ratio
        own = last_roundings(problem.spread, np.array([old.intercept]), old.iterations)
        problem.drift = ratio * (old.drift + own)
        moved = 0.0
        if len(gone):
            lost = ratio * old_coefficients[gone]
            sums -= _kernel_sums(instance.kernel, X, old_X[gone], lost)
            moved += total_size(lost)
        if len(fresh) == 1:  # a click or a drag: one row of the matrix serves both ways
            row = gram.product(fresh, np.ones(1))
            sums += coefficients[fresh] * row
            sums[fresh] = row @ coefficients
        elif len(fresh):
            used = coefficients.nonzero()[0]
            sums += gram.product(fresh, coefficients[fresh])
            sums[fresh] = _kernel_sums(instance.kernel, X[fresh], X[used], coefficients[used])
        moved += total_size(coefficients[fresh])
    carrying.place(problem.table, problem.rows, coefficients, sums)
    problem.sums = sums
    problem.note_movement(moved)
    problem.restore_balance()
    return True


def _kernel_sums(kernel: Kernel, Z: Floats, centres: Floats, weights: Floats) -> Floats:
    sums = np.zeros(len(Z))
    for some in spans(len(centres), 1 + MAX_ENTRIES // Z.size):
        sums += weights[some] @ kernel.matrix(centres[some], Z)
    return sums
