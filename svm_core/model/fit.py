"""A solution of the dual, with its certificate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.caching import cached_property
from svm_core.model import rounding
from svm_core.model.expansion import Expansion
from svm_core.model.instance import Instance
from svm_core.model.outcomes import Cure, cures_for, explain
from svm_core.model.outcomes import Outcome as Outcome
from svm_core.solver.program import Solution
from svm_core.solver.reductions import least_size

IDLE, FREE, BOUND = range(3)
PROBES = 32  # support vectors at which w is looked for, where it is not explicit
STATUS_NAMES = ("idle", "free", "bound")


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit(Solution, Instance):
    """A solution, with the question that it answers."""

    C: float  # the bound on alpha at a weight of 1
    outcome: Outcome

    @cached_property
    def alpha(self) -> Floats:
        return np.abs(self.coefficients)

    @cached_property
    def caps(self) -> Floats:
        """Each alpha's upper bound."""
        if math.isinf(self.C):
            return np.where(self.sample_weight > 0, math.inf, 0.0)
        return self.C * self.sample_weight

    @property
    def weighted(self) -> bool:
        """Whether any point's cap differs from C, other than by being left out."""
        return bool(((self.sample_weight != 1) & (self.sample_weight != 0)).any())

    @property
    def converged(self) -> bool:
        return self.outcome in (Outcome.SOLVED, Outcome.STATIONARY)

    @property
    def message(self) -> str:
        """The outcome, and what would help if it stopped."""
        return self.message_without()

    def message_without(self, *cures: Cure) -> str:
        """For a caller that cannot offer some cures, or has applied them already."""
        return explain(self.outcome, [cure for cure in self.cures if cure not in cures])

    @cached_property
    def cures(self) -> list[Cure]:
        return cures_for(self.outcome, self)

    @property
    def has_function(self) -> bool:
        """Whether there is an f to show. A tube that holds every point has f but no support."""
        return self.converged or len(self.support) > 0

    @cached_property
    def support(self) -> Ints:
        """The support vectors' rows. The solver leaves idle points at exactly 0."""
        return self.coefficients.nonzero()[0]

    @cached_property
    def status(self) -> Ints:
        """IDLE, FREE or BOUND for each point."""
        return np.where(self.alpha > 0, np.where(self.alpha < self.caps, FREE, BOUND), IDLE)

    @property
    def margins(self) -> Floats:
        return self.y * self.values

    @property
    def epsilon(self) -> float:
        """Half the width of a regression's tube."""
        return self.formulation.tube(self)

    @property
    def slack(self) -> Floats:
        return self.formulation.task.slack(self.y, self.values, self.epsilon)

    @cached_property
    def misclassified(self) -> Ints:
        """For one class, the points outside. A regression has none."""
        if self.formulation.task.has_target:
            return np.zeros(0, np.int64)
        return np.flatnonzero(predict(self.values) != self.y)

    @property
    def errors(self) -> int:
        return len(self.misclassified)

    @property
    def margin(self) -> float:
        """r = 1/‖w‖, in the kernel's feature space."""
        return self.norm_squared**-0.5 if self.norm_squared > 0 else math.inf

    @cached_property
    def flat(self) -> bool:
        """Whether w = 0, as far as the solver can tell, so that f is the same everywhere.

        With Σ coefficients = 0, it is if f is the same at every support vector.
        """
        support = self.support
        if len(support) == 0:
            return True
        if not (self.kernel.convex and self.formulation.task.supervised):
            return False
        values, y = self.values.take(support), self.y.take(support)
        if values.max() - values.min() > rounding.FAINT * (y.max() - y.min()):
            return False
        # Free alphas, and so w, are known only to the solver's tolerance.
        if (self.alpha < self.caps)[support].any():
            return True
        centres, coefficients = self.X[support], self.coefficients[support]
        if self.weights is None:
            probes = centres[:PROBES]
            return not rounding.certain_expansion(
                self.kernel, probes, centres, coefficients, 0.0
            ).any()
        sizes = np.abs(self.kernel.feature_map(centres)) @ np.abs(coefficients)
        return bool((np.abs(self.weights) <= rounding.ROUNDING * sizes).all())

    @property
    def constant(self) -> float:
        """f, if it is flat."""
        value = float(self.values[self.sample_weight > 0].mean())
        is_noise = not self.formulation.task.has_target and abs(value) < rounding.FAINT
        return 0.0 if is_noise else value

    @cached_property
    def _expansion(self) -> Expansion:
        return expand([self], self.X, [np.arange(len(self.y))])[1]

    def decision(self, Z: Floats) -> Floats:
        """f at each row of Z. However small, it has its true sign, or is 0 if that is rounding."""
        return self._expansion.decisions(Z)[:, 0]


def fit_of(instance: Instance, solution: Solution, outcome: Outcome) -> Fit:
    model = instance.formulation
    solution, C = model.read(solution, instance.y, instance.sample_weight)
    fit = object.__new__(Fit)  # a frozen class's __init__ is slow, for thousands of machines
    vars(fit).update(vars(solution), **vars(instance), C=C, outcome=outcome)
    # The solver's running sums are too coarse to give the sign of a faint f.
    needs_sign = model.task.has_classes and fit.converged
    if needs_sign and least_size(fit.values) < rounding.FAINT:
        faint = np.abs(fit.values) < rounding.FAINT
        fit.values[faint] = fit.decision(fit.X[faint])
    return fit


def without_boundary(instance: Instance, outcome: Outcome, iterations: int = 0) -> Fit:
    """f = 0, with nothing certified."""
    with np.errstate(all="ignore"):
        features = instance.kernel.features(instance.X[:1])
    return Fit(
        **vars(instance),
        C=instance.formulation.price,
        outcome=outcome,
        coefficients=np.zeros(len(instance.y)),
        intercept=0.0,
        values=np.zeros(len(instance.y)),
        weights=None if features is None else np.zeros(len(features)),
        norm_squared=0.0,
        primal=math.inf,
        dual=0.0,
        drift=0.0,
        iterations=iterations,
    )


def expand(fits: Sequence[Fit], X: Floats, rows: Sequence[Ints]) -> tuple[Ints, Expansion]:
    """The support vectors' rows, and the functions. ``rows`` has each fit's rising rows of X."""
    if len(fits) == 1:
        used, coefficients = fits[0].support, fits[0].coefficients
        support, starts, columns = rows[0][used], np.array([0, len(used)]), np.arange(len(used))
    else:
        coefficients = np.concatenate([fit.coefficients for fit in fits])
        used = coefficients.nonzero()[0]
        points, is_support = np.concatenate(rows)[used], np.zeros(len(X), dtype=bool)
        is_support[points] = True
        support, columns = is_support.nonzero()[0], (is_support.cumsum() - 1)[points]
        starts = used.searchsorted(np.cumsum([0, *map(len, rows)]))
    intercepts, weights = np.array([fit.intercept for fit in fits], dtype=float), None
    if fits[0].weights is not None:
        weights = np.array([fit.weights for fit in fits])
        for index, fit in enumerate(fits):
            if len(fit.support) and fit.flat:  # what is left of w would tilt f far away
                weights[index], intercepts[index] = 0.0, fit.constant
    return support, Expansion(
        kernel=fits[0].kernel,
        vectors=X[support],
        starts=starts,
        columns=columns,
        coefficients=coefficients[used],
        intercepts=intercepts,
        weights=weights,
    )


def predict(values: Floats) -> Floats:
    """f = 0 predicts +1."""
    return np.where(values >= 0, 1.0, -1.0)
