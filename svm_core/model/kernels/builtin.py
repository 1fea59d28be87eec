"""The four kernels of the textbooks, which the solver has as compiled loops."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.model.kernels.base import Kernel
from svm_core.solver.matrix import rows

MAX_FEATURES = 100  # a larger feature map costs more than the kernel that it replaces


@dataclass(frozen=True)
class Linear(Kernel):
    name, title, formula = "linear", "Linear", "⟨x, z⟩"
    tex, sklearn_arguments = r"\langle x, z \rangle", 'kernel="linear"'
    shift_invariant = convex = True

    @property
    def form(self) -> rows.Form:
        return rows.Form(rows.DOT)

    def gram(self, X: Floats, Z: Floats) -> Floats:
        return X @ Z.T

    def features(self, X: Floats) -> Floats:
        return np.array(X.T, order="C")


@dataclass(frozen=True)
class Polynomial(Kernel):
    name, title, formula = "poly", "Polynomial", "(a⟨x, z⟩ + c)ᵈ"
    tex = r"($scale \langle x, z \rangle + $coef0)^$degree"
    degree: int = 3
    scale: float = 1.0
    coef0: float = 1.0

    @property
    def convex(self) -> bool:
        return self.coef0 >= 0 or self.degree == 1

    @property
    def form(self) -> rows.Form:
        return rows.Form(rows.POWER, float(self.scale), float(self.coef0), self.degree)

    @property
    def sklearn_arguments(self) -> str:
        return f'kernel="poly", degree={self.degree}, gamma={self.scale!r}, coef0={self.coef0!r}'

    def gram(self, X: Floats, Z: Floats) -> Floats:
        return (self.scale * (X @ Z.T) + self.coef0) ** self.degree

    def features(self, X: Floats) -> Floats | None:
        if self.coef0 < 0 or math.comb(X.shape[1] + self.degree, self.degree) > MAX_FEATURES:
            return None
        # k is <u, v>^degree for u = (sqrt(coef0), sqrt(scale) x): expand by the multinomial rule.
        root_offset, root_scale = np.sqrt(np.array([self.coef0, self.scale], dtype=X.dtype))
        lifted = np.empty((X.shape[1] + 1, len(X)), dtype=X.dtype)
        lifted[0], lifted[1:] = root_offset, root_scale * X.T
        factors, counts = _monomials(len(lifted), self.degree)
        monomials: Floats = np.sqrt(counts.astype(X.dtype))[:, None] * lifted[factors[0]]
        for factor in factors[1:]:
            monomials *= lifted[factor]
        return monomials


@cache
def _monomials(variables: int, degree: int) -> tuple[Ints, Ints]:
    """Each monomial's factors, (degree, monomials), and how often it occurs in (Σ x)^degree."""
    terms = list(combinations_with_replacement(range(variables), degree))
    repeats = [math.prod(math.factorial(term.count(v)) for v in set(term)) for term in terms]
    return np.array(terms).T, math.factorial(degree) // np.array(repeats)


@dataclass(frozen=True)
class RBF(Kernel):
    name, title, formula = "rbf", "RBF", "exp(−‖x − z‖² / 2σ²)"
    tex = r"\exp(-\|x - z\|^2 / 2\sigma^2), \quad \sigma = $sigma"
    shift_invariant = convex = True
    sigma: float = 1.0

    @property
    def gamma(self) -> float:
        return 0.5 / self.sigma**2

    @property
    def form(self) -> rows.Form:
        return rows.Form(rows.GAUSSIAN, self.gamma)

    @property
    def sklearn_arguments(self) -> str:
        return f'kernel="rbf", gamma=1 / (2 * {self.sigma!r}**2)'

    def gram(self, X: Floats, Z: Floats) -> Floats:
        squared = np.zeros((len(X), len(Z)), dtype=X.dtype)
        for d in range(X.shape[1]):
            squared += np.subtract.outer(X[:, d], Z[:, d]) ** 2
        return np.exp(-self.gamma * squared)


@dataclass(frozen=True)
class Tanh(Kernel):
    name, title, formula = "tanh", "tanh", "tanh(a⟨x, z⟩ + c)"
    tex = r"\tanh($scale \langle x, z \rangle + $coef0)"
    scale: float = 1.0
    coef0: float = 1.0

    @property
    def convex(self) -> bool:
        return False

    @property
    def form(self) -> rows.Form:
        return rows.Form(rows.TANH, float(self.scale), float(self.coef0))

    @property
    def sklearn_arguments(self) -> str:
        return f'kernel="sigmoid", gamma={self.scale!r}, coef0={self.coef0!r}'

    def gram(self, X: Floats, Z: Floats) -> Floats:
        return np.tanh(self.scale * (X @ Z.T) + self.coef0)
