"""Start well, ascend, certify: the plain Python round the compiled loops."""

import math
from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from svm_core.numerics import Floats
from svm_core.numerics.fit import Fit, Outcome
from svm_core.numerics.kernels import RBF, Kernel, Linear
from svm_core.numerics.solver import interior
from svm_core.numerics.solver.ascent import ascend
from svm_core.numerics.solver.dual import CACHE_ENTRIES
from svm_core.numerics.solver.problem import Problem
from svm_core.numerics.solver.warm import warm_start

TOLERANCE = 1e-8
# Work is counted, not timed, so that results repeat. A unit takes roughly a nanosecond.
SLICE = 20_000_000
BUDGET = 30_000_000_000
ATTEMPTS = 12
KNOBS = np.array([64, 0.1, 1.0, 0.0, 10, 10, 0.3, 1e-7, 1.0, 0.5])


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
    run = _Run(problem, budget // 100 if badly_scaled else budget)
    if not (start is not None and warm_start(problem, start)) and not _interior_start(problem):
        yield from run.raise_c()
    fit = yield from run.finish(tol)
    if badly_scaled and fit.outcome in (Outcome.BUDGET, Outcome.PRECISION):
        fit = replace(fit, outcome=Outcome.SCALING)
    yield fit


class _Run:
    """The ascent on one problem, within one budget."""

    def __init__(self, problem: Problem, budget: int) -> None:
        self.problem, self.budget = problem, budget
        self.best: Fit | None = None

    def climb(self, tolerance: float) -> Generator[Fit, None, bool]:
        """Ascend until the KKT conditions hold to ``tolerance``; False if it had to stop."""
        problem = self.problem
        hard = math.inf == problem.C
        while self.budget > 0:
            allowance = min(self.budget, SLICE // 20 if hard else SLICE)
            done, steps, work, moved = ascend(
                problem.dual, tolerance, allowance, CACHE_ENTRIES, KNOBS
            )
            problem.iterations += steps
            problem.note_movement(moved)
            self.budget -= work
            if self.unbounded:
                return False
            if done:
                return True
            fit = problem.certify(Outcome.RUNNING)
            if self.best is None or not self.best.primal < fit.primal:
                self.best = fit
            yield self.best
        return False

    @property
    def unbounded(self) -> bool:
        """By weak duality the hard margin, if any, is then under a millionth of the data's size."""
        problem = self.problem
        return math.inf == problem.C and not abs(problem.objective) < problem.cap / 20

    def raise_c(self) -> Iterator[Fit]:
        """Accelerator: solve roughly for C/10ⁿ, ..., C/10, each the start of the next."""
        problem = self.problem
        if math.inf == problem.C:
            return
        stages = math.ceil(
            math.log(max(1e-9, problem.C * problem.largest_entry / KNOBS[4])) / math.log(KNOBS[5])
            - 1e-9
        )
        caps = [problem.C / KNOBS[5] ** n for n in range(min(stages, 12), -1, -1)]
        for cap, next_cap in pairwise(caps):
            problem.set_box(cap)
            yield from self.climb(KNOBS[6])
            if np.abs(problem.dual.beta).max() < cap:
                break
            problem.rescale(cap, next_cap)
        problem.set_box(problem.C)

    def finish(self, tol: float) -> Generator[Fit, None, Fit]:
        """Ascend, ever more finely, until the gap certifies the fit or rounding forbids it."""
        problem = self.problem
        success = Outcome.SOLVED if problem.kernel.convex else Outcome.STATIONARY
        closest: Fit | None = None
        for attempt in range(ATTEMPTS):
            if not (yield from self.climb(tol / 2 ** (attempt + 1))):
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
        if self.unbounded:
            return _without_boundary(problem, _why_no_hard_margin(problem))
        if closest is not None:
            return closest if closest.gap <= tol else replace(closest, outcome=Outcome.PRECISION)
        return replace(self.best or problem.certify(success), outcome=Outcome.BUDGET)


def _interior_start(problem: Problem) -> bool:
    dual, count = problem.dual, len(problem.y)
    if math.inf == problem.C or not problem.kernel.convex or count < 100 or KNOBS[8] == 0:
        return False
    features = dual.points
    if not problem.explicit:
        accuracy = max(1e-14 * problem.largest_entry, min(1e-4, 1e-2 * KNOBS[8] / problem.C))
        # A sample shows cheaply that the rank is too high.
        for points in (dual.points[:, :: 1 + count // 200].copy(), dual.points):
            features = np.empty((interior.MAX_RANK + 1, points.shape[1]))
            features = features[: interior.low_rank_factor(dual.form, points, accuracy, features)]
            if len(features) > interior.MAX_RANK:
                return False
    if len(features) > interior.MAX_RANK:
        return False
    Z = np.empty((len(features) + 1, count))
    np.multiply(features, problem.y, out=Z[:-1])
    Z[-1] = problem.y
    alpha = np.minimum(interior.interior_start(Z, problem.C, KNOBS[7]), problem.C)
    support = np.flatnonzero(alpha > 0)
    problem.move(support, (alpha * problem.y)[support])
    problem.restore_balance()
    return True


def _why_no_hard_margin(problem: Problem) -> Outcome:
    """Tell classes that cannot be separated from a margin that is only too thin to compute."""
    X, y = problem.X + 0.0, problem.y  # adding 0 makes −0 and 0 one place
    if {row.tobytes() for row in X[y > 0]} & {row.tobytes() for row in X[y < 0]}:
        return Outcome.NOT_SEPARABLE
    if not problem.explicit:
        return Outcome.THIN_MARGIN
    # Separability does not depend on the features' units, so ask again with whitened ones.
    features = problem.dual.points.T - problem.dual.points.mean(axis=1)
    features /= np.maximum(np.abs(problem.dual.points).max(axis=1), 1e-300)
    basis, strengths, _ = np.linalg.svd(features, full_matrices=False)
    whitened = Problem(basis[:, strengths > 1e-13 * strengths[0]], y, Linear(), math.inf)
    run = _Run(whitened, BUDGET // 30)
    deque(run.climb(0.1), maxlen=0)
    return Outcome.NOT_SEPARABLE if run.unbounded else Outcome.THIN_MARGIN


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
    solve(X, np.sign(X[:, 0]), RBF(10.0), 1.0).decision(X)
