"""What every reader returns: named columns, before any is a feature or the label."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from svm_core.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Column:
    """Each cell is a number, a word, or (where it is neither) missing."""

    name: str | None
    numbers: Floats  # NaN where the cell is no number.
    words: tuple[str, ...]  # Distinct, in the order they take as classes.
    codes: Ints  # An index into words, or -1.

    @classmethod
    def of_numbers(cls, name: str | None, numbers: Floats) -> "Column":
        return cls(name, numbers, (), np.broadcast_to(np.int32(-1), numbers.shape))

    @property
    def missing(self) -> Mask:
        return np.isnan(self.numbers) & (self.codes < 0)

    @cached_property
    def is_numeric(self) -> bool:
        """A stray word does not turn a column into text; it is reported if the column is used."""
        return bool((~np.isnan(self.numbers)).sum() > (self.codes >= 0).sum())

    @property
    def is_mixed(self) -> bool:
        """Whether words are too common among the numbers to be slips, as in ticket codes."""
        return bool((self.codes >= 0).sum() >= max(2, len(self.codes) / 10))

    @cached_property
    def is_whole(self) -> bool:
        return not (self.numbers > np.floor(self.numbers)).any()

    @cached_property
    def n_distinct(self) -> int:
        return len(self._distinct_numbers()) + len(self.words)

    def classes(self) -> tuple[tuple[str, ...], Ints]:
        """The distinct values in order, and each row's index among them (-1 if missing)."""
        distinct = self._distinct_numbers()
        index = np.where(
            self.codes >= 0, self.codes + len(distinct), np.searchsorted(distinct, self.numbers)
        )
        names = (*map(number_name, distinct), *self.words)
        return names, np.where(self.missing, -1, index).astype(np.int32)

    def _distinct_numbers(self) -> Floats:
        return np.unique(self.numbers[~np.isnan(self.numbers)])


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    rows: Ints  # Each data row's 1-based number in the file.
    name: str = ""  # Of the sheet.
    # Some formats say which columns are which; all are 0-based.
    label: int | None = None
    target: int | None = None
    features: tuple[int, ...] | None = None
    ignored: tuple[int, ...] = ()
    # Some say how much each row weighs, and which are test rows.
    weights: Floats | None = None
    test: Mask | None = None
    has_own_names: bool = True  # False if the reader made the columns' names up.
    is_sparse: bool = False  # True if a column of zeros would not be in the file.
    footer: tuple[int, ...] = ()  # Rows below the data that were taken for notes or totals.

    @cached_property
    def has_header(self) -> bool:
        return self.has_own_names and any(column.name for column in self.columns)

    @cached_property
    def column_names(self) -> tuple[str, ...]:
        return tuple(map(self.column_name, range(len(self.columns))))

    def is_set_apart(self, index: int) -> bool:
        """Whether the format names its features, and this column is not among them."""
        return self.features is not None and index not in self._feature_set

    @cached_property
    def _feature_set(self) -> frozenset[int]:
        return frozenset(self.features or ())

    def column_name(self, index: int) -> str:
        name = self.columns[index].name
        return f"column {index + 1}" if name is None else name


def checked_weights(weights: Floats, rows: Ints) -> Floats:
    is_bad = ~(np.isfinite(weights) & (weights >= 0))
    if is_bad.any():
        raise InputError(f"Row {rows[is_bad.argmax()]}: a weight must be a number, 0 or more.")
    return weights


def number_name(value: float) -> str:
    """One spelling for 1, +1 and 1.0."""
    return repr(float(value) + 0.0).removesuffix(".0")  # Adding 0.0 turns -0.0 into 0.0.
