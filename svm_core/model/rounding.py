"""Telling a tiny f from a rounded one.

Far from its points a narrow RBF with b = 0 has an f of 1e-300 or less, whose sign is certain. Where
terms cancel, an f of 1e-17 has none. So f counts as 0 only if it is small beside its own terms.
"""

import numpy as np

from svm_core.arrays import Floats
from svm_core.model.kernels import RBF, Kernel

FAINT = 1e-7  # the solver's tolerance blurs smaller values of f, so they get a second look
ROUNDING = 16 * float(np.finfo(float).eps)  # of a sum, as a share of its terms' sizes
NOISE = 1e-12
SMALLEST = float(np.finfo(float).tiny)  # stands in for an f that would underflow
MAX_TERMS = 500_000  # held at once


def without_noise(values: Floats) -> Floats:
    """For an f of the usual size, whose terms are not at hand."""
    return np.where(np.abs(values) < NOISE, 0.0, values)


def certain_sums(terms: Floats, intercept: float, unit: Floats | float = 1.0) -> Floats:
    """unit × each row's sum: with its true sign however small, or 0 if that is rounding."""
    total = terms.sum(axis=1) + intercept
    certain = np.abs(total) > ROUNDING * (np.abs(terms).sum(axis=1) + abs(intercept))
    return np.where(certain, np.copysign(np.maximum(np.abs(total) * unit, SMALLEST), total), 0.0)


def certain_expansion(
    kernel: Kernel, Z: Floats, centres: Floats, coefficients: Floats, intercept: float
) -> Floats:
    """``certain_sums`` of Σ coefficients k(centres, z) + intercept."""

    def sums(some: Floats) -> Floats:
        if not (isinstance(kernel, RBF) and intercept == 0):
            return certain_sums(kernel.gram(some, centres) * coefficients, intercept)
        # In units of the nearest centre's kernel value, so that nothing that matters underflows.
        exponents = np.zeros((len(some), len(centres)))
        for column in range(some.shape[1]):
            exponents -= np.subtract.outer(some[:, column], centres[:, column]) ** 2
        exponents *= kernel.gamma
        largest = exponents.max(axis=1)
        terms = np.exp(exponents - largest[:, None]) * coefficients
        return certain_sums(terms, 0.0, np.exp(largest))

    chunks = np.array_split(Z, 1 + len(Z) * len(centres) // MAX_TERMS)
    return np.concatenate([sums(chunk) for chunk in chunks])
