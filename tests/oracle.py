"""Checks of a fit that share no code with the solver, and the random problems to run them on."""

import numpy as np


def gram(model, X, Z):
    X, Z = np.asarray(X, dtype=np.longdouble), np.asarray(Z, dtype=np.longdouble)
    if model.kernel == "rbf":
        return np.exp(-((X[:, None] - Z[None]) ** 2).sum(axis=2) / (2 * model.sigma**2))
    inner = X @ Z.T
    if model.kernel == "linear":
        return inner
    inner = model.scale * inner + model.coef0
    return inner**model.degree if model.kernel == "poly" else np.tanh(inner)


def independent_gap(model, X, y):
    """(primal − dual)/primal from alpha_ and intercept_ alone, in extended precision.

    The primal is taken at the best of some multiples of (w, b), each of which is a valid bound.
    """
    alpha = model.alpha_.astype(np.longdouble)
    assert alpha.min() >= 0 and alpha.max() <= model.C
    assert abs(alpha @ y) <= 1e-12 * alpha.sum()
    scores = gram(model, X, X) @ (alpha * y)
    norm_squared = (alpha * y) @ scores
    margins = y * (scores + model.intercept_)
    primal = np.inf
    for multiple in [1, *((1 + 1e-15) / margins[(margins < 1) & (margins > 0.999)])]:
        slack = np.maximum(0, 1 - multiple * margins).sum()
        primal = min(primal, multiple**2 * norm_squared / 2 + (model.C * slack if slack else 0))
    return float((primal - (alpha.sum() - norm_squared / 2)) / primal)


def random_problem(seed):
    """Standardised points, labels and KernelSVM parameters from across the sliders' ranges."""
    random = np.random.default_rng(seed)
    count, columns = int(random.integers(4, 301)), int(random.choice([1, 2, 2, 2, 3, 5]))
    X = random.normal(size=(count, columns))
    curved = np.sin(2 * X[:, 0]) + X[:, -1] ** 2 - 1
    signal = [X @ random.normal(size=columns), curved][random.integers(2)]
    y = np.where(signal + random.choice([0, 0.3, 1, 10]) * random.normal(size=count) > 0, 1.0, -1.0)
    if random.random() < 0.3:  # repeated points, of either label
        repeats = count // 4
        X[-repeats:] = X[random.integers(count - repeats, size=repeats)]
    y[:2] = 1, -1
    parameters = {
        "kernel": ["linear", "poly", "rbf"][seed % 3],
        "C": 10 ** random.uniform(-4, 6),
        "sigma": 10 ** random.uniform(np.log10(0.03), 2),
        "degree": int(random.integers(2, 4)),
        "scale": 1 / columns,
    }
    return (X - X.mean(axis=0)) / X.std(axis=0), y, parameters
