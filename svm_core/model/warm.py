"""Accelerator: start from the fit before the edit, patching its gradient."""

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.model.fit import Fit
from svm_core.model.task import Task
from svm_core.solver import carrying
from svm_core.solver.dual import EPSILON
from svm_core.solver.gram import Gram, expansion
from svm_core.solver.problem import Problem

MAX_C_RATIO = 30  # beyond it, a cold start is nearer


def match_rows(old: Fit, X: Floats, y: Floats) -> tuple[Ints, Ints]:
    """For each row, the old row that it continues (or -1); and 1 where it is new or has moved."""
    source, changed, head, tail = carrying.align(*map(plain, (X, y, old.X, old.y)))
    if head + tail < min(len(y), len(old.y)):
        between = {(old.X[n].tobytes(), old.y[n]): n for n in range(head, len(old.y) - tail)}
        for n in range(head, len(y) - tail):
            source[n] = between.pop((X[n].tobytes(), y[n]), -1)
            changed[n] = source[n] < 0
    return source, changed


def warm_start(problem: Problem, task: Task, old: Fit) -> bool:
    """Load the old solution into a fresh problem, if it is near enough to help."""
    if (
        not (old.converged and task.kernel.convex)  # else the result would depend on history
        or type(old.kernel) is not type(task.kernel)
        or type(old.formulation) is not type(task.formulation)
        or old.X.shape[1] != task.X.shape[1]
    ):
        return False
    old_coefficients, old_weights = plain(old.coefficients), plain(old.sample_weight)
    support, largest, any_bound = carrying.usage(old_coefficients, old_weights, float(old.C))
    price = problem.cap if problem.boundless else task.formulation.price
    has_totals = problem.program.start is not None
    # With no variable at its bound, and room for all, the solution does not depend on C.
    old_price = float(old.C) if any_bound or has_totals else max(largest, price)
    ratio = price / old_price
    if not support or not (has_totals or 1 / MAX_C_RATIO < ratio < MAX_C_RATIO):
        return False
    source, changed = match_rows(old, task.X, task.y)
    coefficients, fresh, gone, unmatched = carrying.carry(
        source, changed, plain(task.sample_weight), price, old_coefficients, old_weights, old_price
    )
    if 2 * unmatched > len(source):
        return False
    if problem.explicit or old.kernel != task.kernel or 4 * len(fresh) > support:
        used = (coefficients != 0).nonzero()[0]
        sums = problem.gram.product(used, coefficients[used])
        moved = float(np.abs(coefficients[used]).sum())
    else:
        sums = (old.values.take(source) - old.intercept) * ratio
        problem.drift = ratio * (old.drift + EPSILON * abs(old.intercept))
        moved = 0.0
        if len(gone):
            lost = ratio * old_coefficients[gone]
            sums -= expansion(task.kernel, task.X, old.X[gone], lost)
            moved += float(np.abs(lost).sum())
        if len(fresh):
            moved += _add_fresh(sums, problem.gram, task, coefficients, fresh)
    carrying.place(problem.table, problem.rows, coefficients, sums)
    problem.note_movement(moved)
    problem.restore_balance()
    return True


def _add_fresh(sums: Floats, gram: Gram, task: Task, coefficients: Floats, fresh: Ints) -> float:
    """Put new and moved rows into the kernel sums. Returns the size of their coefficients."""
    weights = coefficients[fresh]
    if len(fresh) == 1:  # a click or a drag: one row of the matrix serves both ways
        row = gram.product(fresh, np.ones(1))
        sums += weights[0] * row
        sums[fresh] = row @ coefficients
        return abs(float(weights[0]))
    sums += gram.product(fresh, weights)
    used = (coefficients != 0).nonzero()[0]
    sums[fresh] = expansion(task.kernel, task.X[fresh], task.X[used], coefficients[used])
    return float(np.abs(weights).sum())


def plain(values: Floats) -> Floats:
    """Any other layout or flag would compile the loops again."""
    return values if values.flags.carray else np.array(values, order="C")
