"""One program being solved: its variables, and the rounding that they have gathered."""

import math
from itertools import pairwise

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver import certificate, feasibility, rows, variables
from svm_core.solver.dual import EPSILON, Dual
from svm_core.solver.gram import FormulaGram, Gram, Kernel, RowGram
from svm_core.solver.program import Program, Solution
from svm_core.solver.tiles import Tiles
from svm_core.solver.wide import WideGram

MAX_EXTENDED_ENTRIES = 4_000_000  # times features; extended precision is some fifty times slower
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
            self.gram = _implicit_gram(kernel, X)
        else:
            features = np.ascontiguousarray(features)
            if sum(program.totals) == 0 and (form is None or form.shape == rows.DOT):
                # Centring is exact, since b absorbs it, and rescues data far from the origin.
                if focus is None:
                    variables.centre(features, self.rows, self.centre)
                else:
                    self.centre = features @ focus / focus.sum()
                    features -= self.centre[:, None]
            self.gram = RowGram(rows.Form(rows.DOT), features)
        edges = (0, *program.splits, len(self.rows))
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
        self.drift = 0.0
        self._linear = program.linear
        self.iterations = 0
        self._exact_weights: Floats | None = None

    @property
    def unit(self) -> float:
        return self.spread or certificate.unit_of(0.0, self.dual.biases)

    def survey(self) -> Ints:
        """Bring each b up to date. Returns the free variables."""
        return certificate.survey(self.dual)[0]

    def move(self, some: Ints, beta: Floats, cached: bool = False) -> None:
        """Set some variables, and patch the gradient."""
        points, falls, _, moved = variables.assign(self.table, self.rows, some, beta)
        if moved:
            sums = (self.gram.update if cached else self.gram.product)(points, falls)
            variables.add_by_point(self.dual.gradient, self.rows, sums)
            self.note_movement(moved)

    def note_movement(self, moved: float) -> None:
        """The gradient has been patched for this Σ |change of beta|."""
        self.drift += self.gram.rounding * self.largest_entry * moved
        self._exact_weights = None

    def load(self, beta: Floats) -> None:
        """Start afresh from beta."""
        self.dual.beta[:], self.dual.gradient[:], self.drift = 0.0, self._linear, 0.0
        self.gram.forget_blur()
        support = (beta != 0).nonzero()[0]
        self.move(support, beta[support])

    def restore_balance(self) -> None:
        _, low, high, beta, gradient, *_ = self.dual
        for group, total in zip(self.groups, self.program.totals, strict=True):
            if excess := certificate.excess(beta[group], total):
                movers, moved = feasibility.rebalance(
                    beta[group], low[group], high[group], gradient[group], excess
                )
                self.move(group.start + movers, moved)

    def tidy(self) -> None:
        """Leave no support vector that is only rounding, or that its twin can stand in for."""
        ceiling = 10 * self.unit / (self.largest_entry or 1.0)
        free, dusty = variables.find_dust(self.table, ceiling)
        if len(set(self.X[self.rows[free], 0].tolist())) < len(free):
            self._merge_twins(np.sort(free))
            free, dusty = variables.find_dust(self.table, ceiling)
        if dusty:
            _, low, high, beta, _ = self.table[:, free[:dusty]]
            self.move(free[:dusty], np.where(beta - low < high - beta, low, high))
        self.restore_balance()

    def _merge_twins(self, free: Ints) -> None:
        """Equal points may share their beta in any way, and f stays as it is."""
        _, low, high, beta, _ = self.table
        groups, first = self.dual.edges.searchsorted(free, side="right"), {}  # type: ignore[var-annotated]
        for n, group in zip(free, groups, strict=True):
            key = (self.X[self.rows[n]].tobytes(), self._linear[n], group)
            if (twin := first.setdefault(key, n)) != n:
                both = beta[twin] + beta[n]
                beta[twin] = min(max(both, low[twin]), high[twin])
                beta[n] = min(max(both - beta[twin], low[n]), high[n])
                first[key] = n if beta[n] else twin

    def tighten(self, amount: float) -> None:
        """Pull each variable this much harder away from 0. The certificate keeps to the program."""
        pull = np.copysign(amount, self.dual.low + self.dual.high)
        self._linear = self._linear + pull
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
        gradient[:] = self._linear + ratio * (gradient - self._linear)
        self.drift *= ratio

    def refresh(self, accuracy: float) -> None:
        """Recompute the gradient, in extended precision if float64 cannot reach ``accuracy``."""
        beta = self.dual.beta
        reach = rows.dot(np.abs(beta), np.sqrt(self.gram.sizes[self.rows]))
        noise = self.gram.rounding * math.sqrt(self.largest_entry) * reach
        if self.drift + self.gram.blur > 2 * noise:
            self.load(beta.copy())
            self.drift = noise
        if noise > accuracy:
            (self._refine_weights if self.explicit else self._refine_margin)(beta.nonzero()[0])

    def _refine_weights(self, support: Ints) -> None:
        if 2 * self.gram.points.size <= MAX_EXTENDED_ENTRIES:
            features = self.kernel.features(self.X[self.rows].astype(np.longdouble))
            assert features is not None
            features -= self.centre[:, None]
            weights = features[:, support] @ self.dual.beta[support]
            self.dual.gradient[:] = self._linear - weights @ features
            self._exact_weights = weights.astype(float)
            self.drift *= float(np.finfo(np.longdouble).eps) / EPSILON

    def _refine_margin(self, support: Ints) -> None:
        """A variable that is surely pressed against its bound adds nothing to the gap."""
        dual, doubt = self.dual, 100 * self.drift
        self.survey()
        urge = dual.gradient - dual.biases.repeat(np.diff(dual.edges))
        may_rise, may_fall = dual.beta < dual.high, dual.beta > dual.low
        near = np.flatnonzero((may_rise & (urge > -doubt)) | (may_fall & (urge < doubt)))
        if len(near) * len(support) * max(2, self.X.shape[1] // 4) <= MAX_EXTENDED_ENTRIES:
            Z, centres = (self.X[self.rows[some]].astype(np.longdouble) for some in (near, support))
            sums = self.kernel.gram(Z, centres) @ dual.beta[support]  # type: ignore[arg-type]
            dual.gradient[near] = self._linear[near] - sums

    @property
    def objective(self) -> float:
        return 0.5 * rows.dot(self.dual.beta, self._linear + self.dual.gradient)

    def certify(self, shift: float = 0.0) -> Solution:
        """The solution as it stands, with ``shift`` added to its b."""
        program, dual = self.program, self.dual
        f, by_point = np.empty(len(self.rows)), np.zeros((2, len(self.X)))
        beta_f, gain = certificate.evaluate(dual, self.rows, self._linear, shift, f, by_point)
        biases = [bias + shift for bias in dual.biases.tolist()]
        intercept = sum(biases) / len(biases)
        # The equalities' term in the primal.
        rent = sum(bias * total for bias, total in zip(biases, program.totals, strict=True))
        if self._linear is not program.linear:
            gain = rows.dot(dual.beta, program.linear)
        coefficients, values, weights = by_point[0], by_point[1], self._exact_weights
        values += intercept
        if self.explicit and weights is None:
            weights = self.gram.points @ coefficients
        if weights is None:
            norm_squared = beta_f - rent
        else:
            norm_squared = rows.dot(weights, weights)
            intercept -= rows.dot(weights, self.centre)
        cost = certificate.primal(
            norm_squared, dual.beta, program.linear, program.low, program.high, f
        )
        return Solution(
            coefficients=coefficients,
            intercept=intercept,
            values=values,
            weights=weights,
            norm_squared=norm_squared,
            primal=cost + rent,
            dual=gain - 0.5 * norm_squared,
            drift=self.drift + self.gram.blur,
            iterations=self.iterations,
            biases=tuple(biases),
        )


def as_dual(table: Floats, edges: Ints, biases: Floats) -> Dual:
    return Dual(table[0], table[1], table[2], table[3], table[4], edges, biases)


def _implicit_gram(kernel: Kernel, X: Floats) -> Gram:
    if (form := kernel.form) is None:
        return FormulaGram(kernel, X)
    tiles = Tiles.if_suited(form, X)
    return WideGram(tiles) if tiles else RowGram(form, rows.by_coordinate(X))
