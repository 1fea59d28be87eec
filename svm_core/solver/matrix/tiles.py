"""Rectangles of kernel values, each kind of kernel and data by its own fastest way."""

import math
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from itertools import combinations_with_replacement
from typing import Any, NamedTuple, Protocol

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.caching import cached_property
from svm_core.errors import InputError
from svm_core.solver.cores import alone, spread
from svm_core.solver.matrix import rows
from svm_core.solver.program import EPSILON, SLICE

MANY_FEATURES = 12
MAX_CANCELLATION = 1e4
HEIGHT, WIDTH, SIDE = 256, 512, 360  # of a tile, whose megabyte stays near the CPU
FORMULA_ENTRIES = 500_000  # times features, of one call to a kernel's NumPy formula
KEPT_SINGLES = 10_000_000  # entries of X, up to which its float32 copy is kept
WORTH_THREADS = 600_000  # work


class Kernel(Protocol):
    @property
    def convex(self) -> bool: ...
    @property
    def cost(self) -> int: ...
    @property
    def form(self) -> rows.Form | None: ...
    def gram(self, X: Floats, Z: Floats) -> Floats: ...
    def features(self, X: Floats) -> Floats | None: ...


class Place(NamedTuple):
    """Where a tile goes: these rows of a table, from column ``first`` on."""

    table: Floats
    slots: Ints
    first: int = 0


class Tiles(ABC):
    """Of the matrix between the rows of X and other points. An operand is some points, prepared."""

    cancellation = 1.0  # how many times float64's own rounding a value has
    cost: float  # the work of one value

    def __init__(self, kernel: Kernel, X: Floats) -> None:
        self.kernel, self.X = kernel, X

    @abstractmethod
    def operand(self, Z: Floats) -> Any: ...

    @abstractmethod
    def fill(self, left: Any, right: Any, place: Place) -> None:
        """A row for each point on the left, and a column for each on the right."""

    def own(self, which: Ints | slice, kind: type = np.float64) -> Any:
        """``operand`` for rows of X."""
        return self.operand(self.X[which])

    @cached_property
    def diagonal(self) -> Floats:
        assert self.kernel.form is not None
        return rows.diagonal(self.kernel.form, self.X.T)

    @cached_property
    def sizes(self) -> Floats:
        """|k(x, z)| is at most the root of sizes[x] sizes[z]. A negative offset hides that size."""
        if (form := self.kernel.form) is None or form.offset >= 0:
            return np.abs(self.diagonal)
        return rows.diagonal(form._replace(offset=-form.offset), self.X.T)

    @property
    def rounding(self) -> float:
        """Of a value, relative to the largest."""
        return EPSILON * self.cancellation

    def tile(self, left: Any, right: Any, height: int, width: int) -> Floats:
        values = np.empty((height, width))
        self.fill(left, right, Place(values, np.arange(height)))
        return values

    def each(self, work: Any, jobs: Any, entries: int) -> list[Any]:
        """Do jobs that compute so many values in all, on threads if that pays."""
        return list((spread if entries * self.cost > WORTH_THREADS else map)(work, jobs))

    def fill_rows(self, down: Ints, across: Ints | None, place: Place, kind: type) -> None:
        """Between rows of X, of any number. None is all."""
        count = len(self.X if across is None else across)
        lefts = [(some, self.own(down[some], kind)) for some in even_spans(len(down), HEIGHT)]

        def fill_columns(some: slice) -> None:
            right = self.own(some if across is None else across[some], kind)
            for part, left in lefts:
                self.fill(left, right, Place(place.table, place.slots[part], some.start))

        width = HEIGHT * WIDTH // min(HEIGHT, max(1, len(down)))
        self.each(fill_columns, even_spans(count, width), len(down) * count)
        self._check(down, place)

    def square(self, which: Ints, table: Floats) -> Floats:
        """Fill the table with the matrix of these rising rows of X, from one triangle of it."""
        slots, everything = np.arange(len(which)), len(which) == len(self.X)

        def fill_both(pair: tuple[slice, slice]) -> None:
            down, across = pair
            left, right = (self.own(some if everything else which[some]) for some in pair)
            self.fill(left, right, Place(table, slots[down], across.start))
            if down != across:
                table[across, down] = table[down, across].T

        sides = even_spans(len(which), min(SIDE, max(100, len(which) // 4)))
        self.each(fill_both, combinations_with_replacement(sides, 2), table.size // 2)
        self._check(which, Place(table, slots))
        return table

    def _check(self, down: Ints, place: Place) -> None:  # noqa: B027
        """Refuse values that are not finite. Those of a form are bounded by its diagonal."""

    def sums(self, Z: Floats, terms: rows.Terms) -> Floats:
        """(sums, len(Z)): each Σ coefficient k(row of X, z)."""
        count = len(terms.starts) - 1
        found = np.empty((count, len(Z)))
        width = WIDTH if count < HEIGHT else WIDTH // 8

        def add_up(some: slice) -> None:
            size = some.stop - some.start
            right, done = self.operand(Z[some]), terms.starts[:-1].copy()
            sums = np.zeros((count, size))
            for down in even_spans(len(self.X), HEIGHT * WIDTH // size):
                tile = self.tile(self.own(down), right, down.stop - down.start, size)
                rows.add_terms(sums, terms, done, tile, down.start)
            found[:, some] = sums

        self.each(add_up, even_spans(len(Z), width), len(Z) * len(self.X))
        return found

    def product_steps(self, weights: Floats) -> Generator[None, None, Floats]:
        """K @ weights. Among the weighted points, one triangle serves for both."""
        order, used = np.argsort(weights == 0, kind="stable"), int(np.count_nonzero(weights))
        weights, side = weights[order], SIDE

        def column_sums(across: slice) -> Floats:
            right, width = self.own(order[across]), across.stop - across.start
            sums = np.zeros(across.stop)
            for down in spans(min(used, across.stop), side):
                values = self.tile(self.own(order[down]), right, down.stop - down.start, width)
                sums[across] += weights[down] @ values
                if down.start < across.start < used:
                    sums[down] += values @ weights[across]
            return sums

        product, jobs = np.zeros(len(order)), list(spans(len(order), side))
        at_once = len(jobs) if alone() else 1 + int(SLICE // (1 + used * side * self.cost))
        for some in spans(len(jobs), at_once):
            if some.start:
                yield None
            for sums in self.each(column_sums, jobs[some], used * side * len(jobs[some])):
                product[order[: len(sums)]] += sums
        return product


class LoopTiles(Tiles):
    """By compiled loops over the coordinates: for few features, and exact on any."""

    def __init__(self, kernel: Kernel, X: Floats, form: rows.Form) -> None:
        super().__init__(kernel, X)
        self.form, self.cost = form, 1 + X.shape[1] / 4

    def operand(self, Z: Floats) -> Floats:
        return rows.by_coordinate(Z)

    def fill(self, left: Floats, right: Floats, place: Place) -> None:
        rows.fill_rows(self.form, left, right, *place)


class Normed(NamedTuple):
    points: Floats
    norms: Floats  # squared


class ProductTiles(Tiles):
    """By matrix products, which on many features is ten times faster.

    A Gaussian's ‖x − z‖² is ‖x‖² + ‖z‖² − 2⟨x, z⟩. That cancels digits, so points that lie far
    from the origin are centred.
    """

    def __init__(self, kernel: Kernel, X: Floats, form: rows.Form) -> None:
        super().__init__(kernel, X)
        self.form, self.cost = form, 1 + X.shape[1] / 24
        self._centre: Floats | None = None
        self._all = self.operand(X)
        if form.shape == rows.GAUSSIAN and len(X):
            if form.scale * self._all.norms.max() > 10:
                centre = X.mean(axis=0)
                if centre @ centre > 0.5 * self._all.norms.mean():
                    self._centre = centre
                    self._all = self.operand(X)
            self.cancellation = 1 + 2 * form.scale * float(self._all.norms.max())

    def operand(self, Z: Floats) -> Normed:
        points = np.asarray(Z, dtype=float) if self._centre is None else Z - self._centre
        return Normed(points, np.einsum("nd,nd->n", points, points))

    @cached_property
    def _singles(self) -> Floats:
        return self._all.points.astype(np.float32)

    def own(self, which: Ints | slice, kind: type = np.float64) -> Normed:
        kept = kind is np.float32 and self.X.size <= KEPT_SINGLES
        points = (self._singles if kept else self._all.points)[which]
        return Normed(points.astype(kind, copy=False), self._all.norms[which])

    def fill(self, left: Normed, right: Normed, place: Place) -> None:
        products = left.points @ right.points.T
        rows.finish_rows(self.form, products, (left.norms, right.norms), *place)


class FormulaTiles(Tiles):
    """For a kernel that has only its NumPy formula."""

    def __init__(self, kernel: Kernel, X: Floats) -> None:
        super().__init__(kernel, X)
        self.cost = 2 * kernel.cost + X.shape[1]

    def operand(self, Z: Floats) -> Floats:
        return Z

    @cached_property
    def diagonal(self) -> Floats:
        pieces = (self.X[some] for some in spans(len(self.X), 64))
        diagonals = [self.kernel.gram(piece, piece).diagonal() for piece in pieces]
        return np.concatenate(diagonals, dtype=float)

    def each(self, work: Any, jobs: Any, entries: int) -> list[Any]:
        """Someone's own function may not be safe on threads."""
        return list(map(work, jobs))

    def _check(self, down: Ints, place: Place) -> None:
        for some in spans(len(down), HEIGHT):
            if not (finite := np.isfinite(place.table[place.slots[some]]).all(axis=1)).all():
                row = down[some][finite.argmin()] + 1
                raise InputError(f"k(x, z) is not finite for some z, where x is row {row:,}.")

    def fill(self, left: Floats, right: Floats, place: Place) -> None:
        columns = slice(place.first, place.first + len(right))
        for some in spans(len(left), 1 + FORMULA_ENTRIES // right.size):
            place.table[place.slots[some], columns] = self.kernel.gram(left[some], right)


def tiles_for(kernel: Kernel, X: Floats) -> Tiles:
    if (form := kernel.form) is None:
        return FormulaTiles(kernel, X)
    if X.shape[1] >= MANY_FEATURES:
        with np.errstate(all="ignore"):
            tiles = ProductTiles(kernel, X, form)
        if tiles.cancellation < MAX_CANCELLATION:
            return tiles
    return LoopTiles(kernel, X, form)


def spans(count: int, size: int) -> Iterator[slice]:
    return (slice(first, min(count, first + size)) for first in range(0, count, size))


def even_spans(count: int, most: int) -> Iterator[slice]:
    """About equal and, if several, even in number, so that two threads end together."""
    parts = 1 if count <= most else 2 * math.ceil(count / (2 * most))
    return spans(count, max(1, math.ceil(count / parts)))
