"""Start well, ascend, certify: the plain Python round the compiled loops."""

import math
from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from svm_core.arrays import Floats
from svm_core.model.fit import Fit, Outcome
from svm_core.model.kernels import RBF, Kernel
from svm_core.solver.low_rank import low_rank_start
from svm_core.solver.problem import Problem
from svm_core.solver.run import Run
from svm_core.solver.separability import why_no_hard_margin
from svm_core.solver.stages import raise_in_stages
from svm_core.solver.warm import warm_start

TOLERANCE = 1e-8
BUDGET = 20_000_000_000  # units of work, for up to 40,000 points; it then grows as N²
ATTEMPTS = 12


def solve(
    X: Floats,
    y: Floats,
    kernel: Kernel,
    C: float,
    start: Fit | None = None,
    tol: float = TOLERANCE,
    budget: int | None = None,
) -> Fit:
    """The last of ``solve_steps``."""
    return deque(solve_steps(X, y, kernel, C, start, tol, budget), maxlen=1)[0]


def solve_steps(
    X: Floats,
    y: Floats,
    kernel: Kernel,
    C: float,
    start: Fit | None = None,
    tol: float = TOLERANCE,
    budget: int | None = None,
) -> Iterator[Fit]:
    """The best fit so far after each slice of work, then the final one. To cancel, stop asking.

    X is finite and y holds both +1 and −1. The fits keep both arrays, so do not change them.
    """
    with np.errstate(all="ignore"):
        problem = Problem(np.asarray(X, dtype=float), np.asarray(y, dtype=float), kernel, float(C))
    if not problem.largest_entry < 1e100:
        yield _without_boundary(problem, Outcome.SCALING)
        return
    if budget is None:
        budget = BUDGET * max(1, len(y) // 20_000) ** 2
    badly_scaled = problem.largest_entry * min(C, 1.0) > 1e13
    run = Run(problem, budget // 100 if badly_scaled else budget)
    if not (start is not None and warm_start(problem, start)) and not low_rank_start(problem):
        yield from raise_in_stages(run)
    fit = yield from _finish(run, tol)
    if badly_scaled and fit.outcome in (Outcome.BUDGET, Outcome.PRECISION):
        fit = replace(fit, outcome=Outcome.SCALING)
    yield fit


def _finish(run: Run, tol: float) -> Generator[Fit, None, Fit]:
    """Ascend, ever more finely, until the gap certifies the fit or rounding forbids it."""
    problem = run.problem
    success = Outcome.SOLVED if problem.kernel.convex else Outcome.STATIONARY
    closest: Fit | None = None
    for attempt in range(1, ATTEMPTS + 1):
        if not (yield from run.climb(tol / 2**attempt)):
            break
        problem.sweep_dust()
        problem.restore_balance()
        if problem.drift > tol / 10:
            problem.refresh(tol / 10)
        fit = problem.certify(success)
        if fit.gap <= tol / 4:  # with room for the rounding of whoever checks it
            return fit
        if closest is None or fit.gap < closest.gap:
            closest = fit
    if run.unbounded:
        return _without_boundary(problem, why_no_hard_margin(problem))
    if closest is None:
        return replace(run.best(), outcome=Outcome.BUDGET)
    return closest if closest.gap <= tol else replace(closest, outcome=Outcome.PRECISION)


def _without_boundary(problem: Problem, outcome: Outcome) -> Fit:
    zeros = np.zeros(len(problem.y))
    weights = np.zeros(len(problem.dual.points)) if problem.explicit else None
    return Fit(
        problem.X, problem.y, problem.kernel, problem.C, zeros, 0.0, zeros, weights, 0.0,
        math.inf, 0.0, math.inf, 0.0, problem.iterations, outcome,
    )  # fmt: skip


def warm_up() -> None:
    """Compile, or load from the disk cache, everything that a fit needs."""
    X = np.random.default_rng(0).normal(size=(200, 2))
    solve(X, np.sign(X[:, 0]), RBF(10.0), 100.0).decision(X)
