"""The rows of a scene: their cells, classes and weights, and which are test rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import with_config

from svm_core.arrays import Bools, Floats, Ints
from svm_core.caching import cached_property
from svm_core.errors import InputError
from svm_core.scene.schema import MAX_NAME, NO_EXTRAS, Index, Name, Number

CLASS_NAMES = (
    "Pink", "Green", "Blue", "Orange", "Purple", "Yellow", "Brown", "Sky", "Olive", "Black",
)  # fmt: skip
MAX_CLASSES = len(CLASS_NAMES)
MAX_POINTS, MAX_COLUMNS = 20_000, 2500
# Beside one column, such as the label. A saved scene spends ten times more on a number than on a
# zero, and Undo keeps whole tables in the browser.
MAX_CELLS, MAX_CELLS_WITH_ZEROS = 400_000, 1_000_000
QUERY_ROOM = 1.1  # so that a full canvas can still be asked about some rows
MAX_COORDINATE = 1e50
MAX_WEIGHT = 1e6
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def column_name(index: int) -> str:
    return f"x{index + 1}".translate(SUBSCRIPTS)


def room_for(rows: Floats | Bools, beside: Floats | None = None, share: float = 1.0) -> int:
    """How many of these rows, or of a sample like them, fit in that share of the canvas."""
    taken, filled = (
        (0, 0) if beside is None else (len(beside), np.count_nonzero(beside) - len(beside))
    )
    room = int(share * _most_rows(rows.shape[1])) - taken
    free, wanted = share * MAX_CELLS - filled, np.count_nonzero(rows) - len(rows)
    if wanted > max(free, 0):  # a sample's rows may be a little fuller than the rest
        room = min(room, int(0.97 * free * len(rows) / wanted))
    return max(0, min(room, len(rows)))


def _most_rows(columns: int) -> int:
    return min(MAX_POINTS, MAX_CELLS_WITH_ZEROS // max(1, columns - 1))


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_POINTS:
        raise InputError(f"The canvas holds at most {MAX_POINTS:,} points.")
    if columns > MAX_COLUMNS or rows > _most_rows(columns):
        raise InputError(
            f"The canvas holds at most {MAX_COLUMNS:,} columns and {MAX_CELLS_WITH_ZEROS:,} values "
            f"(rows times columns), and this has {rows:,} × {columns:,}."
        )


@with_config(NO_EXTRAS)
@dataclass(frozen=True)
class Label:
    """How a column gives the classes: one for each of its values, unless more is said."""

    column: Index
    above: Number | None = None  # a column of numbers: the rows above this are positive
    positive: Number | None = None  # the rows with this cell against the rest,
    negative: Number | None = None  # or against those with this one


@with_config(NO_EXTRAS)
@dataclass(frozen=True)
class QueryText:
    """A column of the rows to predict that is no feature, such as an id, as it was written."""

    name: Name
    place: Index  # among that file's columns
    cells: tuple[Name, ...]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Edits share the arrays that they leave alone, so nothing may write to one.

    X has a file's every column, whatever its use. A category's cell is the index of its level,
    and NaN is a gap.
    """

    X: Floats = field(default_factory=lambda: np.empty((0, 2)))  # at least two columns
    labels: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))  # of class_names
    weights: Floats = field(default_factory=lambda: np.empty(0))
    test: Bools = field(default_factory=lambda: np.empty(0, dtype=bool))
    column_names: tuple[str, ...] = (column_name(0), column_name(1))
    class_names: tuple[str, ...] = CLASS_NAMES[:2]  # of two, the second is the positive one
    levels: tuple[tuple[str, ...], ...] = ((), ())  # of each column; none for numbers
    label: Label | None = None  # where the labels came from, if from a column
    weight_column: int | None = None  # likewise
    test_file: str = ""  # its name, if the test rows came apart from the training rows
    queries: Floats | None = None  # rows to predict, with X's columns
    query_texts: tuple[QueryText, ...] = ()

    def __post_init__(self) -> None:
        cells = self.X if self.queries is None else np.vstack([self.X, self.queries])
        check_size(*self.X.shape)
        if self.X.size > MAX_CELLS and np.count_nonzero(self.X) - len(self) > MAX_CELLS:
            raise InputError(f"The canvas holds at most {MAX_CELLS:,} values other than 0.")
        if self.queries is not None and len(self.queries) > room_for(
            self.queries, self.X, QUERY_ROOM
        ):
            raise InputError("The canvas has no room for more rows. Remove some rows to predict.")
        if np.count_nonzero(np.abs(cells) > MAX_COORDINATE):
            raise InputError(f"Coordinates must be numbers within ±{MAX_COORDINATE:g}.")
        if np.count_nonzero(self.weights <= MAX_WEIGHT) < self.weights.size:
            raise InputError(f"A point's weight may be at most {MAX_WEIGHT:,.0f}.")
        if len(self.class_names) > MAX_CLASSES:
            raise InputError(
                f"The canvas shows at most {MAX_CLASSES} classes, and this has "
                f"{len(self.class_names):,}."
            )
        for column in self.categories:
            codes, name = cells[:, column], self.column_names[column]
            if ((codes < 0) | (codes >= len(self.levels[column])) | (codes % 1 > 0)).any():
                raise InputError(f"“{name}” is a category, so it takes only one of its levels.")

    @classmethod
    def of(
        cls,
        X: ArrayLike,
        labels: ArrayLike | None = None,
        *,
        weights: ArrayLike | None = None,
        test: ArrayLike | None = None,
        column_names: Sequence[str] = (),
        class_names: Sequence[str] = (),
        levels: Sequence[Sequence[str]] = (),
    ) -> Self:
        """Labels may be ±1. What is missing is filled in, a second column with zeros."""
        points = np.asarray(X, dtype=float)
        count = len(points)
        if points.shape[1] == 1:
            points = np.column_stack([points, np.zeros(count)])
        indices = np.ones(count) if labels is None else np.maximum(labels, 0)
        classes = max(2, len(class_names), int(indices.max(initial=0)) + 1)
        unnamed = map(column_name, range(len(column_names), points.shape[1]))
        return cls(
            X=points,
            labels=indices.astype(np.int64),
            weights=np.ones(count) if weights is None else np.asarray(weights, dtype=float),
            test=np.zeros(count, dtype=bool) if test is None else np.asarray(test, dtype=bool),
            column_names=(*(name[:MAX_NAME] for name in column_names), *unnamed),
            class_names=_class_names(class_names, classes),
            levels=(*map(tuple, levels), *[()] * (points.shape[1] - len(levels))),
        )

    def __len__(self) -> int:
        return len(self.X)

    def starts_with(self, other: "Dataset") -> bool:
        """Whether its first rows are the other's, whichever of them are test rows."""
        return all(
            np.array_equal(getattr(self, name)[: len(other)], getattr(other, name), equal_nan=True)
            for name in ("X", "labels", "weights")
        )

    def take(self, rows: Bools | Ints) -> Self:
        return replace(
            self,
            X=self.X[rows],
            labels=self.labels[rows],
            weights=self.weights[rows],
            test=self.test[rows],
        )

    def extended(self, more: "Dataset") -> Self:
        """With the rows of a data set whose columns and classes are numbered alike."""
        classes = max(len(self.class_names), len(more.class_names))
        return replace(
            self,
            X=np.vstack([self.X, more.X]),
            labels=np.append(self.labels, more.labels),
            weights=np.append(self.weights, more.weights),
            test=np.append(self.test, more.test),
            class_names=_class_names(self.class_names, classes),
        )

    def with_classes(self, count: int) -> Self:
        """Without the rows of any class that goes."""
        gone = self.labels >= count
        kept = self.take(~gone) if gone.any() else self
        return replace(kept, class_names=_class_names(self.class_names, count))

    def with_value(self, array: str, place: object, value: object) -> Self:
        changed = getattr(self, array).copy()
        changed[place] = value
        fields: dict[str, Any] = {array: changed}
        return replace(self, **fields)

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.count_nonzero(np.isnan(self.X)))

    @property
    def categories(self) -> list[int]:
        return [column for column, levels in enumerate(self.levels) if levels]

    @property
    def reserved(self) -> set[int]:
        """The columns that give the labels and the weights, and so are no features."""
        taken = (self.label.column if self.label else None, self.weight_column)
        return {column for column in taken if column is not None}

    @property
    def unlabelled(self) -> Bools:
        """The rows to which the label's column gives no class. Their ``labels`` mean nothing."""
        if self.label is None:
            return np.zeros(len(self), dtype=bool)
        cells, label = self.X[:, self.label.column], self.label
        if label.negative is None:
            return np.isnan(cells)
        outside: Bools = (cells != label.positive) & (cells != label.negative)
        return outside

    def means(self) -> Floats:
        """A typical training row: each number's mean, and each category's commonest level."""
        training = self.X[~(self.test | self.unlabelled)]
        known = ~np.isnan(training)
        means: Floats = np.where(known, training, 0).sum(axis=0) / known.sum(axis=0).clip(min=1)
        for column in self.categories:
            codes = training[known[:, column], column].astype(int)
            means[column] = np.bincount(codes, minlength=1).argmax()
        return means

    def shown(self, column: int, value: float, digits: int = 4) -> str:
        """A cell, as people read it."""
        if np.isnan(value):
            return "missing"
        if levels := self.levels[column]:
            return levels[int(value)]
        return f"{float(f'{value:.{digits}g}'):.12g}".replace("-", "−")


def _class_names(given: Sequence[str], count: int) -> tuple[str, ...]:
    """A class with no name goes by its colour."""
    return (*(name[:MAX_NAME] for name in given[:count]), *CLASS_NAMES[len(given) : count])
