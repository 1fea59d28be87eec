"""Problems of the size that is set by hand, and all of their optima by linear programming."""

import math

import numpy as np
from scipy.optimize import linprog

from svm_core.analysis.homework.exact import exact_steps
from svm_core.model.formulations import CSVC
from svm_core.model.kernels import Linear, Mapped, Polynomial
from svm_core.model.training import fit_steps

EIGHT = [(3, 1, 1), (3, -1, 1), (6, 1, 1), (6, -1, 1)]
EIGHT += [(1, 0, -1), (0, 1, -1), (0, -1, -1), (-1, 0, -1)]
NINE = [*EIGHT, (4.5, 0, -1)]
CALTECH = [(1, 0, -1), (0, 1, -1), (0, -1, -1), (-1, 0, 1), (0, 2, 1), (0, -2, 1), (-2, 0, 1)]
SQUARE = [(1, 1, 1), (1, -1, 1), (-1, 1, -1), (-1, -1, -1)]


def fitted(points, C=math.inf, kernel=None, weights=None):
    rows = np.array(points, dtype=float)
    X, y = rows[:, :-1].copy(), rows[:, -1].copy()
    *_, fit = fit_steps(CSVC(C), kernel or Linear(), X, y, sample_weight=weights)
    return fit


def exact_solution(fit):
    *_, last = exact_steps(fit)
    return last


def grid_fit(seed):
    """On a coarse grid, so that ties, twins and flat optima are common."""
    random = np.random.default_rng(seed)
    count = int(random.integers(2, 11))
    X = random.integers(-2, 3, size=(count, 2))
    y = np.where(X[:, 0] + random.choice([0.1, 2]) * random.normal(size=count) > 0, 1, -1)
    y[:2] = 1, -1
    kernel = [Linear(), Linear(), Mapped("x, x1^2"), Polynomial(2)][seed % 4]
    weights = np.r_[1, 1, random.integers(3, size=count - 2)] if seed % 5 == 0 else None
    return fitted(np.column_stack([X, y]), random.choice([0.1, 0.5, 1, 10, 100]), kernel, weights)


def extreme_alpha(fit, direction):
    """The optimal alpha that is furthest in a direction: it keeps w, the balance and Σ alpha."""
    A = np.vstack([fit.kernel.features(fit.X) * fit.y, fit.y, np.ones(len(fit.y))])
    bounds = [(0, cap) for cap in fit.caps]
    return linprog(-direction, A_eq=A, b_eq=A @ fit.alpha, bounds=bounds).x
