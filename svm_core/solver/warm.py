"""Accelerator: start from the fit before the edit, patching its gradient."""

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.model.fit import Fit
from svm_core.solver import rows
from svm_core.solver.problem import Problem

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


def warm_start(problem: Problem, old: Fit) -> bool:
    """Load the old solution into a fresh problem, if it is near enough to help."""
    X, y, dual = problem.X, problem.y, problem.dual
    largest = float(old.alpha.max())
    # With no variable at its bound, and room for all, the solution does not depend on C.
    follows_c = largest >= old.C or largest > problem.cap
    old_cap = min(old.C, largest)
    if (
        not (old.converged and problem.kernel.convex)  # else the result would depend on history
        or type(old.kernel) is not type(problem.kernel)
        or old.X.shape[1] != X.shape[1]
        or (follows_c and not 1 / MAX_C_RATIO < problem.cap / old_cap < MAX_C_RATIO)
    ):
        return False
    source, changed = match_rows(old, X, y)
    if 2 * np.count_nonzero(source < 0) > len(y):
        return False
    old_beta = old.alpha * old.y
    beta = np.where(source >= 0, old_beta[source], 0.0)
    if problem.explicit or old.kernel != problem.kernel or 4 * len(changed) > len(old.support):
        support = np.flatnonzero(beta)
        problem.move(support, beta[support])
    else:
        _patch_gradient(problem, old, source, changed)
        dual.beta[:] = beta
        dual.beta[changed] = 0.0
        if len(changed):
            problem.move(changed, beta[changed])
    if follows_c and old_cap != problem.cap:
        problem.rescale(old_cap, problem.cap)
    problem.restore_balance()
    return True


def _patch_gradient(problem: Problem, old: Fit, source: Ints, changed: Ints) -> None:
    """Set the gradient to that of the old solution without its removed and moved rows."""
    dual = problem.dual
    values = old.values[source]
    if len(changed):
        values[changed] = old.decision(problem.X[changed])
    dual.gradient[:] = problem.y - values + old.intercept
    left = np.append(old.alpha * old.y, 0.0)  # the spare entry takes the index -1
    unchanged = source.copy()
    unchanged[changed] = -1
    left[unchanged] = 0.0
    gone = np.flatnonzero(left != 0)
    rows.add_expansion(
        dual.form, dual.points, rows.by_coordinate(old.X[gone]), left[gone], dual.gradient
    )
    problem.drift = old.drift
    problem.note_movement(float(np.abs(left[gone]).sum()))
