"""What every reader returns: named columns, before any is a feature or the label."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.arrays import Bools, Floats
from svm_core.caching import cached_property
from svm_core.errors import InputError
from svm_core.tables.limits import SERVER_LIMITS, Limits
from svm_core.tables.text import fold, quoted

Codes = NDArray[np.int32]
Texts = NDArray[Any]  # Of NumPy's StringDType.


@dataclass(frozen=True, eq=False)
class Spelling:
    """A column's cells as the file has them."""

    texts: Texts
    ids: Codes  # For each cell, an index into texts.


@dataclass(frozen=True, eq=False)
class Column:
    """Each cell is a number, a word, or (where it is neither) missing."""

    name: str | None
    numbers: Floats  # NaN where the cell is no number.
    words: tuple[str, ...]  # Distinct, in the order they take as classes.
    codes: Codes  # An index into words, or -1.
    spelling: Spelling | None = None
    merged: tuple[tuple[str, str], ...] = ()  # A stray spelling, and the word it was read as.

    @classmethod
    def of_numbers(
        cls, name: str | None, numbers: Floats, spelling: Spelling | None = None
    ) -> "Column":
        return cls(name, numbers, (), np.broadcast_to(np.int32(-1), numbers.shape), spelling)

    @cached_property
    def gaps(self) -> int:
        return int(self.missing.sum())

    @property
    def missing(self) -> Bools:
        return np.isnan(self.numbers) & (self.codes < 0)

    @cached_property
    def is_numeric(self) -> bool:
        """A stray word does not turn a column into text; it is reported if the column is used."""
        return bool((~np.isnan(self.numbers)).sum() > (self.codes >= 0).sum())

    @cached_property
    def is_mixed(self) -> bool:
        """Whether words are too common among the numbers to be slips, as in ticket codes."""
        return bool((self.codes >= 0).sum() >= max(2, len(self.codes) / 10))

    @cached_property
    def is_whole(self) -> bool:
        return not (self.numbers > np.floor(self.numbers)).any()

    @cached_property
    def n_distinct(self) -> int:
        return len(self._distinct_numbers()) + len(self.words)

    def classes(self) -> tuple[tuple[str, ...], Codes]:
        """The distinct values in order, and each row's index among them (-1 if missing)."""
        distinct = self._distinct_numbers()
        index = np.where(
            self.codes >= 0, self.codes + len(distinct), np.searchsorted(distinct, self.numbers)
        )
        names = (*map(number_name, distinct), *self.words)
        return names, np.where(self.missing, -1, index).astype(np.int32)

    def cells(self) -> list[str]:
        """Each cell's text: as it was typed, if that was kept."""
        if self.spelling:
            return list(self.spelling.texts[self.spelling.ids])
        names, index = self.classes()
        return ["" if i < 0 else names[i] for i in index.tolist()]

    def _distinct_numbers(self) -> Floats:
        return np.unique(self.numbers[~np.isnan(self.numbers)])


@dataclass(frozen=True)
class Hints:
    """What a training file tells about a further one, whose few rows may not tell it themselves."""

    decimal: str | None = None  # The mark.
    widths: tuple[int, ...] = ()  # How many columns to expect.
    by_column: bool = False  # Whether a matrix has a column for each point.
    every_row: bool = False  # Whether a row with no numbers is wanted too, as in predicting.


NO_HINTS = Hints()


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    rows: Codes  # Each data row's 1-based number in the file.
    name: str = ""  # Of the sheet.
    # Some formats say which columns are which; all are 0-based.
    label: int | None = None
    target: int | None = None
    features: tuple[int, ...] | None = None
    ignored: tuple[int, ...] = ()
    categorical: tuple[int, ...] = ()
    # Some say how much each row weighs, and which are test rows.
    weights: Floats | None = None
    test: Bools | None = None
    has_own_names: bool = True  # False if the reader made the columns' names up.
    is_sparse: bool = False  # True if a column of zeros would not be in the file.
    footer: tuple[int, ...] = ()  # Rows below the data that were taken for notes or totals.
    blank_rows: tuple[int, ...] = ()  # Rows among the data that have only separators.
    assumed_encoding: str | None = None  # The code page, if it had to be guessed.
    limits: Limits = SERVER_LIMITS  # Those that it was read under.
    notes: tuple[str, ...] = ()  # On guesses that its reader made.
    hints: Hints = NO_HINTS  # Those that it gives.
    is_in_doubt: bool = False  # Whether another file's hints could change how it is read.
    reread: "Callable[[Hints], Table] | None" = None

    def read_with(self, hints: Hints) -> "Table":
        return self.reread(hints) if self.is_in_doubt and self.reread else self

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

    @cached_property
    def folded_names(self) -> tuple[str, ...]:
        return tuple(fold(column.name or "") for column in self.columns)

    def finite_numbers(self, index: int, rows: Bools) -> Floats:
        """A column's numbers in these rows. A gap is NaN, and any other cell an error."""
        column = self.columns[index]
        is_bad = rows & ((column.codes >= 0) | np.isinf(column.numbers))
        if is_bad.any():
            row = is_bad.argmax()
            code = column.codes[row]
            cell = column.words[code] if code >= 0 else str(column.numbers[row])
            where = quoted(column.name) if column.name else index + 1
            raise InputError(
                f"Row {self.rows[row]}, column {where}: {quoted(cell)} is not a finite number."
            )
        return column.numbers[rows]

    @cached_property
    def training(self) -> Bools:
        return np.ones(len(self.rows), bool) if self.test is None else ~self.test

    def with_column(self, index: int, column: Column) -> "Table":
        return replace(self, columns=(*self.columns[:index], column, *self.columns[index + 1 :]))

    def column_name(self, index: int) -> str:
        name = self.columns[index].name
        return f"column {index + 1}" if name is None else name


def checked_weights(weights: Floats, rows: Codes) -> Floats:
    is_bad = ~(np.isfinite(weights) & (weights >= 0))
    if is_bad.any():
        raise InputError(f"Row {rows[is_bad.argmax()]}: a weight must be a number, 0 or more.")
    return weights


def number_name(value: float) -> str:
    """One spelling for 1, +1 and 1.0."""
    return repr(float(value) + 0.0).removesuffix(".0")  # Adding 0.0 turns -0.0 into 0.0.
