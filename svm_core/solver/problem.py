"""One program being solved: its variables, and the rounding that they have gathered."""

import math
from itertools import pairwise

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver import certificate, feasibility, rows
from svm_core.solver.dual import EPSILON, Dual, free_variables
from svm_core.solver.gram import BlockGram, Gram, Kernel, RowGram
from svm_core.solver.program import Program, Solution

MAX_EXTENDED_ENTRIES = 2_000_000  # extended precision is some fifty times slower
RESOLVABLE = 1e13  # beta times the kernel's values, beyond which float64 has nothing more to say


class Problem:
    """It begins at beta = 0, whether or not that is feasible.

    ``focus`` weighs the points by how much they are thought to matter, and rounding is kept
    small near those.
    """

    def __init__(
        self, program: Program, kernel: Kernel, X: Floats, focus: Floats | None = None
    ) -> None:
        self.program, self.kernel, self.X, self.rows = program, kernel, X, program.rows
        features, form = kernel.features(X), kernel.form
        self.explicit = features is not None
        self.centre = np.zeros(0 if features is None else len(features))
        self.gram: Gram
        if features is None:
            self.gram = RowGram(form, rows.by_coordinate(X)) if form else BlockGram(kernel, X)
        else:
            if form and form.shape == rows.DOT and sum(program.totals) == 0:
                # Centring is exact, since b absorbs it, and rescues data far from the origin.
                mass = np.bincount(self.rows, minlength=len(X)) if focus is None else focus
                self.centre = features @ mass / mass.sum()
                features -= self.centre[:, None]
            self.gram = RowGram(rows.Form(rows.DOT), features)
        edges = (0, *program.splits, len(self.rows))
        self.groups = [slice(first, end) for first, end in pairwise(edges)]
        self._variables = np.zeros((5, len(self.rows)))
        self.dual = dual = Dual(*self._variables, np.array(edges), np.zeros(len(self.groups)))  # type: ignore[call-arg]
        dual.diagonal[:], dual.gradient[:] = self.gram.diagonal[self.rows], program.linear
        dual.low[:], dual.high[:] = program.low, program.high
        self.largest_entry = float(self.gram.sizes[self.rows].max())
        self.cap = float(max(program.high.max(), -program.low.min()))  # the widest bound
        self.boundless = math.isinf(self.cap)
        if self.boundless:
            sizes = np.abs(self.gram.diagonal)
            typical = np.median(sizes[self.rows]) if focus is None else sizes @ focus / focus.sum()
            self.cap = RESOLVABLE / (float(typical) or 1.0)
            np.maximum(dual.low, -self.cap, out=dual.low)
            np.minimum(dual.high, self.cap, out=dual.high)
        self.spread = 0.5 * float(program.linear.max() - program.linear.min())
        self.drift = 0.0
        self.iterations = 0
        self._exact_weights: Floats | None = None

    @property
    def unit(self) -> float:
        """The size against which gradients are judged. With no linear term, b alone sets it."""
        if self.spread:
            return self.spread
        first, *others = self.dual.biases.tolist()
        return float(0.5 * abs(others[0] - first) if others else abs(first))

    def survey(self) -> Ints:
        """Bring each b up to date. Returns the free variables."""
        free = free_variables(self.dual.beta, self.dual.low, self.dual.high)
        certificate.set_biases(self.dual, free)
        return free

    def restrict(self, members: Ints) -> Dual:
        """The same problem over some variables, in ascending order; the rest stay fixed."""
        variables = self._variables.take(members, axis=1)
        return Dual(*variables, members.searchsorted(self.dual.edges), self.dual.biases.copy())  # type: ignore[call-arg]

    def move(self, variables: Ints, beta: Floats, lasting: Ints | None = None) -> None:
        """Set some variables, and patch the gradient. Of them, the ``lasting`` will move again."""
        if len(variables):
            fall, which = self.dual.beta[variables] - beta, self.rows[variables]
            self.dual.beta[variables] = beta
            if lasting is None:
                self.add_to_gradient(self.gram.product(which, fall), fall)
            else:
                self.add_to_gradient(self.gram.update(which, fall, lasting), fall)

    def add_to_gradient(self, sums: Floats, weights: Floats) -> None:
        """``sums`` has, for each point, a sum of kernel values with these weights."""
        self.dual.gradient[:] += sums[self.rows]
        self.drift += EPSILON * self.largest_entry * float(np.abs(weights).sum())
        self._exact_weights = None

    def load(self, beta: Floats) -> None:
        """Start afresh from beta."""
        self.dual.beta[:], self.dual.gradient[:], self.drift = 0.0, self.program.linear, 0.0
        support = beta.nonzero()[0]
        self.move(support, beta[support])

    def restore_balance(self) -> None:
        _, low, high, beta, gradient = self._variables
        for group, total in zip(self.groups, self.program.totals, strict=True):
            if excess := certificate.excess(beta[group], total):
                movers, moved = feasibility.rebalance(
                    beta[group], low[group], high[group], gradient[group], excess
                )
                self.move(group.start + movers, moved)

    def sweep_dust(self) -> None:
        dual, largest = self.dual, 10 * self.unit / (self.largest_entry or 1.0)
        self.move(*feasibility.find_dust(dual.beta, dual.low, dual.high, largest))

    def set_box(self, share: float) -> None:
        """Shrink the program's box to a share of itself."""
        self.dual.low[:], self.dual.high[:] = share * self.program.low, share * self.program.high

    def rescale(self, old_share: float, share: float) -> None:
        """Scale every variable with the box. A bound one lands on its new bound exactly."""
        _, low, high, beta, gradient = self._variables
        at_low, at_high, ratio = beta == low, beta == high, share / old_share
        self.set_box(share)
        beta[:] = np.where(at_low, low, np.where(at_high, high, (ratio * beta).clip(low, high)))
        gradient[:] = self.program.linear + ratio * (gradient - self.program.linear)
        self.drift *= ratio

    def refresh(self, accuracy: float) -> None:
        """Recompute the gradient, in extended precision if float64 cannot reach ``accuracy``."""
        beta = self.dual.beta
        reach = rows.dot(np.abs(beta), np.sqrt(self.gram.sizes[self.rows]))
        noise = EPSILON * math.sqrt(self.largest_entry) * reach
        if self.drift > 2 * noise:
            self.load(beta.copy())
            self.drift = noise
        if noise > accuracy:
            (self._refine_weights if self.explicit else self._refine_margin)(beta.nonzero()[0])

    def _refine_weights(self, support: Ints) -> None:
        if self.gram.points.size <= MAX_EXTENDED_ENTRIES:
            features = self.kernel.features(self.X[self.rows].astype(np.longdouble))
            assert features is not None
            features -= self.centre[:, None]
            weights = features[:, support] @ self.dual.beta[support]
            self.dual.gradient[:] = self.program.linear - weights @ features
            self._exact_weights = weights.astype(float)
            self.drift *= float(np.finfo(np.longdouble).eps) / EPSILON

    def _refine_margin(self, support: Ints) -> None:
        """A variable that is surely pressed against its bound adds nothing to the gap."""
        dual, doubt = self.dual, 100 * self.drift
        self.survey()
        urge = dual.gradient - dual.biases.repeat(np.diff(dual.edges))
        may_rise, may_fall = dual.beta < dual.high, dual.beta > dual.low
        near = np.flatnonzero((may_rise & (urge > -doubt)) | (may_fall & (urge < doubt)))
        if len(near) * len(support) <= MAX_EXTENDED_ENTRIES:
            Z, centres = (self.X[self.rows[some]].astype(np.longdouble) for some in (near, support))
            sums = self.kernel.gram(Z, centres) @ dual.beta[support]  # type: ignore[arg-type]
            dual.gradient[near] = self.program.linear[near] - sums

    @property
    def objective(self) -> float:
        return 0.5 * rows.dot(self.dual.beta, self.program.linear + self.dual.gradient)

    def certify(self, shift: float = 0.0) -> Solution:
        """The solution as it stands, with ``shift`` added to its b."""
        program, dual = self.program, self.dual
        self.survey()
        biases = [bias + shift for bias in dual.biases.tolist()]
        intercept, sums = sum(biases) / len(biases), program.linear - dual.gradient
        values = np.zeros(len(self.X))
        values[self.rows] = sums + intercept
        for group, bias in zip(self.groups, biases, strict=True):
            sums[group] += bias
        rent = sum(bias * total for bias, total in zip(biases, program.totals, strict=True))
        coefficients = np.bincount(self.rows, dual.beta, len(self.X)).astype(float, copy=False)
        weights = self._exact_weights
        if self.explicit and weights is None:
            weights = self.gram.points @ coefficients
        if weights is None:
            norm_squared = rows.dot(dual.beta, sums) - rent
        else:
            norm_squared = rows.dot(weights, weights)
            intercept -= rows.dot(weights, self.centre)
        cost = certificate.primal(
            norm_squared, dual.beta, program.linear, program.low, program.high, sums
        )
        return Solution(
            coefficients=coefficients,
            intercept=intercept,
            values=values,
            weights=weights,
            norm_squared=norm_squared,
            primal=cost + rent,
            dual=rows.dot(dual.beta, program.linear) - 0.5 * norm_squared,
            drift=self.drift,
            iterations=self.iterations,
            biases=tuple(biases),
        )
