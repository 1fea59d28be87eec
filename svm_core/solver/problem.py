"""One program being solved: its variables, and the rounding that they have gathered."""

import math
from collections.abc import Generator, Iterator
from itertools import pairwise

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.caching import cached_property
from svm_core.solver import certificate, extended
from svm_core.solver.ascent import feasibility, tidying, variables
from svm_core.solver.ascent.dual import Dual
from svm_core.solver.extended import EXTENDED_EPSILON
from svm_core.solver.jit import plain
from svm_core.solver.matrix import rows
from svm_core.solver.matrix.cache import KernelCache
from svm_core.solver.matrix.choice import gram_for
from svm_core.solver.matrix.gram import Gram, RowGram
from svm_core.solver.matrix.tiles import Kernel
from svm_core.solver.program import EPSILON, Program, Solution
from svm_core.solver.reductions import total_size

RESOLVABLE = 1e13  # beta times the kernel's values, beyond which float64 has nothing more to say


class Problem:
    """It begins at beta = 0, whether or not that is feasible.

    ``focus`` weighs the points by how much they are thought to matter, and rounding is kept
    small near those.
    """

    def __init__(
        self,
        program: Program,
        kernel: Kernel,
        X: Floats,
        shared: KernelCache | None = None,
        focus: Floats | None = None,
    ) -> None:
        self.program, self.kernel, self.X, self.rows = program, kernel, X, program.rows
        features, form = kernel.features(X), kernel.form
        self.explicit = features is not None
        self.centre = np.zeros(0 if features is None else len(features))
        self.gram: Gram
        if features is None:
            self.gram = gram_for(kernel, X, shared)
        else:
            self.features = features = np.ascontiguousarray(features)
            if sum(program.totals) == 0 and (form is None or form.shape == rows.DOT):
                # Centring is exact, since b absorbs it, and rescues data far from the origin.
                if focus is None:
                    variables.centre(features, self.rows, self.centre)
                else:
                    self.centre = features @ focus / focus.sum()
                    features -= self.centre[:, None]
            self.gram = RowGram(rows.Form(rows.DOT), features)
        edges = program.edges
        self.groups = [slice(first, end) for first, end in pairwise(edges)]
        # `cap` is the widest bound, and `spread` half the range of the linear term.
        self.table, self.largest_entry, self.cap, self.spread = variables.new_table(
            self.rows,
            program.linear,
            program.low,
            program.high,
            self.gram.diagonal,
            self.gram.sizes,
        )
        self.dual = dual = as_dual(self.table, np.array(edges), np.zeros(len(self.groups)))
        self.boundless = math.isinf(self.cap)
        if self.boundless:
            sizes = np.abs(self.gram.diagonal)
            typical = np.median(sizes[self.rows]) if focus is None else sizes @ focus / focus.sum()
            self.cap = RESOLVABLE / (float(typical) or 1.0)
            np.maximum(dual.low, -self.cap, out=dual.low)
            np.minimum(dual.high, self.cap, out=dual.high)
        self.drift = 0.0  # an estimate of the rounding that the gradient has gathered
        self._mended = 0.0  # how much of it is gone near the margin, where it matters
        self.sums = np.zeros(len(X))  # K beta at each point, for those that have no variable
        self._aim = program.linear
        self._stated = certificate.Statement(
            program.linear, program.low, program.high, np.array(program.totals, dtype=float)
        )
        self.iterations = 0
        self._exact_weights: Floats | None = None

    @property
    def unit(self) -> float:
        return self.spread or certificate.unit_of(0.0, self.dual.biases)

    def survey(self) -> Ints:
        """Bring each b up to date. Returns the free variables."""
        return certificate.survey(self.dual)[0]

    def move(self, some: Ints, beta: Floats) -> None:
        """Set a few variables, and patch the gradient."""
        points, falls, _, moved = variables.assign(self.table, self.rows, some, beta)
        if moved:
            variables.patch(
                self.dual.gradient, self.rows, self.sums, self.gram.product(points, falls)
            )
            self.note_movement(moved)

    def note_movement(self, moved: float) -> None:
        """The gradient has been patched for this Σ |change of beta|."""
        self.drift += self.gram.rounding * self.largest_entry * moved
        if moved and self.explicit:  # w will be added up in float64 again
            self._exact_weights, self._mended = None, 0.0

    def load(self, beta: Floats) -> Iterator[None]:
        """Start afresh from beta. At each pause the problem is still as it was."""
        support = (beta != 0).nonzero()[0]
        sums = yield from self.gram.product_steps(self.rows[support], beta[support])
        self.dual.beta[:], self.dual.gradient[:] = beta, self._aim - sums[self.rows]
        self.sums = sums
        self.gram.forget_updates()
        self.drift, self._mended, self._exact_weights = self._noise(), 0.0, None

    def _noise(self) -> float:
        """The rounding of a gradient that is computed afresh."""
        reach = rows.dot(np.abs(self.dual.beta), self._reaches)
        return self.gram.rounding * self.largest_entry * reach

    @cached_property
    def _reaches(self) -> Floats:
        """Each variable's ‖φ(x)‖, as a share of the largest. The rounding in its f goes by that."""
        return np.sqrt(self.gram.sizes.take(self.rows) / (self.largest_entry or 1.0))

    def restore_balance(self) -> None:
        _, low, high, beta, gradient, *_ = self.dual
        for group, total in zip(self.groups, self.program.totals, strict=True):
            if excess := certificate.excess(beta[group], total):
                movers, moved = feasibility.rebalance(
                    beta[group], low[group], high[group], gradient[group], excess
                )
                self.move(group.start + movers, moved)

    def tidy(self) -> None:
        ceiling = 10 * self.unit / (self.largest_entry or 1.0)
        near, bounds = tidying.tidy(self.dual, self._aim, plain(self.X), self.rows, ceiling)
        if len(near):
            self.move(near, bounds)
        self.restore_balance()

    def _affordable(self, tol: float) -> float:
        """The error in f at the free variables that would by itself make a relative gap of tol."""
        free = total_size(self.dual.beta[self.survey()])
        return tol * abs(self.objective) / free if free else math.inf

    def tighten(self, tol: float) -> None:
        """Pull each variable a little harder away from 0. The certificate keeps to the program.

        A large C magnifies any rounding that leaves a free point with a slack. Aiming beyond the
        margin, or inside the tube, clears it for a small part of the gap.
        """
        amount = min(self._affordable(tol) / 8, 100 * tol * self.unit, self.program.leeway)
        pull = np.copysign(amount, self.dual.low + self.dual.high)
        self._aim = self._aim + pull
        self.dual.gradient[:] += pull

    def set_box(self, share: float) -> None:
        """Shrink the program's box to a share of itself."""
        self.dual.low[:], self.dual.high[:] = share * self.program.low, share * self.program.high

    def rescale(self, old_share: float, share: float) -> None:
        """Scale every variable with the box. A bound one lands on its new bound exactly."""
        _, low, high, beta, gradient = self.table
        at_low, at_high, ratio = beta == low, beta == high, share / old_share
        self.set_box(share)
        beta[:] = np.where(at_low, low, np.where(at_high, high, (ratio * beta).clip(low, high)))
        gradient[:] = self._aim + ratio * (gradient - self._aim)
        self.sums *= ratio
        self.drift = ratio * (self.drift + self._last_roundings)

    @property
    def _last_roundings(self) -> float:
        return certificate.last_roundings(self.spread, self.dual.biases, self.iterations)

    @property
    def error(self) -> float:
        """How far the gradient may be off near the margin."""
        return self.drift - self._mended + self.gram.float32_error

    def refresh(self, tol: float) -> Iterator[None]:
        """Recompute the gradient if its rounding could spoil the gap, if need be more finely."""
        if self.error <= (accuracy := min(self.unit * tol / 10, self._affordable(tol) / 20)):
            return
        if self.drift + self.gram.float32_error > 2 * (noise := self._noise()):
            yield from self.load(self.dual.beta)
        mend = self._mend_weights if self.explicit else self._mend_margin
        if self.error > accuracy and (yield from mend()):
            self._mended = self.drift - noise * EXTENDED_EPSILON / self.gram.rounding

    def _mend_weights(self) -> Generator[None, None, bool]:
        X, dual = self.X[self.rows], self.dual
        if found := (yield from extended.by_weights(self.kernel, X, self.centre, dual.beta)):
            self._exact_weights, dual.gradient[:] = found[0].astype(float), self._aim - found[1]
        return found is not None

    def _mend_margin(self) -> Generator[None, None, bool]:
        """A variable that is surely pressed against its bound adds nothing to the gap."""
        dual, doubt = self.dual, 100 * (self.drift + self.gram.float32_error)
        self.survey()
        slope = dual.gradient - dual.biases.repeat(np.diff(dual.edges))
        may_rise, may_fall = dual.beta < dual.high, dual.beta > dual.low
        near, used = (may_rise & (slope > -doubt)) | (may_fall & (slope < doubt)), dual.beta != 0
        Z, centres = self.X[self.rows[near]], self.X[self.rows[used]]
        sums = yield from extended.by_kernel(self.kernel, Z, centres, dual.beta[used])
        if sums is not None:
            dual.gradient[near] = self._aim[near] - sums
        return sums is not None

    @property
    def objective(self) -> float:
        return 0.5 * rows.dot(self.dual.beta, self._aim + self.dual.gradient)

    def certify(self, intercept: float | None = None) -> Solution:
        """The solution as it stands, with its own b or with this one."""
        dual, offset = self.dual, self.program.offset
        sums, coefficients, values = certificate.read(dual, self.rows, self._aim, self.sums)
        error, floor = self.error, self._last_roundings
        if self._mended:  # a point's two variables may cancel, and their sum is rounded
            cancelled = total_size(dual.beta) - total_size(coefficients)
            error += EPSILON * self.largest_entry * max(0.0, cancelled)

        # What b gets back of the target's offset and the features' centre, and its rounding then.
        weights, shift = self._exact_weights, np.longdouble(offset) if offset else 0.0
        floor += EXTENDED_EPSILON * abs(offset)
        if self.explicit:
            weights = self.features @ coefficients if weights is None else weights
            length = math.sqrt(rows.dot(weights, weights))
            shift -= weights.astype(np.longdouble).dot(self.centre)
            floor += EXTENDED_EPSILON * length * math.sqrt(rows.dot(self.centre, self.centre))
            error += 2 * EPSILON * length * math.sqrt(self.largest_entry)
        level = sum(dual.biases.tolist()) / len(dual.biases)
        intercept = float(level + shift) if intercept is None else intercept
        if change := float(intercept - shift - level):
            dual.biases[:] += change
        values += level + change + offset

        if not (np.count_nonzero(coefficients) or np.isnan(sums).any()):
            # f is flat, and is not blamed for a slack that is rounding
            sums[:], error, floor = 0.0, -error, -floor - 4 * EPSILON * abs(offset)
        found = certificate.certify(dual, self._stated, sums, error * self._reaches + floor)
        norm_squared = found.norm_squared if weights is None else rows.dot(weights, weights)
        objective = found.dual + 0.5 * (found.norm_squared - norm_squared)
        return Solution(
            coefficients=coefficients,
            intercept=intercept,
            values=values,
            weights=weights,
            norm_squared=norm_squared,
            primal=objective + found.gap,
            dual=objective,
            drift=self.drift + self.gram.float32_error,
            iterations=self.iterations,
            biases=tuple(dual.biases.tolist()),
        )


def as_dual(table: Floats, edges: Ints, biases: Floats) -> Dual:
    return Dual(table[0], table[1], table[2], table[3], table[4], edges, biases)
