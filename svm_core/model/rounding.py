"""Telling a tiny f from a rounded one.

Far from its points a narrow RBF with b = 0 has an f of 1e-300 or less, whose sign is certain. Where
terms cancel, an f of 1e-17 has none. So f counts as 0 only if it is small beside its own terms.
"""

from typing import TYPE_CHECKING

import numpy as np

from svm_core.arrays import Floats
from svm_core.model.kernels import RBF
from svm_core.solver.jit import jit

if TYPE_CHECKING:
    from svm_core.model.fit import Fit

FAINT = 1e-7  # the solver's tolerance blurs smaller values of f, so they get a second look
ROUNDING = 16 * float(np.finfo(float).eps)  # of a sum, as a share of its terms' sizes
NOISE = 1e-12
SMALLEST = float(np.finfo(float).tiny)  # stands in for an f that would underflow
MAX_TERMS = 500_000  # held at once
PROBES = 32  # support vectors at which w is looked for, where it is not explicit


def faint_decision(fit: "Fit", Z: Floats) -> Floats:
    """f at rows where it is faint: with its true sign however small, or 0 if that is rounding."""
    chunks = np.array_split(Z, 1 + len(Z) * len(fit.support) // MAX_TERMS)
    return np.concatenate([_sum_of_terms(fit, chunk, fit.intercept) for chunk in chunks])


def without_noise(values: Floats) -> Floats:
    """For an f of the usual size, whose terms are not at hand."""
    return np.where(np.abs(values) < NOISE, 0.0, values)


def is_flat(fit: "Fit") -> bool:
    """Whether w is 0. With Σ coefficients = 0, it is if f is the same at every support vector."""
    if len(fit.support) == 0:
        return True
    if not fit.kernel.convex or fit.formulation.task == "novelty":
        return False
    if _range(fit.values.take(fit.support)) > FAINT * _range(fit.y.take(fit.support)):
        return False
    # Free alphas, and so w, are known only to the solver's tolerance.
    if (fit.alpha < fit.caps)[fit.support].any():
        return True
    centres, coefficients = fit.X[fit.support], fit.coefficients[fit.support]
    if fit.weights is None:
        return not _sum_of_terms(fit, centres[:PROBES], intercept=0.0).any()
    sizes = np.abs(fit.kernel.feature_map(centres)) @ np.abs(coefficients)
    return bool((np.abs(fit.weights) <= ROUNDING * sizes).all())


@jit(allocates=False)
def _range(values: Floats) -> float:
    least = most = values[0]
    for value in values:
        least, most = min(least, value), max(most, value)
    return float(most - least)


def _sum_of_terms(fit: "Fit", Z: Floats, intercept: float) -> Floats:
    centres, coefficients = fit.X[fit.support], fit.coefficients[fit.support]
    unit: Floats | float = 1.0
    if fit.weights is not None:
        terms = fit.kernel.feature_map(Z).T * fit.weights
    elif isinstance(fit.kernel, RBF) and intercept == 0 and len(centres):
        # In units of the nearest centre's kernel value, so that nothing that matters underflows.
        exponents = np.zeros((len(Z), len(centres)))
        for column in range(Z.shape[1]):
            exponents -= np.subtract.outer(Z[:, column], centres[:, column]) ** 2
        exponents *= fit.kernel.gamma
        largest = exponents.max(axis=1)
        terms, unit = np.exp(exponents - largest[:, None]) * coefficients, np.exp(largest)
    else:
        terms = fit.kernel.gram(Z, centres) * coefficients
    total = terms.sum(axis=1) + intercept
    certain = np.abs(total) > ROUNDING * (np.abs(terms).sum(axis=1) + abs(intercept))
    return np.where(certain, np.copysign(np.maximum(np.abs(total) * unit, SMALLEST), total), 0.0)
