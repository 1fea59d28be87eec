"""Accelerator: the commonest refit, without most of the Python round it.

That is an RBF C-SVM on few features, after an edit of one point or of a parameter. It takes the
steps of the general warm fit, and hands over to that as soon as anything needs care.
"""

import math

import numpy as np

from svm_core.model.fit import Fit, Outcome
from svm_core.model.formulations import CSVC
from svm_core.model.kernels import RBF
from svm_core.model.rounding import FAINT
from svm_core.model.task import Task
from svm_core.model.warm import MAX_C_RATIO, plain
from svm_core.solver import certificate, feasibility, refit_loops, rows, variables
from svm_core.solver.block_rounds import TINY
from svm_core.solver.dual import CACHE_ENTRIES, EPSILON
from svm_core.solver.problem import Problem
from svm_core.solver.row_rounds import row_rounds
from svm_core.solver.run import FUNDING, SLICE
from svm_core.solver.tiles import MANY_FEATURES
from svm_core.solver.variables import BETA, GRADIENT


def _suits(task: Task, old: Fit) -> bool:
    count, features = task.X.shape
    return (
        type(task.kernel) is type(old.kernel) is RBF
        and type(task.formulation) is type(old.formulation) is CSVC
        and old.converged
        and max(task.formulation.price, old.C) < math.inf
        and features == old.X.shape[1] < MANY_FEATURES
        and count > TINY
        and np.count_nonzero(task.sample_weight > 0) == count
    )


def quick_refit(task: Task, old: Fit, tol: float, budget: int) -> Fit | Problem | None:
    """The certified fit; or the problem as far as it got; or None, if this is no such refit."""
    if not _suits(task, old):
        return None
    C, y, same_kernel = float(task.formulation.price), plain(task.y), task.kernel == old.kernel
    form, points, everyone = task.kernel.form, rows.by_coordinate(task.X), np.arange(len(y))
    assert form is not None
    table = np.empty((5, len(y)))
    ratio, moved = refit_loops.begin(
        table,
        form,
        points,
        everyone,
        (plain(task.X), y, plain(task.sample_weight), C),
        (plain(old.X), plain(old.y), plain(old.sample_weight), float(old.C)),
        (plain(old.coefficients), plain(old.values), float(old.intercept)),
        same_kernel,
    )
    if moved == refit_loops.UNSUITED or not 1 / MAX_C_RATIO < ratio < MAX_C_RATIO:
        return None
    if excess := certificate.excess(table[BETA], 0.0):
        _, low, high, beta, gradient = table
        movers, balanced = feasibility.rebalance(beta, low, high, gradient, excess)
        which, falls, _, change = variables.assign(table, everyone, movers, balanced)
        rows.add_expansion(form, points, points, which, falls, table[GRADIENT])
        moved += change

    edges, biases, allowance = np.array((0, len(y))), np.zeros(1), min(budget, SLICE // 4)
    arrived, steps, _, _, change = row_rounds(
        table, edges, biases, everyone, form, points,
        1.0, tol / 2, allowance, 0, FUNDING, CACHE_ENTRIES,
    )  # fmt: skip
    inherited = ratio * (old.drift + EPSILON * abs(old.intercept)) if same_kernel else 0.0
    drift = inherited + EPSILON * (moved + change)

    if arrived and drift <= tol / 10 and refit_loops.is_tidy(table, points[0]):
        out = np.zeros((3, len(y)))
        norm_squared, primal, dual, least = refit_loops.certify(
            table, edges, biases, everyone, y, out
        )
        (intercept,) = biases.tolist()
        fit = Fit(
            **vars(task),
            C=C,
            outcome=Outcome.SOLVED,
            coefficients=out[0],
            intercept=intercept,
            values=out[2],
            weights=None,
            norm_squared=norm_squared,
            primal=primal,
            dual=dual,
            drift=drift,
            iterations=steps,
            biases=(intercept,),
        )
        if fit.gap <= tol / 4 and min(least, abs(intercept)) >= FAINT:
            return fit
    problem = task.problem()
    problem.table[:], problem.drift, problem.iterations = table, drift, steps
    return problem
