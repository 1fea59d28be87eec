"""A record of plain pair ascent from alpha = 0, and of subgradient descent on the primal."""

from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.model.fit import Fit, Outcome, fit_of
from svm_core.model.formulations import CSVC
from svm_core.model.instance import Instance
from svm_core.model.kernels import Kernel
from svm_core.model.sampling import stratified_sample
from svm_core.solver.ascent.pairs import extremes, pair_step
from svm_core.solver.problem import Problem

MAX_POINTS = 500
MAX_STEPS = 3000
DESCENT_STEPS = 1000  # at least
SLICE = 150  # steps
TOLERANCE = 1e-6  # of the KKT conditions


@dataclass(frozen=True, eq=False)
class Trace:
    """Row k is the state after k steps. Only the pair that moved is kept, not all of alpha."""

    rows: Ints  # of the caller's points, those that took part
    X: Floats
    y: Floats
    kernel: Kernel
    C: float
    pairs: Ints  # (i, j), counted within `rows`
    before: Floats  # the pair's two alphas
    wanted: Floats  # where the dual peaks along their line, box or no box
    after: Floats
    primal: Floats
    dual: Floats
    violation: Floats  # of the KKT conditions

    @property
    def steps(self) -> int:
        return len(self.dual) - 1

    @property
    def finished(self) -> bool:
        return bool(self.violation[-1] <= TOLERANCE)

    def clipped(self, step: int) -> bool:
        lost = np.abs(self.wanted[step] - self.after[step]).max()
        return bool(lost > 1e-9 * np.abs(self.wanted[step] - self.before[step]).max())

    def segment(self, step: int, side: float) -> Floats:
        """The ends of the pair's line, y_i alpha_i + y_j alpha_j = constant, within [0, side]²."""
        start, direction = self.before[step], self.y[self.pairs[step]] * [1, -1]
        reach = np.sort([-start * direction, (side - start) * direction], axis=0)
        return np.asarray(start + np.outer([reach[0].max(), reach[1].min()], direction))

    def fit_at(self, step: int) -> Fit:
        newest_first = slice(step, 0, -1)
        moved, latest = np.unique(self.pairs[newest_first], return_index=True)
        instance, problem = _posed(self.X, self.y, self.kernel, self.C)
        problem.move(moved, self.after[newest_first].ravel()[latest] * self.y[moved])
        return replace(fit_of(instance, problem.certify(), Outcome.RUNNING), iterations=step)

    def over_all(self, fit: Fit, X: Floats, y: Floats) -> Fit:
        """The same f, as a fit of the points that the sample was drawn from."""
        if len(y) == len(self.y):
            return fit
        beta, weights = np.zeros(len(y)), np.ones(len(y))
        beta[self.rows], values = fit.coefficients, fit.decision(X)
        return replace(fit, X=X, y=y, sample_weight=weights, coefficients=beta, values=values)


def _posed(X: Floats, y: Floats, kernel: Kernel, C: float) -> tuple[Instance, Problem]:
    model, ones = CSVC(C), np.ones(len(y))
    instance = Instance(formulation=model, kernel=kernel, X=X, y=y, sample_weight=ones)
    return instance, Problem(model.program(y, ones), kernel, X)


def record(
    X: Floats, y: Floats, kernel: Kernel, C: float, limit: int = MAX_STEPS
) -> Generator[None, None, Trace]:
    """Yields after each slice of work. Many points are sampled."""
    rows = stratified_sample(y, MAX_POINTS)
    X, y = X[rows], y[rows]
    _, problem = _posed(X, y, kernel, C)
    dual, cache = problem.dual, problem.gram.among(problem.rows)
    pairs = np.zeros((limit + 1, 2), dtype=np.int64)
    before, wanted, after = np.zeros((3, limit + 1, 2))
    scores = np.zeros((3, limit + 1))
    for step in range(limit + 1):
        solution = problem.certify()
        i, _, violation = extremes(dual)
        scores[:, step] = solution.primal, solution.dual, violation
        if violation <= TOLERANCE or step == limit:
            break
        j, length = pair_step(dual, cache, i)
        pairs[step + 1] = pair = [i, j]
        before[step + 1], after[step + 1] = np.abs([solution.coefficients[pair], dual.beta[pair]])
        wanted[step + 1] = before[step + 1] + y[pair] * [length, -length]
        if step % SLICE == SLICE - 1:
            yield None
    used = slice(step + 1)
    return Trace(
        rows, X, y, kernel, C, pairs[used], before[used], wanted[used], after[used],
        *scores[:, used],
    )  # fmt: skip


def descend(X: Floats, y: Floats, C: float, steps: int) -> Generator[None, None, Floats]:
    """Subgradient descent on ½‖w‖² + C Σ hinge from 0, with steps of length 1/√k.

    Returns a row (w, b, objective) for the best iterate up to each step,
    since a subgradient need not point downhill.
    """
    # In units of the data's own size, one step length suits every scene.
    centre = X.mean(axis=0)
    size = max(float(np.sqrt(X.var(axis=0).sum())), 1e-50)
    Z = y[:, None] * np.column_stack([(X - centre) / size, np.ones(len(y))])
    penalty = np.append(np.full(X.shape[1], size**-2), 0.0)
    theta, best = np.zeros(Z.shape[1]), np.empty((steps + 1, Z.shape[1] + 1))
    for step in range(steps + 1):
        slack = np.maximum(0.0, 1.0 - Z @ theta)
        objective = 0.5 * penalty @ theta**2 + C * slack.sum()
        improved = step == 0 or objective < best[step - 1, -1]
        best[step] = (*theta, objective) if improved else best[step - 1]
        slope = penalty * theta - C * ((slack > 0) @ Z)
        theta -= slope / ((np.hypot.reduce(slope) or 1.0) * (step + 1) ** 0.5)
        if step % (4 * SLICE) == 4 * SLICE - 1:
            yield None
    best[:, :-2] /= size
    best[:, -2] -= best[:, :-2] @ centre
    return best
