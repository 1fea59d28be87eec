"""From tables and a choice of columns and classes to labelled points."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from svm_core.errors import InputError
from svm_core.tables import guess
from svm_core.tables.cells import number
from svm_core.tables.formats import read_tables
from svm_core.tables.limits import MAX_CLASSES, MAX_FILE_BYTES
from svm_core.tables.table import Floats, Mask, Table, number_name
from svm_core.tables.text import fold, listed, printable, quoted

Col = str | int  # A header name, or a 1-based number.
Value = str | float


@dataclass(frozen=True)
class Choice:
    """What to take from a file. None means guess."""

    sheet: str | int | None = None
    features: tuple[Col, ...] | None = None
    label: Col | None = None
    positive: Value | None = None  # Alone: this class against the rest.
    negative: Value | None = None


@dataclass(frozen=True, eq=False)
class Points:
    """Labelled points. Unpacks as `X, y`."""

    X: Floats
    y: Floats  # +1 or -1.
    feature_names: tuple[str, ...]
    label_name: str
    class_names: tuple[str, str]  # Negative, positive.
    skipped_rows: tuple[int, ...]  # Rows with missing values, numbered as in the file.
    footer_rows: tuple[int, ...]  # Notes and totals below the data.
    choice: Choice  # With every guess filled in.
    # What else could be chosen.
    sheets: tuple[str, ...]
    numeric_columns: tuple[tuple[int, str], ...]
    label_columns: tuple[tuple[int, str], ...]
    classes: tuple[str, ...]
    unused_columns: tuple[str, ...]

    def __iter__(self) -> Iterator[Floats]:
        return iter((self.X, self.y))

    @property
    def skipped_summary(self) -> str:
        """One line on the rows that were left out; empty if there are none."""
        return " ".join(
            f"Skipped {len(rows):,} row{'s' * (len(rows) > 1)} {why}: {listed(rows, 20)}."
            for rows, why in (
                (self.skipped_rows, "with missing values"),
                (self.footer_rows, "of notes or totals below the data"),
            )
            if rows
        )


def read_points(
    source: str | os.PathLike[str] | bytes,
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
    if isinstance(features, str):
        features = [features]
    choice = Choice(sheet, None if features is None else tuple(features), label, positive, negative)
    data = source if isinstance(source, bytes) else read_file(source)
    return choose_points(read_tables(data), choice)


def read_file(path: str | os.PathLike[str]) -> bytes:
    """A file's bytes; of one that is too large, just enough for read_tables to refuse it."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {printable(str(path), 200)}: {error.strerror}.") from None


def choose_points(tables: Sequence[Table], choice: Choice, *, plane: bool = False) -> Points:
    """With `plane`, take two features, guess the positive class, and allow a single class."""
    table = _sheet(tables, choice.sheet)
    features, label = _columns(table, choice, plane)
    label_name = table.column_name(label)
    count = table.columns[label].n_distinct
    if not 1 <= count <= MAX_CLASSES:
        raise InputError(
            f"The label column {quoted(label_name)} has {count:,} different values; "
            f"it needs 2 to {MAX_CLASSES}."
        )
    classes, index = table.columns[label].classes()
    positive, negative = _sides(classes, choice, label_name, plane)
    others = [name for i, name in enumerate(classes) if i != positive and negative in (None, i)]
    names = (others[0] if len(others) == 1 else f"not {classes[positive]}", classes[positive])

    wanted = (index < 0) | (index == positive) | (negative is None or index == negative)
    complete = ~np.any([table.columns[i].missing for i in (*features, label)], axis=0)
    kept = wanted & complete
    X = np.column_stack([_feature(table, i, kept) for i in features])
    y = np.where(index[kept] == positive, 1.0, -1.0)
    if not len(y):
        used = listed([table.column_name(i) for i in (*features, label)])
        raise InputError(f"No row has a value in all of these columns: {used}.")
    if not plane and (y == y[0]).all():
        raise InputError(
            f"Every usable row has the class {quoted(names[int(y[0] > 0)])} in column "
            f"{quoted(label_name)}; two classes are needed."
        )
    columns = table.columns
    return Points(
        X=X,
        y=y,
        feature_names=tuple(map(table.column_name, features)),
        label_name=label_name,
        class_names=names,
        skipped_rows=tuple(table.rows[wanted & ~complete].tolist()),
        footer_rows=table.footer,
        choice=Choice(
            sheet=table.name or None,
            features=tuple(i + 1 for i in features),
            label=label + 1,
            positive=classes[positive],
            negative=None if negative is None else classes[negative],
        ),
        sheets=tuple(other.name for other in tables if other.name and other.columns),
        numeric_columns=_options(table, [i for i, c in enumerate(columns) if c.is_numeric]),
        label_columns=_options(table, sorted({label, *guess.label_candidates(table)})),
        classes=classes,
        unused_columns=tuple(
            table.column_name(i)
            for i in sorted(set(range(len(columns))) - {label, *features})
            if columns[i].n_distinct or columns[i].name
        ),
    )


def _sheet(tables: Sequence[Table], wanted: str | int | None) -> Table:
    if wanted is None:
        return max(tables, key=_promise)
    if not tables[0].name:
        raise InputError(f"There is no sheet {quoted(str(wanted))}: the file is not a workbook.")
    table = tables[_find([table.name for table in tables], wanted, "sheet")]
    if not table.columns:
        raise InputError(f"Sheet {quoted(table.name)} has no rows with numbers in them.")
    return table


def _promise(table: Table) -> tuple[bool, int]:
    """How near a sheet comes to having a label and two features."""
    label = guess.guess_label(table) if table.columns else None
    features = [] if label is None else guess.guess_features(table, label)
    return bool(table.columns), min(2, len(features))


def _columns(table: Table, choice: Choice, plane: bool) -> tuple[list[int], int]:
    names = [table.column_name(i) for i in range(len(table.columns))]
    features = [_find(names, column, "column") for column in choice.features or ()]
    if choice.label is not None:
        label = _find(names, choice.label, "column")
    elif (guessed := guess.guess_label(table, features)) is not None:
        label = guessed
    else:
        raise InputError(
            f"No column looks like class labels (a few repeated values) among: {listed(names)}."
        )
    if label in features:
        raise InputError(f"Column {quoted(names[label])} cannot be both a feature and the label.")
    if not features:
        features = guess.guess_features(table, label)
        if plane:
            spare = [i for i, c in enumerate(table.columns) if c.is_numeric and i != label]
            features = guess.guess_plane(table, features if len(features) > 1 else spare)
    if not features or (plane and len(features) != 2):
        raise InputError(
            f"{'Two columns' if plane else 'A column'} of numbers must stand beside the label "
            f"{quoted(names[label])}; found {len(features)} among: {listed(names)}."
        )
    return features, label


def _sides(
    classes: tuple[str, ...], choice: Choice, label_name: str, plane: bool
) -> tuple[int, int | None]:
    """The positive class, and the negative one unless that is all the rest."""
    negative = None if choice.negative is None else _find_class(classes, choice.negative)
    if choice.positive is not None:
        positive = _find_class(classes, choice.positive)
    elif len(classes) <= 2:
        positive = 0 if negative == 1 else len(classes) - 1
    elif plane:
        positive = int(negative == 0)
    else:
        raise InputError(
            f"Column {quoted(label_name)} has {len(classes)} classes: {listed(classes)}. "
            "Set one against the rest with --positive (in Python, positive=)."
        )
    if positive == negative:
        raise InputError(f"Class {quoted(classes[positive])} cannot be positive and negative.")
    return positive, negative


def _matches(names: Sequence[str], wanted: str) -> list[int]:
    exact, key = [i for i, name in enumerate(names) if name == wanted], fold(wanted)
    return exact or [i for i, name in enumerate(names) if fold(name) == key]


def _find(names: Sequence[str], wanted: str | int, what: str) -> int:
    """Text is a name first and a number second; an int is always a number."""
    found = _matches(names, wanted) if isinstance(wanted, str) else []
    if len(found) > 1:
        numbers = listed([i + 1 for i in found])
        raise InputError(
            f"Several {what}s are called {quoted(str(wanted))}; choose by number: {numbers}."
        )
    if found:
        return found[0]
    position = number(str(wanted))
    if position.is_integer() and 1 <= position <= len(names):
        return int(position) - 1
    raise InputError(f"There is no {what} {quoted(str(wanted))}. The {what}s are: {listed(names)}.")


def _find_class(classes: tuple[str, ...], wanted: Value) -> int:
    text = str(wanted)
    found = _matches(classes, text) or _matches(classes, number_name(number(text)))
    if not found:
        raise InputError(f"There is no class {quoted(text)}. The classes are: {listed(classes)}.")
    return found[0]


def _feature(table: Table, index: int, rows: Mask) -> Floats:
    column = table.columns[index]
    is_bad = rows & ~np.isfinite(column.numbers)
    if is_bad.any():
        row = is_bad.argmax()
        code = column.codes[row]
        cell = column.words[code] if code >= 0 else str(column.numbers[row])
        where = quoted(column.name) if column.name else index + 1
        raise InputError(
            f"Row {table.rows[row]}, column {where}: {quoted(cell)} is not a finite number."
        )
    return column.numbers[rows]


def _options(table: Table, indices: list[int]) -> tuple[tuple[int, str], ...]:
    """Column numbers with names to show, made distinct by the number where they repeat."""
    names = [table.column_name(i) for i in indices]
    counts = Counter(names)
    return tuple(
        (i + 1, name if counts[name] == 1 else f"{name} ({i + 1})")
        for i, name in zip(indices, names, strict=True)
    )
