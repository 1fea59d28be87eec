"""Start well, ascend, certify: the plain Python round the compiled loops."""

import math
from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.model.fit import Fit, Outcome
from svm_core.model.formulations import CSVC, SVR, Formulation, NuSVC
from svm_core.model.kernels import RBF, Kernel, Linear
from svm_core.model.refit import quick_refit
from svm_core.model.separability import proves_inseparable
from svm_core.model.task import Task
from svm_core.model.warm import warm_start
from svm_core.solver.block_rounds import TINY, compile_for_float32
from svm_core.solver.dual import EPSILON
from svm_core.solver.low_rank import low_rank_start
from svm_core.solver.problem import RESOLVABLE, Problem
from svm_core.solver.run import Run
from svm_core.solver.stages import raise_in_stages
from svm_core.solver.tiles import MANY_FEATURES

TOLERANCE = 1e-8
BUDGET = 20_000_000_000  # units of work, for up to 40,000 points and 50 features; then as N² D
BRIEFLY = 100  # a run with little hope gets this many times less
MAX_HALVINGS = 12
MAX_ENTRY = 1e100  # of the kernel's matrix
NOISE_INTERCEPT = 1e-9
ROUNDING_OUTCOMES = (Outcome.THIN_MARGIN, Outcome.NO_MARGIN, Outcome.PRECISION, Outcome.SCALING)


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
    task = _task(formulation, kernel, X, y, sample_weight)
    if budget is None:
        budget = BUDGET * max(1, len(y) // 20_000) ** 2 * max(1, task.X.shape[1] // 25)
    begun = None if start is None else quick_refit(task, start, tol, budget)
    if isinstance(begun, Fit):
        yield begun
        return
    problem = begun or task.problem()
    if not problem.largest_entry < MAX_ENTRY:
        yield task.without_boundary(Outcome.SCALING)
        return
    if begun or (start is not None and warm_start(problem, task, start)):
        fit = yield from _attempt(task, problem, tol, budget, is_warm=True)
        if fit.converged or fit.outcome is Outcome.NOT_SEPARABLE:
            yield fit
            return
        problem = task.problem()
    fit = yield from _attempt(task, problem, tol, budget)
    if fit.outcome in ROUNDING_OUTCOMES and problem.centre.any() and problem.dual.beta.any():
        # Far outliers may have pulled the centre away from the points that matter.
        focus = np.abs(problem.certify().coefficients)
        again = yield from _attempt(task, task.problem(focus), tol, budget // BRIEFLY)
        fit = again if again.converged else fit
    yield fit


def unstarted(
    formulation: Formulation,
    kernel: Kernel,
    X: Floats,
    y: Floats,
    sample_weight: Floats | None = None,
) -> Fit:
    """f = 0, to stand for a fit whose turn has not come."""
    return _task(formulation, kernel, X, y, sample_weight).without_boundary(Outcome.RUNNING)


def _task(
    formulation: Formulation, kernel: Kernel, X: Floats, y: Floats, sample_weight: Floats | None
) -> Task:
    weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, dtype=float)
    if sample_weight is not None and not (weights.min() >= 0 and 0 < weights.max() < math.inf):
        raise InputError("Weights must be finite, not negative, and not all zero.")
    return Task(formulation, kernel, np.asarray(X, float), np.asarray(y, float), weights)


def _attempt(
    task: Task, problem: Problem, tol: float, budget: int, is_warm: bool = False
) -> Generator[Fit, None, Fit]:
    """One run, from its start to its verdict."""
    badly_scaled = problem.largest_entry * min(task.formulation.price, 1.0) > RESOLVABLE
    run = Run(problem, budget // BRIEFLY if badly_scaled else budget)
    if not is_warm:
        for _ in _start_cold(run):
            yield task.fit(run.best(), Outcome.RUNNING)
    fit = yield from _finish(task, run, tol)
    if isinstance(task.formulation, NuSVC) and fit.converged:
        fit = _checked_as_c_svm(task, fit, tol, rounding=EPSILON * problem.largest_entry)
    if problem.boundless and not fit.converged:
        rows = problem.rows
        if proves_inseparable(task.kernel, task.X[rows], task.y[rows]):
            return task.without_boundary(Outcome.NOT_SEPARABLE, problem.iterations)
    if badly_scaled and fit.outcome in (Outcome.BUDGET, Outcome.PRECISION):
        return replace(fit, outcome=Outcome.SCALING)
    return fit


def _checked_as_c_svm(task: Task, fit: Fit, tol: float, rounding: float) -> Fit:
    """Dividing a ν fit by its margin rounds the coefficients, so certify them as they now are."""
    if rounding * fit.alpha.sum() <= tol / 10:
        return fit
    problem = replace(task, formulation=CSVC(fit.C)).problem()
    problem.load(fit.coefficients[problem.rows])
    problem.refresh(tol / 10)
    checked = problem.certify()
    fit = replace(
        fit,
        primal=checked.primal,
        dual=checked.dual,
        intercept=checked.intercept,
        values=np.where(task.sample_weight > 0, checked.values, fit.values),
    )
    return fit if fit.gap <= tol / 2 else replace(fit, outcome=Outcome.PRECISION)


def _start_cold(run: Run) -> Iterator[None]:
    problem = run.problem
    if problem.program.start is not None:
        problem.load(problem.program.start)
    elif not low_rank_start(problem):
        yield from raise_in_stages(run)


def _finish(task: Task, run: Run, tol: float) -> Generator[Fit, None, Fit]:
    """Ascend, ever more finely, until the gap certifies the fit or rounding forbids it."""
    problem = run.problem
    success = Outcome.SOLVED if task.kernel.convex else Outcome.STATIONARY
    closest: Fit | None = None
    for halvings in range(1, MAX_HALVINGS + 1):
        for _ in run.climb(tol / 2**halvings):
            yield task.fit(run.best(), Outcome.RUNNING)
        if not run.arrived:
            break
        problem.tidy()
        if problem.drift + problem.gram.blur > (accuracy := problem.unit * tol / 10):
            problem.refresh(accuracy)
        solution = problem.certify()
        fit = task.fit(solution, success)
        if task.formulation.task == "classes" and 0 < abs(fit.intercept) < NOISE_INTERCEPT:
            # Far from the points an RBF's f is b, so the sign of this noise would paint the plane.
            level = replace(problem.certify(shift=-solution.intercept), intercept=0.0)
            if (levelled := task.fit(level, success)).gap <= tol / 4:
                return levelled
        if fit.gap <= tol / 4:  # with room for the rounding of whoever checks it
            return fit
        if closest is None or fit.gap < closest.gap:
            closest = fit
        if isinstance(task.formulation, SVR) and halvings == 1 and fit.alpha.any():
            # A large C magnifies any rounding that leaves a point outside the tube. So aim for a
            # slightly narrower one, which costs a small part of the gap.
            affordable = tol / 8 * abs(fit.dual) / float(fit.alpha.sum())
            problem.tighten(min(affordable, task.formulation.epsilon / 2))
    if run.unbounded or run.collapsed:
        outcome = Outcome.THIN_MARGIN if run.unbounded else Outcome.NO_MARGIN
        return task.without_boundary(outcome, problem.iterations)
    if closest is None:
        return task.fit(run.best(), Outcome.BUDGET)
    return closest if closest.gap <= tol else replace(closest, outcome=Outcome.PRECISION)


def warm_up() -> None:
    """Compile, or load from the disk cache, everything that any model's fit needs."""
    wide = np.random.default_rng(0).normal(size=(200, MANY_FEATURES))
    X, y = wide[:, :2], np.sign(wide[:, 0])
    solve(X[:TINY], y[:TINY], RBF(), 1.0)
    for points in (X, wide):
        fit = solve(points, y, RBF(10.0), 100.0)
        solve(points[1:], y[1:], RBF(10.0), 100.0, start=fit).decision(points)
    deque(fit_steps(NuSVC(), Linear(), X, y), maxlen=1)[0].decision(X)
    RBF().matrix(X[:2], X[:2])
    compile_for_float32(_task(CSVC(), RBF(), X[:2], y[:2], None).problem())
