"""The gap is an upper bound, also where weights or the origin are extreme."""

from decimal import Decimal, localcontext

import numpy as np
import pytest

from svm_core.model.formulations import CSVC, SVR, NuSVC, OneClass
from svm_core.model.kernels import RBF, Linear
from tests.model.family import fitted

exact = np.vectorize(lambda value: Decimal(float(value)), otypes=[object])


def extreme_fit(seed):
    random = np.random.default_rng(seed)
    count = int(random.integers(4, 25))
    X = random.normal(size=(count, random.integers(1, 4)))
    y = np.where(X[:, 0] + random.choice([0, 0.5, 5]) * random.normal(size=count) > 0, 1.0, -1.0)
    y[:2] = 1, -1
    weights = random.choice([[1.0], [1e-6, 1e6], [1, 1, 1, 1e6], [1e-6, 1]][seed // 4 % 4], count)
    C, nu = 10 ** random.uniform(-3, 6), random.uniform(0.05, 0.95)
    models = (
        CSVC(C),
        SVR(C, random.choice([0, 0.1])),
        NuSVC(nu * NuSVC.largest_feasible(y, weights)),
    )
    model = (*models, OneClass(nu))[seed % 4]
    if model.task.has_target:
        y = X.sum(axis=1) + 0.3 * y + random.choice([0, 0, 1e7])
    kernel = Linear() if random.random() < 0.6 else RBF(10 ** random.uniform(-0.5, 1))
    y = y if model.task.supervised else np.ones(count)
    return fitted(model, kernel, X + random.choice([0, 3, 1e4, 1e7]), y, sample_weight=weights)


def true_gap(fit):
    """In 80 digits: the primal at the f that predicts, and the dual at the coefficients.

    Their sum is right only to rounding, so the dual is taken about the data's centre.
    """
    with localcontext(prec=80):
        X, y, beta, b = map(exact, (fit.X, fit.y, fit.coefficients, [fit.intercept]))
        caps, task = exact(fit.caps), fit.formulation.task
        if fit.weights is None:
            squares = ((X[:, None] - X) ** 2).sum(axis=2) * Decimal(fit.kernel.gamma)
            sums = np.vectorize(lambda value: (-value).exp(), otypes=[object])(squares) @ beta
            f, own, half_norm = sums + b, beta @ sums / 2, beta @ sums / 2
        else:
            centre = abs(beta) @ X / (abs(beta).sum() or 1) if task.supervised else 0
            w, ideal = exact(fit.weights), beta @ (X - centre)
            f, own, half_norm = X @ w + b, w @ w / 2, ideal @ ideal / 2
        size = abs(beta).sum()
        if task.has_target:
            tube = Decimal(float(fit.epsilon))
            primal = own + caps @ np.maximum(0, abs(y - f) - tube)
            dual = beta @ (y - abs(beta) @ y / (size or 1)) - tube * size - half_norm
        elif task.has_classes:
            multiples = [1, *(1 / m for m in y * f if Decimal("0.999") < m < 1)]
            primal = min(m * m * own + caps @ np.maximum(0, 1 - m * y * f) for m in multiples)
            dual = size - half_norm
        else:
            primal, dual = own + caps @ np.maximum(0, -f) + b[0] * size, -half_norm
        return float((primal - dual) / abs(primal)) if primal else 0.0


@pytest.mark.parametrize("first", range(0, 800, 200))
def test_a_certified_gap_bounds_the_true_one(first):
    fits = {seed: extreme_fit(seed) for seed in range(first, first + 200)}
    certified = {seed: fit for seed, fit in fits.items() if fit.converged}
    assert len(certified) > 130
    # The objectives themselves are rounded, which the last term allows for.
    false = {n: fit.gap for n, fit in certified.items() if true_gap(fit) > fit.gap + 1e-13}
    assert not false and max(fit.gap for fit in certified.values()) <= 1e-8
