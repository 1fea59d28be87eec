"""The public readers: a path or bytes in, arrays out."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.tables.cells import number
from svm_core.tables.choice import Choice, Col, Task, Value
from svm_core.tables.dataset import FileData, choose_dataset, too_many_classes
from svm_core.tables.formats import read_tables
from svm_core.tables.limits import MAX_FILE_BYTES
from svm_core.tables.table import Table, number_name
from svm_core.tables.text import printable

Source = str | os.PathLike[str] | bytes
_EXACT_INTEGERS = 2**53


@dataclass(frozen=True, eq=False)
class Points:
    """Points of two classes. Unpacks as `X, y`."""

    X: Floats
    y: Floats  # +1 or -1.
    feature_names: tuple[str, ...]
    label_name: str
    class_names: tuple[str, ...]  # Negative, positive.
    skipped_rows: tuple[int, ...]  # Rows with missing values, numbered as in the file.
    skipped_summary: str
    unused_columns: tuple[str, ...]

    def __iter__(self) -> Iterator[Floats]:
        return iter((self.X, self.y))


@dataclass(frozen=True, eq=False)
class Examples:
    """Training rows, and apart from them the file's own test rows. Unpacks as `X, y`."""

    X: Floats
    y: NDArray[Any] | None
    sample_weight: Floats
    X_test: Floats
    y_test: NDArray[Any] | None
    feature_names: tuple[str, ...]
    label_name: str | None
    class_names: tuple[str, ...]
    skipped_rows: tuple[int, ...]
    unused_columns: tuple[str, ...]

    def __iter__(self) -> Iterator[Any]:
        return iter((self.X, self.y))


def read_points(
    source: Source,
    *,
    features: Sequence[Col] | None = None,
    label: Col | None = None,
    positive: Value | None = None,
    negative: Value | None = None,
    sheet: str | int | None = None,
) -> Points:
    """Read labelled points from a path or a file's bytes: `X, y = read_points("iris.csv")`.

    Columns go by header name or 1-based number; what is not given is guessed. With more than
    two classes, `positive` sets one against the rest, or against `negative`. The result also
    has `feature_names`, `class_names` and `skipped_rows`. Bad input raises a ValueError.
    """
    choice = Choice(sheet, _several(features) or None, label, positive, negative)
    data = choose_dataset(_tables(source), choice)
    assert data.labels is not None and data.label_name is not None
    if positive is None and len(data.classes) > 2:
        raise too_many_classes(data.label_name, data.classes)
    return Points(
        X=data.X[~data.test],
        y=np.where(data.labels[~data.test] == 1, 1.0, -1.0),
        feature_names=data.feature_names,
        label_name=data.label_name,
        class_names=data.class_names,
        skipped_rows=data.skipped_rows,
        skipped_summary=data.skipped_summary,
        unused_columns=tuple(name for name, _ in data.left_out),
    )


def read_dataset(
    source: Source,
    *,
    features: Sequence[Col] | None = None,
    label: Col | None = None,
    exclude: Sequence[Col] | None = None,
    sheet: str | int | None = None,
    task: Task | None = None,
) -> Examples:
    """Read features and the file's own labels or target: `X, y = read_dataset("iris.csv")`.

    What is not given is guessed, as by `read_points`. `task` is "classes", "regression" or, for
    no y at all, "novelty". The result also has `sample_weight`, `X_test`, `y_test`,
    `feature_names`, `class_names`, `skipped_rows` and `unused_columns`.
    """
    if task is not None and task not in get_args(Task):
        raise InputError(f"task must be one of {', '.join(get_args(Task))}, not {task!r}.")
    choice = Choice(sheet, _several(features) or None, label, exclude=_several(exclude), task=task)
    data = choose_dataset(_tables(source), choice)
    y = _own_labels(data)
    return Examples(
        X=data.X[~data.test],
        y=None if y is None else y[~data.test],
        sample_weight=data.weights[~data.test],
        X_test=data.X[data.test],
        y_test=None if y is None else y[data.test],
        feature_names=data.feature_names,
        label_name=data.label_name,
        class_names=data.class_names,
        skipped_rows=data.skipped_rows,
        unused_columns=tuple(name for name, _ in data.left_out),
    )


def read_file(path: str | os.PathLike[str]) -> bytes:
    """A file's bytes; of one that is too large, just enough for read_tables to refuse it."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {printable(str(path), 200)}: {error.strerror}.") from None


def _tables(source: Source) -> tuple[Table, ...]:
    return read_tables(source if isinstance(source, bytes) else read_file(source))


def _several(columns: Col | Sequence[Col] | None) -> tuple[Col, ...]:
    if columns is None:
        return ()
    return (columns,) if isinstance(columns, str | int) else tuple(columns)


def _own_labels(data: FileData) -> NDArray[Any] | None:
    """Classes that are all numbers come as numbers, and whole ones as integers."""
    if data.labels is None:
        return data.target
    values = np.array([number(name) for name in data.class_names])
    if not np.isfinite(values).all() or tuple(map(number_name, values)) != data.class_names:
        return np.array(data.class_names)[data.labels]
    is_whole = (values == np.round(values)).all() and np.abs(values).max() < _EXACT_INTEGERS
    return (values.astype(np.int64) if is_whole else values)[data.labels]
