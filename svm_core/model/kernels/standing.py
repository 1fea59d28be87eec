"""Is it a kernel? What the Gram matrix of some points says, where no rule does."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Self

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.model.kernels.base import Kernel

MAX_TESTED = 1500  # points; a Cholesky factor of more takes over a tenth of a second
MAX_WORK = 70_000_000  # pairs times the cost of each, which takes about as long
MAX_NAMED = 4  # of a point's coordinates
EPSILON = float(np.finfo(float).eps)


class Standing(Enum):
    PROVEN = auto()  # a kernel on any points
    PASSED = auto()  # positive semi-definite on these, which is no proof
    UNTESTED = auto()
    ASYMMETRIC = auto()
    INDEFINITE = auto()


class NotFinite(InputError):
    """A formula has no finite value at a point, or at a pair."""

    def __init__(self, what: str, places: Floats, rows: Sequence[int] = ()) -> None:
        super().__init__(what, places, rows)
        self.what, self.places, self.rows = what, places, rows

    def among(self, rows: Ints) -> "NotFinite":
        """For a caller in whose table the points are these rows."""
        return NotFinite(self.what, self.places, [int(rows[row]) for row in self.rows])

    def __str__(self) -> str:
        numbers = [str(row + 1) for row in dict.fromkeys(self.rows)]
        points = f" at point{'s' * (len(numbers) > 1)} {' and '.join(numbers)},"
        places = [f"{s} = {_written(place)}" for s, place in zip("xz", self.places, strict=False)]
        return f"{self.what} is not finite{points * bool(numbers)} where {' and '.join(places)}."


def _written(place: Floats) -> str:
    shown = ", ".join(f"{value + 0.0:.4g}".replace("-", "−") for value in place[:MAX_NAMED])
    return f"({shown}{', …' * (len(place) > MAX_NAMED)})"


def require_finite(values: Floats, X: Floats, rows: Ints | None = None) -> None:
    """``values`` is the Gram matrix of these rows of X, or its diagonal."""
    if not np.isfinite(values).all():
        bad = np.argwhere(~np.isfinite(values))
        pair = bad[np.argmin(bad[:, 0] != bad[:, -1]), [0, -1]]  # one point alone, if one will do
        pair = pair if rows is None else rows[pair]
        raise NotFinite("k(x, z)", X[pair], pair.tolist())


def noise(gram: Floats) -> float:
    """Rounding alone can move an eigenvalue, or an entry, this far."""
    return max(len(gram), 16) * EPSILON * float(np.abs(gram).sum(axis=1).max())


def standing_of(gram: Floats) -> Standing:
    gram = gram / (np.abs(gram).max() or 1.0)
    room = noise(gram) or 1.0
    if np.abs(gram - gram.T).max() > room:
        return Standing.ASYMMETRIC
    gram.flat[:: len(gram) + 1] += room
    try:
        np.linalg.cholesky(gram)
    except np.linalg.LinAlgError:
        return Standing.INDEFINITE
    return Standing.PASSED


def tested_rows(kernel: Kernel, X: Floats) -> Ints:
    """As many as one slice of work allows, evenly spread."""
    affordable = math.isqrt(MAX_WORK // kernel.cost_on(X.shape[1]))
    return np.linspace(0, len(X) - 1, min(len(X), MAX_TESTED, affordable)).round().astype(np.int64)


@dataclass(frozen=True)
class Unproven(Kernel):
    """Someone's own function. It is convex only where ``on`` has found it so."""

    standing: Standing = field(default=Standing.UNTESTED, kw_only=True)

    @property
    def convex(self) -> bool:
        return self.standing in (Standing.PROVEN, Standing.PASSED)

    def as_given(self, X: Floats, Z: Floats) -> Floats:
        """The function's own values, where ``gram`` has only their symmetric part."""
        return self.gram(X, Z)

    def on(self, X: Floats) -> Self:
        if len(X) == 0:
            return self
        rows = tested_rows(self, X)
        gram = self.as_given(X[rows], X[rows])
        require_finite(gram, X, rows)
        found = standing_of(gram)
        in_part = found is Standing.PASSED and len(rows) < len(X)
        return replace(self, standing=Standing.UNTESTED if in_part else found)
