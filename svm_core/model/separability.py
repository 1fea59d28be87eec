"""Why a hard margin's dual grew without bound."""

import math
from collections import deque

import numpy as np

from svm_core.model.fit import Outcome
from svm_core.model.formulations import CSVC
from svm_core.model.kernels import Linear
from svm_core.solver.problem import Problem
from svm_core.solver.run import Run

BUDGET = 1_000_000_000


def why_no_hard_margin(problem: Problem) -> Outcome:
    """Tell classes that cannot be separated from a margin that is only too thin to compute."""
    X, y = (
        problem.X[problem.rows] + 0.0,
        problem.program.linear,
    )  # adding 0 makes −0 and 0 one place
    if {row.tobytes() for row in X[y > 0]} & {row.tobytes() for row in X[y < 0]}:
        return Outcome.NOT_SEPARABLE
    if not problem.explicit:
        return Outcome.THIN_MARGIN
    # Separability does not depend on the features' units, so ask again with whitened ones.
    points = problem.gram.points[:, problem.rows]
    features = points.T - points.mean(axis=1)
    features /= np.maximum(np.abs(points).max(axis=1), 1e-300)
    basis, strengths, _ = np.linalg.svd(features, full_matrices=False)
    program = CSVC(math.inf).program(y, np.ones(len(y)))
    run = Run(Problem(program, Linear(), basis[:, strengths > 1e-13 * strengths[0]]), BUDGET)
    deque(run.climb(0.1), maxlen=0)
    return Outcome.NOT_SEPARABLE if run.unbounded else Outcome.THIN_MARGIN
