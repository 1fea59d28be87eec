"""The public readers: a path or bytes in, arrays out."""

import os
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.model.tasks import TASKS
from svm_core.tables.cells.numbers import number
from svm_core.tables.choice import Choice, Col, Value
from svm_core.tables.coding import Coding
from svm_core.tables.columns.selection import NoLabelError
from svm_core.tables.limits import LOCAL_LIMITS
from svm_core.tables.readers.formats import read_tables
from svm_core.tables.rows.classes import too_many_classes
from svm_core.tables.rows.companions import with_labels
from svm_core.tables.rows.dataset import FileData, Schema, choose_dataset
from svm_core.tables.rows.matching import match_rows, match_test
from svm_core.tables.table import Table, number_name
from svm_core.tables.text import printable

Source = str | os.PathLike[str] | bytes
Cols = Col | Sequence[Col] | None

_EXACT_INTEGERS = 2**53
_MISSING = ("skip", "mean", "keep")


@dataclass(frozen=True, eq=False)
class _Preparation:
    """What the training rows taught about turning a file's rows into X."""

    schema: Schema
    coding: Coding
    means: Floats | None  # Of the coded columns, where they fill gaps.
    encoding: str | None

    def apply(self, cells: Floats) -> Floats:
        X = self.coding.apply(cells)
        return X if self.means is None else np.where(np.isnan(X), self.means, X)


@dataclass(frozen=True, eq=False)
class Examples:
    """Training rows, and apart from them any test rows. Unpacks as `X, y`."""

    X: Floats
    y: NDArray[Any] | None
    sample_weight: Floats
    X_test: Floats
    y_test: NDArray[Any] | None
    feature_names: tuple[str, ...]
    label_name: str | None
    class_names: tuple[str, ...]
    skipped_rows: tuple[int, ...]  # Rows with missing values, numbered as in the file.
    unused_columns: tuple[str, ...]
    notes: tuple[str, ...]  # What was guessed, merged or passed over.
    _preparation: _Preparation = field(repr=False)

    def __iter__(self) -> Iterator[Any]:
        return iter((self.X, self.y))

    def transform(self, source: Source) -> Floats:
        """Another file's rows in the columns of X, ready to predict. Each keeps its place.

        A level that no training row has, and whatever was guessed or passed over, is a warning.
        """
        known = self._preparation
        rows = match_rows(local_tables(source, encoding=known.encoding), known.schema)
        unseen = known.coding.unseen(rows.X[~np.isnan(rows.X).all(axis=1)], rows.levels)
        for note in filter(None, [*rows.notes, unseen]):
            warnings.warn(note, stacklevel=2)
        return known.apply(rows.X)


def read_dataset(
    source: Source,
    *,
    features: Cols = None,
    label: Col | None = None,
    exclude: Cols = None,
    sheet: str | int | None = None,
    task: str | None = None,
    positive: Value | None = None,
    negative: Value | None = None,
    labels: Source | None = None,
    weights: Col | None = None,
    categorical: Cols = None,
    missing: str = "skip",
    encoding: str | None = None,
    test: Source | None = None,
    test_labels: Source | None = None,
) -> Examples:
    """Read features and their labels or target: `X, y = read_dataset("iris.csv")`.

    Columns go by header name or 1-based number, and what is not given is guessed. A category
    becomes 0/1 columns. `label` may be a rule such as "mpg > median", and `labels` a second file.
    With a rule, `positive` or `negative`, y is True for the positive class and otherwise False.
    `task` is "classes", "regression" or, for no y at all, "novelty". A row with a gap is skipped,
    unless `missing` is "mean" (of the training rows) or "keep" (as NaN). The rows of a `test`
    file come as `X_test` and `y_test`, in the same columns. Bad input raises a ValueError.
    """
    if task is not None and task not in TASKS:
        raise InputError(f"task must be one of {', '.join(TASKS)}, not {task!r}.")
    if missing not in _MISSING:
        raise InputError(f"missing must be one of {', '.join(_MISSING)}, not {missing!r}.")
    if test is None and test_labels is not None:
        raise InputError("test_labels needs test, the file with their rows.")
    choice = Choice(
        sheet=sheet,
        features=_several(features) or None,
        label=label,
        positive=positive,
        negative=negative,
        exclude=_several(exclude),
        task=None if task is None else TASKS[task],
        weights=weights,
        categorical=_several(categorical),
        keep_gaps=missing != "skip",
    )
    try:
        data = choose_dataset(local_tables(source, labels, encoding), choice)
    except NoLabelError as error:
        if not error.doubt:
            raise
        raise InputError(
            f'{error} To predict the number in {error.doubt.name}, pass task="regression", '
            f"label={error.doubt.number} to read_dataset; or name the classes with label=."
        ) from None
    held = data
    if test is not None:
        held = match_test(local_tables(test, test_labels, encoding), data.schema, choice.keep_gaps)

    training = ~data.test if data.test.any() else slice(None)
    coding = Coding.of(data.X[training], data.feature_names, data.levels)
    means = _means(coding.apply(data.X[training])) if missing == "mean" else None
    preparation = _Preparation(data.schema, coding, means, encoding)
    # Estimators sort their classes, and "not Adelie" or "mpg ≤ 23" would sort as the positive one.
    has_sides = bool(data.selection.threshold) or data.choice.positive is not None
    y, y_test = _own_labels(data, has_sides), _own_labels(held, has_sides)
    notes = [data.doubt.sentence if data.doubt else "", data.skipped_summary, *data.notes]
    if held is not data:
        notes += [f"Test file: {note}" for note in (held.skipped_summary, *held.notes) if note]
    return Examples(
        X=preparation.apply(data.X[training]),
        y=None if y is None else y[training],
        sample_weight=data.weights[training],
        X_test=preparation.apply(held.X[held.test]),
        y_test=None if y_test is None else y_test[held.test],
        feature_names=coding.names,
        label_name=data.label_name,
        class_names=data.class_names,
        skipped_rows=data.skipped_rows,
        unused_columns=tuple(name for name, _ in data.left_out),
        notes=tuple(filter(None, [*notes, coding.unseen(held.X[held.test], held.levels)])),
        _preparation=preparation,
    )


def read_points(
    source: Source,
    *,
    features: Cols = None,
    label: Col | None = None,
    positive: Value | None = None,
    negative: Value | None = None,
    sheet: str | int | None = None,
) -> Examples:
    """As `read_dataset`, with two classes as −1 and +1: `X, y = read_points("iris.csv")`.

    With more than two, `positive` sets one against the rest, or against `negative`.
    """
    options: dict[str, Any] = {"positive": positive, "negative": negative, "sheet": sheet}
    data = read_dataset(source, features=features, label=label, task="classes", **options)
    if len(data.class_names) > 2:
        raise too_many_classes(data.label_name or "", data.class_names)
    assert data.y is not None and data.y_test is not None
    plus = True if data.y.dtype == bool else _class_values(data.class_names)[1]
    return replace(data, y=2.0 * (data.y == plus) - 1, y_test=2.0 * (data.y_test == plus) - 1)


def read_file(path: str | os.PathLike[str]) -> bytes:
    """A file's bytes; of one that is too large, just enough for read_tables to refuse it."""
    try:
        with Path(path).open("rb") as file:
            return file.read(LOCAL_LIMITS.file_bytes + 1)
    except OSError as error:
        raise InputError(f"Cannot read {printable(str(path), 200)}: {error.strerror}.") from None


def local_tables(
    source: Source,
    labels: Source | None = None,
    encoding: str | None = None,
    keep_text: bool = False,
) -> tuple[Table, ...]:
    """The tables in one of the user's own files, with the labels from another if that is given."""
    data = source if isinstance(source, bytes) else read_file(source)
    tables = read_tables(data, encoding=encoding, limits=LOCAL_LIMITS, keep_text=keep_text)
    if labels is None:
        return tables
    try:
        return with_labels(tables, local_tables(labels, encoding=encoding))
    except InputError as error:
        raise InputError(f"The file of labels: {error}") from None


def _several(columns: Cols) -> tuple[Col, ...]:
    if columns is None:
        return ()
    return (columns,) if isinstance(columns, str | int) else tuple(columns)


def _means(X: Floats) -> Floats:
    """A column with no number at all is filled with 0."""
    means: Floats = np.nansum(X, axis=0) / (~np.isnan(X)).sum(axis=0).clip(min=1)
    return means


def _own_labels(data: FileData, has_sides: bool) -> NDArray[Any] | None:
    if data.labels is None:
        return data.target
    return data.labels == 1 if has_sides else _class_values(data.class_names)[data.labels]


def _class_values(names: tuple[str, ...]) -> NDArray[Any]:
    """Classes that are all numbers come as numbers, and whole ones as integers."""
    values = np.array([number(name) for name in names])
    if not np.isfinite(values).all() or tuple(map(number_name, values)) != names:
        return np.array(names)
    is_whole = (values == np.round(values)).all() and np.abs(values).max() < _EXACT_INTEGERS
    return values.astype(np.int64) if is_whole else values
