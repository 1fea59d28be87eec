"""The Gram matrix's eigenvalues, and f(x) taken apart."""

import math
from dataclasses import dataclass

import numpy as np

from svm_core.analysis.homework.algebra import feature_space
from svm_core.arrays import Floats
from svm_core.model.fit import Fit
from svm_core.model.kernels import RBF, Kernel, Polynomial


@dataclass(frozen=True, eq=False)
class Spectrum:
    values: Floats  # the eigenvalues, largest in size first

    @property
    def noise(self) -> float:
        """Rounding alone can make an eigenvalue this large, of either sign."""
        return float(max(len(self.values), 16) * np.finfo(float).eps * abs(self.values[0]))

    @property
    def rank(self) -> int:
        return int((np.abs(self.values) > self.noise).sum())

    @property
    def negative(self) -> int:
        return int((self.values < -self.noise).sum())

    @property
    def smallest(self) -> float:
        lowest = float(self.values.min())
        return lowest if abs(lowest) > self.noise else 0.0


def gram_matrix(kernel: Kernel, X: Floats) -> Floats | None:
    """None if the kernel's values are too large to work with."""
    gram = kernel.matrix(X, X)
    return gram if np.abs(gram).max() < 1e300 / len(X) else None


def spectrum(gram: Floats) -> Spectrum:
    values = np.linalg.eigvalsh(gram).astype(float)
    return Spectrum(values[np.argsort(-np.abs(values))])


def feature_count(kernel: Kernel, columns: int = 2) -> float:
    """How many features it has, which no Gram matrix's rank exceeds. NaN: unknown."""
    if isinstance(kernel, Polynomial):
        return math.comb(columns + kernel.degree - (kernel.coef0 == 0), kernel.degree)
    if space := feature_space(kernel, columns):
        return len(space.items(columns))
    return math.inf if isinstance(kernel, RBF) else math.nan


def parts(fit: Fit, place: Floats) -> tuple[Floats, Floats]:
    """For each support vector, k(x, place) and its part alpha y k of f(place)."""
    similarity = fit.kernel.matrix(place[None], fit.X[fit.support])[0]
    return similarity, (fit.alpha * fit.y)[fit.support] * similarity
