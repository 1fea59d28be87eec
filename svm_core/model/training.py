"""Start well, ascend, certify: the plain Python round the compiled loops."""

from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from svm_core.arrays import Floats
from svm_core.model.fit import Fit, Outcome
from svm_core.model.formulations import CSVC, Formulation
from svm_core.model.kernels import RBF, Kernel
from svm_core.model.separability import why_no_hard_margin
from svm_core.model.task import Task
from svm_core.model.warm import warm_start
from svm_core.solver.low_rank import low_rank_start
from svm_core.solver.problem import RESOLVABLE
from svm_core.solver.program import Solution
from svm_core.solver.run import Run
from svm_core.solver.stages import raise_in_stages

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
    """``fit_steps`` for the C-SVM."""
    return fit_steps(CSVC(C), kernel, X, y, start=start, tol=tol, budget=budget)


def fit_steps(
    formulation: Formulation,
    kernel: Kernel,
    X: Floats,
    y: Floats,
    *,
    sample_weight: Floats | None = None,
    start: Fit | None = None,
    tol: float = TOLERANCE,
    budget: int | None = None,
) -> Iterator[Fit]:
    """The best fit so far after each slice of work, then the final one. To cancel, stop asking.

    X is finite, and labels hold both +1 and −1. The fits keep the arrays, so do not change them.
    """
    weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, dtype=float)
    task = Task(formulation, kernel, np.asarray(X, float), np.asarray(y, float), weights)
    problem = task.problem()
    if not problem.largest_entry < 1e100:
        yield task.without_boundary(problem, Outcome.SCALING)
        return
    if budget is None:
        budget = BUDGET * max(1, len(y) // 20_000) ** 2
    badly_scaled = problem.largest_entry * min(formulation.price, 1.0) > RESOLVABLE
    run = Run(problem, budget // 100 if badly_scaled else budget)
    is_warm = start is not None and warm_start(problem, task, start)
    fit = yield from _as_fits(task, _optimise(run, task, tol, is_warm))
    if badly_scaled and fit.outcome in (Outcome.BUDGET, Outcome.PRECISION):
        fit = replace(fit, outcome=Outcome.SCALING)
    yield fit


def _as_fits(task: Task, steps: Generator[Solution, None, Fit]) -> Generator[Fit, None, Fit]:
    while True:
        try:
            yield task.fit(next(steps), Outcome.RUNNING)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]


def _optimise(run: Run, task: Task, tol: float, is_warm: bool) -> Generator[Solution, None, Fit]:
    """Ascend, ever more finely, until the gap certifies the fit or rounding forbids it."""
    problem = run.problem
    if not is_warm:
        if problem.program.start is not None:
            problem.load(problem.program.start)
        elif not low_rank_start(problem):
            yield from raise_in_stages(run)
    success = Outcome.SOLVED if problem.kernel.convex else Outcome.STATIONARY
    closest: Fit | None = None
    for attempt in range(1, ATTEMPTS + 1):
        if not (yield from run.climb(tol / 2**attempt)):
            break
        problem.sweep_dust()
        problem.restore_balance()
        if problem.drift > (accuracy := problem.unit * tol / 10):
            problem.refresh(accuracy)
        fit = task.fit(problem.certify(), success)
        if fit.gap <= tol / 4:  # with room for the rounding of whoever checks it
            return fit
        if closest is None or fit.gap < closest.gap:
            closest = fit
    if run.unbounded:
        return task.without_boundary(problem, why_no_hard_margin(problem))
    if closest is None:
        return task.fit(run.best(), Outcome.BUDGET)
    return closest if closest.gap <= tol else replace(closest, outcome=Outcome.PRECISION)


def warm_up() -> None:
    """Compile, or load from the disk cache, everything that a fit needs."""
    X = np.random.default_rng(0).normal(size=(200, 2))
    solve(X, np.sign(X[:, 0]), RBF(10.0), 100.0).decision(X)
