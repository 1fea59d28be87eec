"""Kernels that only Python can give: a function, or a matrix of its values."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.model.kernels import Standing, Unproven

PRECOMPUTED = "precomputed"


@dataclass(frozen=True)
class _Given(Unproven):
    title, formula, tex = "Your own", "k(x, z)", "k(x, z)"

    @classmethod
    def parameters(cls) -> list[str]:
        return []

    def gram(self, X: Floats, Z: Floats) -> Floats:
        values = self.as_given(X, Z)
        if self.standing is Standing.ASYMMETRIC:
            values = (values + self.as_given(Z, X).T) / 2
        return values.astype(X.dtype, copy=False)


@dataclass(frozen=True)
class Called(_Given):
    name = "callable"
    function: Callable[[Floats, Floats], Any] = field(hash=False)

    def as_given(self, X: Floats, Z: Floats) -> Floats:
        shape = len(X), len(Z)
        if 0 in shape:
            return np.zeros(shape)
        # Copies both ways, since the function may write to its arguments or keep its result.
        given = self.function(np.array(X, dtype=float), np.array(Z, dtype=float))
        values = np.array(given, dtype=float, order="C")
        if values.shape != shape:
            raise InputError(
                f"kernel(X, Z) must give a value for each pair of rows, so the shape {shape}, "
                f"not {values.shape}"
            )
        return values


@dataclass(frozen=True)
class Precomputed(_Given):
    """Its points are the numbers of the table's rows."""

    name = PRECOMPUTED
    table: Floats = field(compare=False, repr=False)
    identity: object = field(default_factory=object)  # so that no two tables pass for each other

    def __post_init__(self) -> None:
        if self.table.shape[0] != self.table.shape[1]:
            raise InputError(
                f"A precomputed kernel must be a square matrix, but X has shape {self.table.shape}"
            )

    @property
    def points(self) -> Floats:
        return np.arange(len(self.table), dtype=float)[:, None]

    def as_given(self, X: Floats, Z: Floats) -> Floats:
        return self.table[np.ix_(X[:, 0].astype(np.int64), Z[:, 0].astype(np.int64))]
