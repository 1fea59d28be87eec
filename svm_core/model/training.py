"""One machine: start well, ascend, certify. Only here is a fit called solved."""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.model.fit import Fit, Outcome, fit_of, without_boundary
from svm_core.model.formulations import CSVC, Ability, Formulation
from svm_core.model.instance import Instance
from svm_core.model.kernels import Kernel
from svm_core.model.separability import proves_inseparable
from svm_core.model.warm import warm_start
from svm_core.solver.ascent.feasibility import feasible_start
from svm_core.solver.matrix.cache import KernelCache
from svm_core.solver.problem import RESOLVABLE, Problem
from svm_core.solver.program import Solution
from svm_core.solver.run import Run
from svm_core.solver.starts.low_rank import low_rank_start
from svm_core.solver.starts.stages import raise_in_stages

TOLERANCE = 1e-8
HEADROOM = 4  # a gap is sought this far below the tolerance, for the rounding of whoever checks it
BUDGET = 20_000_000_000  # units of work, for up to 40,000 points and 50 features; then as N² D
BRIEFLY = 100  # a run with little hope gets this many times less
MAX_HALVINGS = 12
MAX_ENTRY = 1e100  # of the kernel's matrix
NOISE_INTERCEPT, LARGE_INTERCEPT = 1e-9, 10.0
ROUNDING_OUTCOMES = (Outcome.THIN_MARGIN, Outcome.NO_MARGIN, Outcome.PRECISION, Outcome.SCALING)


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
) -> Generator[Fit, None, Fit]:
    """The best fit so far after each slice of work, then the final one, which it also returns.

    X is finite, and labels hold both +1 and −1. The fits keep the arrays, so do not change them.
    """
    instance = Instance(
        formulation=formulation,
        kernel=kernel,
        X=np.asarray(X, float),
        y=np.asarray(y, float),
        sample_weight=checked_weights(sample_weight, len(y)),
    )
    fit = yield from Training(instance, tol, budget).steps(start)
    yield fit
    return fit


def checked_weights(sample_weight: Floats | None, count: int) -> Floats:
    if sample_weight is None:
        return np.ones(count)
    weights = np.asarray(sample_weight, dtype=float)
    if not (weights.min() >= 0 and 0 < weights.max() < math.inf):
        raise InputError("Weights must be finite, not negative, and not all zero.")
    return weights


def certified(instance: Instance, solution: Solution, tol: float) -> Fit | None:
    """The fit, if the solution leaves nothing to do."""
    fit = _hopeful(instance, solution)
    return fit if fit.gap <= tol / HEADROOM and not _has_noise_for_b(fit) else None


def _hopeful(instance: Instance, solution: Solution) -> Fit:
    success = Outcome.SOLVED if instance.kernel.convex else Outcome.STATIONARY
    return fit_of(instance, solution, success)


def _has_noise_for_b(fit: Fit) -> bool:
    """Far from the points an RBF's f is b, so the sign of this noise would paint the plane."""
    return 0 < abs(fit.intercept) < NOISE_INTERCEPT and fit.formulation.task.has_classes


class Training:
    """``shared`` has kernel values of other fits, and gets those of this one."""

    def __init__(
        self, instance: Instance, tol: float, budget: int | None, shared: KernelCache | None = None
    ) -> None:
        self.instance, self.tol, self.shared, self.X = instance, tol, shared, instance.X
        count, features = self.X.shape
        usual = BUDGET * max(1, count // 20_000) ** 2 * max(1, features // 25)
        self.budget = usual if budget is None else budget
        self._run: Run

    def steps(self, start: Fit | None) -> Generator[Fit, None, Fit]:
        """Yields the best fit so far after each slice of work, and returns the final one."""
        work = self._solve(start)
        while True:
            try:
                next(work)
            except StopIteration as stop:
                self._run.problem.gram.release()
                fit: Fit = stop.value
                return fit
            best = self._run.best()
            self._run.problem.gram.release()
            if best.coefficients.any():
                yield fit_of(self.instance, best, Outcome.RUNNING)
            else:
                yield without_boundary(self.instance, Outcome.RUNNING)

    def _begin(self, budget: int, focus: Floats | None = None) -> Problem:
        instance = self.instance
        if hasattr(self, "_run"):
            self._run.problem.gram.release()
        with np.errstate(all="ignore"):
            program = instance.formulation.program(instance.y, instance.sample_weight)
            problem = Problem(program, instance.kernel, self.X, self.shared, focus)
        self._badly_scaled = problem.largest_entry * min(instance.formulation.price, 1) > RESOLVABLE
        budget = budget // BRIEFLY if self._badly_scaled else budget
        self._run = Run(problem, budget, may_collapse=not instance.formulation.task.has_target)
        return problem

    def _solve(self, start: Fit | None) -> Generator[None, None, Fit]:
        problem = self._begin(self.budget)
        if not problem.largest_entry < MAX_ENTRY:
            return without_boundary(self.instance, Outcome.SCALING)
        if start is not None and (yield from warm_start(problem, self.instance, start)):
            fit = yield from self._to_verdict()
            if fit.converged or fit.outcome is Outcome.NOT_SEPARABLE:
                return fit
            problem = self._begin(self.budget)
        yield from self._start_cold()
        fit = yield from self._to_verdict()
        if fit.outcome in ROUNDING_OUTCOMES and problem.centre.any() and problem.dual.beta.any():
            # Far outliers may have pulled the centre away from the points that matter.
            focus = np.abs(problem.certify().coefficients)
            if focus.any():
                self._begin(self.budget // BRIEFLY, focus)
                yield from self._start_cold()
                again = yield from self._to_verdict()
                return again if again.converged else fit
        return fit

    def _start_cold(self) -> Iterator[None]:
        problem = self._run.problem
        if any(problem.program.totals):
            yield from problem.load(feasible_start(problem.program))
        elif not (yield from low_rank_start(problem)):
            yield from raise_in_stages(self._run)

    def _to_verdict(self) -> Generator[None, None, Fit]:
        instance, problem, model = self.instance, self._run.problem, self.instance.formulation
        fit = yield from self._ascend()
        rescaled = model.can(Ability.MARGINS) and not model.can(Ability.HINGE)
        delicate = problem.error < problem.drift or abs(fit.intercept) > LARGE_INTERCEPT
        if rescaled and fit.converged and delicate:
            fit = yield from self._checked_as_c_svm(fit)
        if problem.boundless and not fit.converged:
            X, y = self.X[problem.rows], instance.y[problem.rows]
            if (yield from proves_inseparable(instance.kernel, X, y)):
                return without_boundary(instance, Outcome.NOT_SEPARABLE, problem.iterations)
        if self._badly_scaled and fit.outcome in (Outcome.BUDGET, Outcome.PRECISION):
            return replace(fit, outcome=Outcome.SCALING)
        return fit

    def _ascend(self) -> Generator[None, None, Fit]:
        """Ever more finely, until the gap certifies the fit or rounding forbids it."""
        instance, run, problem, tol = self.instance, self._run, self._run.problem, self.tol
        closest: Fit | None = None
        for halvings in range(1, MAX_HALVINGS + 1):
            yield from run.climb(tol / 2**halvings)
            if not run.arrived:
                break
            problem.tidy()
            if halvings > 1 or problem.error > problem.unit * tol / HEADROOM:
                yield from problem.refresh(tol)
            solution = problem.certify()
            if fit := certified(instance, solution, tol):
                return fit
            fit = _hopeful(instance, solution)
            if _has_noise_for_b(fit) and (level := certified(instance, problem.certify(0.0), tol)):
                return level
            if fit.gap <= tol / HEADROOM:
                return fit
            if closest is None or fit.gap < closest.gap:
                closest = fit
            if halvings == 2:
                problem.tighten(tol)
        if run.unbounded:
            return without_boundary(instance, Outcome.THIN_MARGIN, problem.iterations)
        if run.collapsed:
            between_classes = sum(problem.program.totals) == 0
            outcome = Outcome.NO_MARGIN if between_classes else Outcome.AROUND_ORIGIN
            return without_boundary(instance, outcome, problem.iterations)
        if closest is None:
            return fit_of(instance, run.best(), Outcome.BUDGET)
        return closest if closest.gap <= tol else replace(closest, outcome=Outcome.PRECISION)

    def _checked_as_c_svm(self, fit: Fit) -> Generator[None, None, Fit]:
        """Dividing a ν fit by its margin rounds the coefficients, so certify them as they are."""
        with np.errstate(all="ignore"):
            problem = Problem(CSVC(fit.C).program(fit.y, fit.sample_weight), fit.kernel, self.X)
        yield from problem.load(fit.coefficients[problem.rows])
        yield from problem.refresh(self.tol)
        checked = replace(problem.certify(), iterations=fit.iterations, biases=fit.biases)
        fit = replace(fit, **vars(checked))
        return fit if fit.gap <= self.tol else replace(fit, outcome=Outcome.PRECISION)
