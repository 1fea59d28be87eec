"""One problem being solved: its variables, kept feasible, and the certificate of each Fit."""

import math

import numpy as np

from svm_core.numerics import Floats, Ints, rows
from svm_core.numerics.fit import Fit, Outcome
from svm_core.numerics.kernels import Kernel, Linear
from svm_core.numerics.solver.ascent import EPSILON
from svm_core.numerics.solver.dual import Dual, free_points

MAX_EXTENDED_ENTRIES = 2_000_000  # extended precision is some fifty times slower


class Problem:
    def __init__(self, X: Floats, y: Floats, kernel: Kernel, C: float) -> None:
        self.X, self.y, self.kernel, self.C = X, y, kernel, C
        features = kernel.features(X)
        self.explicit = features is not None
        points = rows.by_coordinate(X) if features is None else features
        # Centring is exact, since b absorbs it, and rescues data far from the origin.
        self.centre = points.mean(axis=1) if isinstance(kernel, Linear) else np.zeros(len(points))
        points -= self.centre[:, None]
        form = rows.Form(rows.DOT) if self.explicit else kernel.form
        diagonal = rows.diagonal(form, points)
        self.largest_entry = float(np.abs(diagonal).max()) if kernel.convex else math.nan
        if not kernel.convex:  # off the diagonal its values may be the larger
            positive = form._replace(offset=abs(form.offset))
            self.largest_entry = float(rows.diagonal(positive, points).max())
        # A hard margin gets a box too, at the size where float64 has nothing more to say.
        self.cap = C if math.inf > C else 1e13 / (float(np.median(np.abs(diagonal))) or 1.0)
        low, high, beta = np.zeros((3, len(y)))
        self.dual = Dual(form, points, diagonal, low, high, beta, y.copy())
        self.set_box(self.cap)
        self.drift = 0.0
        self.iterations = 0
        self._exact_weights: Floats | None = None

    def set_box(self, cap: float) -> None:
        np.minimum(0.0, cap * self.y, out=self.dual.low)
        np.maximum(0.0, cap * self.y, out=self.dual.high)

    def note_movement(self, moved: float) -> None:
        self.drift += EPSILON * self.largest_entry * moved
        self._exact_weights = None

    def move(self, indices: Ints, beta: Floats) -> None:
        """Set some variables, and patch the gradient."""
        dual = self.dual
        fall = dual.beta[indices] - beta
        dual.beta[indices] = beta
        centres = rows.take_columns(dual.points, indices)
        rows.add_expansion(dual.form, dual.points, centres, fall, dual.gradient)
        self.note_movement(float(np.abs(fall).sum()))

    def rescale(self, old_cap: float, cap: float) -> None:
        """Scale every variable with the box."""
        beta, gradient = self.dual.beta, self.dual.gradient
        beta /= old_cap  # first, so that a bound variable lands on its new bound exactly
        beta *= cap
        gradient[:] = self.y + (gradient - self.y) * (cap / old_cap)
        self.drift *= cap / old_cap
        self.set_box(cap)

    def restore_balance(self) -> None:
        """Make Σ beta = 0, changing free variables first, then those that most want to move."""
        dual = self.dual
        excess = float(dual.beta.sum())
        if abs(excess) <= EPSILON * np.abs(dual.beta).sum():
            return
        wall = dual.low if excess > 0 else dual.high
        room = np.abs(dual.beta - wall)
        order = free_points(dual)
        if room[order].sum() < abs(excess):
            urge = np.where(room > 0, math.copysign(1, excess) * dual.gradient, np.inf)
            urge[order] = -np.inf
            order = np.argsort(urge, kind="stable")
        reach = np.cumsum(room[order])
        used = order[: np.searchsorted(reach, abs(excess)) + 1]
        beta = wall[used]
        beta[-1] += math.copysign(max(0.0, reach[len(used) - 1] - abs(excess)), excess)
        self.move(used, np.clip(beta, dual.low[used], dual.high[used]))

    def sweep_dust(self) -> None:
        """Put variables that only rounding keeps off a bound onto it."""
        dual = self.dual
        free = free_points(dual)
        alpha = np.abs(dual.beta[free])
        dust = 1e-11 * min(np.abs(dual.beta).max(), 10 / (self.largest_entry or 1.0))
        near = np.minimum(alpha, self.cap - alpha) <= dust
        if near.any():
            walls = np.where(alpha[near] <= dust, 0.0, self.cap)
            self.move(free[near], walls * self.y[free[near]])

    def refresh(self, accuracy: float) -> None:
        """Recompute the gradient, in extended precision if float64 cannot reach ``accuracy``."""
        dual = self.dual
        support = np.flatnonzero(dual.beta)
        beta = dual.beta[support]
        noise = EPSILON * self.largest_entry * float(np.abs(beta).sum())
        entries = len(self.y) * (len(dual.points) if self.explicit else len(support))
        if noise > accuracy and entries <= MAX_EXTENDED_ENTRIES:
            X: Floats = self.X.astype(np.longdouble)
            features = self.kernel.features(X)
            if features is None:
                dual.gradient[:] = self.y - self.kernel.gram(X, X[support]) @ beta
            else:
                features -= self.centre[:, None]
                weights = features[:, support] @ beta
                dual.gradient[:] = self.y - weights @ features
                self._exact_weights = weights.astype(float)
            self.drift = noise * float(np.finfo(np.longdouble).eps) / EPSILON
        elif self.drift > 2 * noise:
            dual.beta[:], dual.gradient[:], self.drift = 0.0, self.y, 0.0
            self.move(support, beta)

    @property
    def objective(self) -> float:
        return 0.5 * rows.dot(self.dual.beta, self.y + self.dual.gradient)

    def certify(self, outcome: Outcome) -> Fit:
        dual, y = self.dual, self.y
        alpha, bias = np.abs(dual.beta), _bias(dual)
        values = y - dual.gradient + bias
        margins = y * values
        weights, intercept = self._exact_weights, bias
        if self.explicit and weights is None:
            weights = dual.points @ dual.beta
        if weights is None:
            norm_squared = rows.dot(alpha, margins)
        else:
            norm_squared, intercept = float(weights @ weights), bias - float(weights @ self.centre)
        primal = _primal(norm_squared, margins, alpha, self.C)
        objective = float(alpha.sum()) - 0.5 * norm_squared
        gap = abs(primal - objective) / abs(primal) if 0 < abs(primal) < math.inf else math.inf
        return Fit(
            self.X, y, self.kernel, self.C, alpha, intercept, values, weights, norm_squared,
            primal, objective, gap, self.drift, self.iterations, outcome,
        )  # fmt: skip


def _bias(dual: Dual) -> float:
    """b from the free points; with none, the middle of the interval that the others allow."""
    free = free_points(dual)
    if len(free):
        return float(dual.gradient[free].sum() / len(free))
    at_low = dual.beta == dual.low
    ends = [dual.gradient[at_low].max(initial=-np.inf), dual.gradient[~at_low].min(initial=np.inf)]
    return float(np.mean([end for end in ends if math.isfinite(end)] or 0.0))


def _primal(norm_squared: float, margins: Floats, alpha: Floats, C: float) -> float:
    """The primal objective at (w, b), or at a multiple of it if that is lower.

    Every multiple is a valid bound. At a large C, one just above 1 clears the slack that
    rounding leaves on the points of the margin.
    """

    def at(multiple: float) -> float:
        slack = float(np.maximum(0.0, 1.0 - multiple * margins).sum())
        return 0.5 * multiple**2 * norm_squared + (C * slack if slack else 0.0)

    closest = float(np.where(alpha < C, margins, 1.0).min())
    if 1e-6 < closest < 1 and norm_squared > 0:
        return min(at(1.0), at((1 + 2 * EPSILON) / closest))
    return at(1.0)
