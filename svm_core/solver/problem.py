"""One problem being solved: its variables, the rounding that they have gathered, and their Fit."""

import math

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.model.fit import Fit, Outcome
from svm_core.model.kernels import Kernel, Linear
from svm_core.solver import certificate, feasibility, rows
from svm_core.solver.dual import EPSILON, Dual

MAX_EXTENDED_ENTRIES = 2_000_000  # extended precision is some fifty times slower


class Problem:
    def __init__(self, X: Floats, y: Floats, kernel: Kernel, C: float) -> None:
        self.X, self.y, self.kernel, self.C = X, y, kernel, C
        features = kernel.features(X)
        self.explicit = features is not None
        points = rows.by_coordinate(X) if features is None else features
        self.centre = np.zeros(len(points))
        if isinstance(kernel, Linear):
            # Centring is exact, since b absorbs it, and rescues data far from the origin.
            self.centre = points.sum(axis=1) / len(y)
            points -= self.centre[:, None]
        form = rows.Form(rows.DOT) if self.explicit else kernel.form
        # |k(x, z)| is at most the root of sizes[x] sizes[z]. A negative offset hides that size.
        self._sizes = diagonal = rows.diagonal(form, points)
        if form.offset < 0:
            self._sizes = rows.diagonal(form._replace(offset=-form.offset), points)
        self.largest_entry = float(self._sizes.max())
        # A hard margin gets a box too, at the size where float64 has nothing more to say.
        self.cap = 1e13 / (float(np.median(np.abs(diagonal))) or 1.0) if math.isinf(C) else C
        low, high, beta = np.zeros((3, len(y)))
        self.dual = Dual(form, points, diagonal, low, high, beta, y.copy())
        self.set_box(self.cap)
        self.drift = 0.0
        self.iterations = 0
        self._exact_weights: Floats | None = None

    def set_box(self, cap: float) -> None:
        ends = cap * self.y
        np.minimum(0.0, ends, out=self.dual.low)
        np.maximum(0.0, ends, out=self.dual.high)

    def note_movement(self, moved: float) -> None:
        self.drift += EPSILON * self.largest_entry * moved
        self._exact_weights = None

    def move(self, indices: Ints, beta: Floats) -> None:
        self.note_movement(feasibility.move(self.dual, indices, beta))

    def restore_balance(self) -> None:
        self.note_movement(feasibility.restore_balance(self.dual, self.cap))

    def sweep_dust(self) -> None:
        self.note_movement(feasibility.sweep_dust(self.dual, self.largest_entry))

    def rescale(self, old_cap: float, cap: float) -> None:
        """Scale every variable with the box."""
        beta, gradient = self.dual.beta, self.dual.gradient
        beta /= old_cap  # first, so that a bound variable lands on its new bound exactly
        beta *= cap
        gradient[:] = self.y + (gradient - self.y) * (cap / old_cap)
        self.drift *= cap / old_cap
        self.set_box(cap)

    def refresh(self, accuracy: float) -> None:
        """Recompute the gradient, in extended precision if float64 cannot reach ``accuracy``."""
        dual = self.dual
        support = (dual.beta != 0).nonzero()[0]
        beta = dual.beta[support]
        reach = float(np.abs(beta) @ np.sqrt(self._sizes[support]))
        noise = EPSILON * math.sqrt(self.largest_entry) * reach
        if self.drift > 2 * noise:
            dual.beta[:], dual.gradient[:] = 0.0, self.y
            self.move(support, beta)
            self.drift = noise
        if noise > accuracy:
            (self._refine_weights if self.explicit else self._refine_margin)(support)

    def _refine_weights(self, support: Ints) -> None:
        if self.dual.points.size <= MAX_EXTENDED_ENTRIES:
            features = self.kernel.feature_map(self.X.astype(np.longdouble))
            features -= self.centre[:, None]
            weights = features[:, support] @ self.dual.beta[support]
            self.dual.gradient[:] = self.y - weights @ features
            self._exact_weights = weights.astype(float)
            self.drift *= float(np.finfo(np.longdouble).eps) / EPSILON

    def _refine_margin(self, support: Ints) -> None:
        """A point that is surely on its own side of the margin adds nothing to the gap."""
        dual, doubt = self.dual, 100 * self.drift
        urge = dual.gradient - certificate.bias(dual)
        may_rise, may_fall = dual.beta < dual.high, dual.beta > dual.low
        near = np.flatnonzero((may_rise & (urge > -doubt)) | (may_fall & (urge < doubt)))
        if len(near) * len(support) <= MAX_EXTENDED_ENTRIES:
            X: Floats = self.X.astype(np.longdouble)
            values = self.kernel.gram(X[near], X[support]) @ dual.beta[support]
            dual.gradient[near] = self.y[near] - values

    @property
    def objective(self) -> float:
        return 0.5 * rows.dot(self.dual.beta, self.y + self.dual.gradient)

    def certify(self, outcome: Outcome) -> Fit:
        dual, y = self.dual, self.y
        alpha, bias = np.abs(dual.beta), certificate.bias(dual)
        values = y - dual.gradient + bias
        margins = y * values
        weights, intercept = self._exact_weights, bias
        if self.explicit and weights is None:
            weights = dual.points @ dual.beta
        if weights is None:
            norm_squared = rows.dot(alpha, margins)
        else:
            norm_squared = rows.dot(weights, weights)
            intercept -= rows.dot(weights, self.centre)
        primal = certificate.primal(norm_squared, margins, alpha, self.C)
        objective = rows.dot(dual.beta, y) - 0.5 * norm_squared
        gap = abs(primal - objective) / abs(primal) if 0 < abs(primal) < math.inf else math.inf
        return Fit(
            self.X, y, self.kernel, self.C, alpha, intercept, values, weights, norm_squared,
            primal, objective, gap, self.drift, self.iterations, outcome,
        )  # fmt: skip
