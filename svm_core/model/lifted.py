"""The linear kernel on the inputs and a few of their products: a feature map written out."""

from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Floats
from svm_core.model.kernels import Kernel


@dataclass(frozen=True)
class Term:
    """A feature that is a sum of products of the first two inputs."""

    label: str
    products: tuple[tuple[int, int], ...]

    def within(self, columns: int) -> list[tuple[int, int]]:
        """Data on a line has no second input, which then counts as 0."""
        return [pair for pair in self.products if max(pair) < columns]

    def values(self, X: Floats) -> Floats:
        total = np.zeros(len(X), dtype=X.dtype)
        for first, second in self.within(X.shape[1]):
            total += X[:, first] * X[:, second]
        return total


TERMS = {
    "x1^2": Term("x₁²", ((0, 0),)),
    "x2^2": Term("x₂²", ((1, 1),)),
    "x1*x2": Term("x₁x₂", ((0, 1),)),
    "x1^2+x2^2": Term("x₁² + x₂²", ((0, 0), (1, 1))),
}

SOURCE = """\
def lift(X):
    x1, x2 = X[:, 0], X[:, 1] if X.shape[1] > 1 else 0 * X[:, 0]
    return np.column_stack([X, {terms}])


def kernel(X, Z):
    return lift(X) @ lift(Z).T
"""


@dataclass(frozen=True)
class Lifted(Kernel):
    """It is chosen as the linear kernel with ``Settings.lift``, and so is not in KERNELS."""

    name, title, formula = "lifted", "Lifted linear", "⟨φ(x), φ(z)⟩"
    tex = r"\langle \phi(x), \phi(z) \rangle"
    convex = True
    terms: tuple[str, ...]  # keys of TERMS, which with ** for ^ are Python

    @classmethod
    def parameters(cls) -> list[str]:
        return []

    @property
    def labels(self) -> list[str]:
        return [TERMS[name].label for name in self.terms]

    @property
    def source(self) -> str:
        return SOURCE.format(terms=", ".join(self.terms).replace("^", "**"))

    def gram(self, X: Floats, Z: Floats) -> Floats:
        return self.features(X).T @ self.features(Z)

    def features(self, X: Floats) -> Floats:
        """The inputs, then the terms."""
        return np.array([*X.T, *(TERMS[name].values(X) for name in self.terms)])
