"""Random tasks for every model, and a duality gap that shares no code with the solver."""

import numpy as np

from svm_core.model.formulations import CSVC, SVR, NuSVC, OneClass
from svm_core.model.kernels import make_kernel
from svm_core.model.predictor import train_steps
from svm_core.model.steps import finish
from svm_core.model.training import fit_steps
from tests.oracle import random_problem

MODELS = [CSVC(3.0), NuSVC(0.6), SVR(3.0, 0.2), OneClass(0.3)]


def fitted(*task, **options):
    return finish(fit_steps(*task, **options))


def target_for(model, X, labels):
    if model.task.has_target:
        return np.sin(2 * X[:, 0]) + 0.3 * labels
    return labels if model.task.has_classes else np.ones(len(X))


def random_task(seed):
    """From across the sliders' ranges, with weights of which some are 0."""
    X, y, parameters = random_problem(seed)
    random, C = np.random.default_rng(seed), parameters.pop("C")
    weights = random.choice([0, 0.3, 1, 1, 4], len(y)) if seed % 5 < 3 else np.ones(len(y))
    weights[:2] = 1
    nu, epsilon = random.uniform(0.01, 1), random.choice([0, 0.01, 0.1, 1])
    feasible = nu * NuSVC.largest_feasible(y, weights)
    model = [CSVC(C), NuSVC(feasible), SVR(C, epsilon), OneClass(nu)][seed % 4]
    kernel = make_kernel(parameters.pop("kernel"), **parameters)
    return model, kernel, X + 2 * (not model.task.supervised), target_for(model, X, y), weights


def independent_gap(fit):
    """From the coefficients and b alone, in extended precision, after checking the constraints."""
    model, y, weights = fit.formulation, fit.y, fit.sample_weight
    X, beta = fit.X.astype(np.longdouble), fit.coefficients.astype(np.longdouble)
    size, sums = np.abs(beta).sum(), fit.kernel.gram(X, X) @ beta
    f, half_norm = sums + fit.intercept, beta @ sums / 2
    assert (np.abs(fit.coefficients) <= fit.C * weights).all()
    assert model.task.has_target or (beta * y >= 0).all()
    assert not model.task.supervised or abs(beta.sum()) <= 1e-12 * size
    if hasattr(model, "nu"):
        assert abs(size - model.nu * fit.C * weights.sum()) <= 1e-12 * size
    if not model.task.supervised:
        primal, dual = half_norm + weights @ np.maximum(0, -f) + fit.intercept * size, -half_norm
    elif model.task.has_target:
        primal = half_norm + fit.C * weights @ np.maximum(0, np.abs(y - f) - model.epsilon)
        dual = beta @ y - model.epsilon * size - half_norm
    else:
        margins = y * f
        multiples = [1, *((1 + 1e-15) / margins[(margins < 1) & (margins > 0.999)])]
        hinges = np.maximum(0, 1 - np.outer(multiples, margins)) @ weights
        primal, dual = min(np.square(multiples) * half_norm + fit.C * hinges), size - half_norm
    return float((primal - dual) / abs(primal)) if primal else 0.0


def solve(X, y, kernel, C, start=None, **options):
    return fitted(CSVC(C), kernel, X, y, start=start, **options)


def train(*task, **options):
    return finish(train_steps(*task, **options))
