"""Kernel values by matrix products, which on many features is ten times faster than by rows."""

import math
from collections.abc import Iterator

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver import rows

MANY_FEATURES = 12
MAX_LOOSENESS = 1e4
HEIGHT, WIDTH = 256, 1024  # of a tile, whose 2 MB stay near the CPU
KEPT_ENTRIES = 1_500_000  # operands up to this size are prepared once


class Tiles:
    """Of the kernel's matrix between some rows of X and other points.

    A Gaussian's ‖x − z‖² is the product of (−2x, ‖x‖², 1) and (z, 1, ‖z‖²). That cancels digits,
    so the points are centred, and ``looseness`` says how many times the usual rounding is left.
    """

    def __init__(self, form: rows.Form, X: Floats) -> None:
        self.form, self.X = form, X
        self._gaussian = form.shape == rows.GAUSSIAN
        self._centre = X.mean(axis=0) if self._gaussian else np.zeros(X.shape[1])
        self.looseness = 1.0
        if self._gaussian:
            radii = [self.right(X[part])[:, -1].max() for part in spans(len(X), WIDTH)]
            self.looseness += 2 * form.scale * float(np.max(radii))
        self._kept: dict[type, Floats] = {}

    @classmethod
    def if_suited(cls, form: rows.Form, X: Floats) -> "Tiles | None":
        if X.shape[1] < MANY_FEATURES:
            return None
        tiles = cls(form, X)
        return tiles if tiles.looseness < MAX_LOOSENESS else None

    def right(self, Z: Floats, kind: type = np.float64) -> Floats:
        if not self._gaussian:
            return np.asarray(Z, dtype=kind)
        operand = np.empty((len(Z), Z.shape[1] + 2))
        centred = np.subtract(Z, self._centre, out=operand[:, :-2])
        operand[:, -2], operand[:, -1] = 1.0, np.einsum("nd,nd->n", centred, centred)
        return operand.astype(kind, copy=False)

    def own(self, which: Ints | slice, kind: type = np.float64) -> Floats:
        """``right`` for rows of X."""
        if self.X.size > KEPT_ENTRIES:
            return self.right(self.X[which], kind)
        if kind not in self._kept:
            self._kept[kind] = self.right(self.X, kind)
        return self._kept[kind][which]

    def left(self, right: Floats) -> Floats:
        """The same points as the other operand."""
        if not self._gaussian:
            return right
        operand = -2 * right
        operand[:, -2], operand[:, -1] = right[:, -1], 1.0
        return operand

    def tile(self, left: Floats, right: Floats) -> Floats:
        values = left @ right.T
        rows.apply_profile(self.form, values.reshape(-1))
        return values

    def expansion(self, Z: Floats, weights: Floats) -> Floats:
        """Σ weights k(X, z) at each row z of Z."""
        sums = np.zeros(len(Z))
        for across in spans(len(Z), WIDTH):
            right = self.right(Z[across])
            for down in spans(len(self.X), HEIGHT):
                sums[across] += weights[down] @ self.tile(self.left(self.own(down)), right)
        return sums

    def product(self, weights: Floats) -> Floats:
        """K @ weights, in float64. Among the weighted points, one triangle serves for both."""
        order, used = np.argsort(weights == 0, kind="stable"), int(np.count_nonzero(weights))
        sums, weights = np.zeros(len(order)), weights[order]
        side = math.isqrt(HEIGHT * WIDTH)
        for across in spans(len(order), side):
            right = self.own(order[across])
            for down in spans(min(used, across.stop), side):
                values = self.tile(self.left(self.own(order[down])), right)
                sums[across] += weights[down] @ values
                if down.start < across.start < used:
                    sums[down] += values @ weights[across]
        product = np.empty(len(order))
        product[order] = sums
        return product


def spans(count: int, size: int) -> Iterator[slice]:
    return (slice(first, min(count, first + size)) for first in range(0, count, size))
