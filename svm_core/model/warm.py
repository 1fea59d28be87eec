"""Accelerator: start from the fit before the edit, patching its gradient."""

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.model.fit import Fit
from svm_core.model.task import Task
from svm_core.solver.dual import EPSILON
from svm_core.solver.gram import expansion
from svm_core.solver.problem import Problem
from svm_core.solver.rows import by_coordinate

MAX_C_RATIO = 30  # beyond it, a cold start is nearer


def match_rows(old: Fit, X: Floats, y: Floats) -> tuple[Ints, Ints]:
    """For each row, the old row that it continues (or -1); and the rows that are new or moved."""
    shared = min(len(y), len(old.y))

    def differences(ours: slice, theirs: slice) -> Ints:
        differs = y[ours] != old.y[theirs]
        differs[np.flatnonzero(X[ours] != old.X[theirs]) // X.shape[1]] = True
        return np.flatnonzero(differs)

    source, changed = np.arange(len(y)), differences(slice(shared), slice(shared))
    if len(y) == len(old.y):  # points moved, or changed class
        source[changed[y[changed] != old.y[changed]]] = -1
        return source, changed
    head = int(changed[0]) if len(changed) else shared
    tail = shared - head
    changed = differences(slice(len(y) - tail, None), slice(len(old.y) - tail, None))
    tail -= int(changed[-1]) + 1 if len(changed) else 0
    source[len(y) - tail :] += len(old.y) - len(y)
    between = {(old.X[n].tobytes(), old.y[n]): n for n in range(head, len(old.y) - tail)}
    for n in range(head, len(y) - tail):
        source[n] = between.pop((X[n].tobytes(), y[n]), -1)
    return source, np.flatnonzero(source < 0)


def warm_start(problem: Problem, task: Task, old: Fit) -> bool:
    """Load the old solution into a fresh problem, if it is near enough to help."""
    if (
        not (old.converged and task.kernel.convex)  # else the result would depend on history
        or type(old.kernel) is not type(task.kernel)
        or type(old.formulation) is not type(task.formulation)
        or old.X.shape[1] != task.X.shape[1]
        or not len(support := old.support)
    ):
        return False
    price = problem.cap if problem.boundless else task.formulation.price
    old_weights = old.sample_weight[support]
    largest = float((old.alpha[support] / old_weights).max())
    if (old.alpha[support] >= old.C * old_weights).any() or problem.program.start is not None:
        old_price = old.C
    else:  # with no variable at its bound, and room for all, the solution does not depend on C
        old_price = max(largest, price)
    if problem.program.start is None and not 1 / MAX_C_RATIO < price / old_price < MAX_C_RATIO:
        return False
    source, changed = match_rows(old, task.X, task.y)
    if 2 * np.count_nonzero(source < 0) > len(task.y):
        return False
    # Each alpha keeps its share of its bound, so a bound one lands on its new bound exactly.
    shares = np.zeros(len(old.y) + 1)  # the spare entry takes the index -1
    shares[support] = old.coefficients[support] / (old_price * old_weights)
    coefficients = shares[source] * (price * task.sample_weight)
    dual = problem.dual
    beta = np.minimum(np.maximum(coefficients[problem.rows], dual.low), dual.high)
    stale = old.sample_weight[source] != task.sample_weight
    stale[changed] = True
    if problem.explicit or old.kernel != task.kernel or 4 * stale.sum() > len(support):
        problem.load(beta)
    else:
        dual.beta[:] = beta
        _patch_gradient(problem, old, source, stale, coefficients, ratio=price / old_price)
    problem.restore_balance()
    return True


def _patch_gradient(
    problem: Problem, old: Fit, source: Ints, stale: Bools, coefficients: Floats, ratio: float
) -> None:
    """From the old f, times ``ratio``: take out the stale and removed rows, and put in the new."""
    sums, fresh = old.values[source] - old.intercept, stale.nonzero()[0]
    if len(fresh):
        centres, weights = old.X[old.support], old.coefficients[old.support]
        sums[fresh] = expansion(old.kernel, problem.X[fresh], centres, weights)
    problem.dual.gradient[:] = problem.program.linear - ratio * sums[problem.rows]
    problem.drift = ratio * (old.drift + EPSILON * abs(old.intercept))
    continued = np.zeros(len(old.y), dtype=bool)
    continued[source[~stale]] = True
    gone = old.support[~continued[old.support]]
    if len(gone) or len(fresh):
        centres = by_coordinate(np.concatenate([old.X[gone], problem.X[fresh]]))
        weights = np.concatenate([ratio * old.coefficients[gone], -coefficients[fresh]])
        problem.add_to_gradient(problem.gram.expansion(centres, weights), weights)
