"""From tables and a choice of columns and classes to a data set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.errors import InputError
from svm_core.tables import guess
from svm_core.tables.choice import Choice, Task, find_class
from svm_core.tables.limits import MAX_CLASSES
from svm_core.tables.selection import NoLabelError, Offer, Selection, select
from svm_core.tables.table import Table
from svm_core.tables.text import counted, listed, quoted

MISSING, UNWANTED = -1, -2  # In place of a row's class index.


@dataclass(frozen=True)
class Schema:
    """What a test file has to match."""

    feature_names: tuple[str, ...]
    class_names: tuple[str, ...] = ()
    label_name: str | None = None
    task: Task = "classes"
    # The rest is known only of a data set that came from a file.
    other_classes: tuple[str, ...] | None = None  # Lumped together as the rest, or set aside.
    has_header: bool = True
    width: int | None = None
    positions: tuple[int, ...] = ()  # Of the features and then the label, 0-based.


@dataclass(frozen=True, eq=False)
class FileData:
    """The usable rows of a file, test rows included, and an account of all else in it."""

    X: Floats
    feature_names: tuple[str, ...]
    labels: Ints | None  # Indices into class_names.
    class_names: tuple[str, ...]
    target: Floats | None
    label_name: str | None
    weights: Floats
    test: Bools
    plane: tuple[int, ...]  # The one or two columns of X that draw best.
    choice: Choice  # With every guess filled in.
    classes: tuple[str, ...]  # All that the label column holds.
    offer: Offer
    schema: Schema
    left_out: tuple[tuple[str, str], ...]  # A column's name, and why.
    skipped_rows: tuple[int, ...]  # Rows with missing values, numbered as in the file.
    skipped_summary: str  # One line on rows left out or in doubt; empty if there are none.

    @property
    def left_out_summary(self) -> str:
        reasons = [f"{name} ({why})" for name, why in self.left_out]
        return f"Left out {counted(len(reasons), 'column')}: {listed(reasons)}." if reasons else ""


@dataclass(frozen=True, eq=False)
class Grouping:
    """The classes to fit, which may lump or leave out some of the label column's."""

    names: tuple[str, ...]
    index: Ints  # For each of the table's rows; or MISSING, or UNWANTED.
    every_class: tuple[str, ...]


def choose_dataset(tables: Sequence[Table], choice: Choice, *, canvas: bool = False) -> FileData:
    """For the `canvas`, allow a single class, and leave out columns that would cost many rows."""
    selection = select(tables, choice, canvas)
    table, label = selection.table, selection.label
    picks_classes = choice.positive is not None or choice.negative is not None
    if picks_classes and (label is None or selection.task == "regression"):
        raise InputError("A positive or negative class needs a column of classes as the label.")
    if label is None or not (selection.task == "classes" or picks_classes):
        return assemble(selection, None)

    grouping = group_classes(selection, label)
    classes = grouping.every_class
    positive, negative = _sides(classes, choice, table.column_name(label))
    if positive is not None:
        grouping = _two_sided(grouping, positive, negative, alone=selection.task == "novelty")
    data = assemble(selection, grouping)
    if selection.task == "classes":
        data = _with_usable_classes(data, selection, grouping, canvas)
    return replace(
        data,
        choice=replace(
            data.choice,
            positive=None if positive is None else classes[positive],
            negative=None if negative is None else classes[negative],
        ),
    )


def group_classes(selection: Selection, label: int) -> Grouping:
    column = selection.table.columns[label]
    if not 1 <= column.n_distinct <= MAX_CLASSES:
        raise NoLabelError(
            f"The label column {quoted(selection.table.column_name(label))} has "
            f"{column.n_distinct:,} different values; it needs 2 to {MAX_CLASSES}.",
            selection.offer,
        )
    classes, index = column.classes()
    return Grouping(classes, index.astype(np.int64), classes)


def assemble(selection: Selection, grouping: Grouping | None) -> FileData:
    """Cut out the rows that are wanted and complete."""
    table, features, label = selection.table, selection.features, selection.label
    with_label = features if label is None else [*features, label]
    used = features if selection.task == "novelty" and grouping is None else with_label
    wanted = np.ones(len(table.rows), bool) if grouping is None else grouping.index != UNWANTED
    complete = ~np.any([table.columns[i].missing for i in used], axis=0)
    kept = wanted & complete
    if not kept.any():
        names = listed([table.column_name(i) for i in used])
        raise InputError(f"No row has a value in all of these columns: {names}.")

    feature_names = tuple(map(table.column_name, features))
    label_name = None if label is None else table.column_name(label)
    class_names, classes = (grouping.names, grouping.every_class) if grouping else ((), ())
    has_target = selection.task == "regression"
    skipped = tuple(table.rows[wanted & ~complete].tolist())
    return FileData(
        X=np.column_stack([_numbers(table, i, kept) for i in features]),
        feature_names=feature_names,
        labels=grouping.index[kept] if grouping and selection.task == "classes" else None,
        class_names=class_names,
        target=_numbers(table, label, kept) if has_target and label is not None else None,
        label_name=label_name,
        weights=np.ones(kept.sum()) if table.weights is None else table.weights[kept],
        test=np.zeros(kept.sum(), bool) if table.test is None else table.test[kept],
        plane=tuple(map(features.index, guess.guess_plane(table, features))),
        choice=Choice(
            sheet=table.name or None,
            features=tuple(i + 1 for i in features),
            label=None if label is None else label + 1,
            task=selection.task,
        ),
        classes=classes,
        offer=selection.offer,
        schema=Schema(
            feature_names=feature_names,
            class_names=class_names,
            label_name=label_name,
            task=selection.task,
            other_classes=tuple(name for name in classes if name not in class_names),
            has_header=table.has_header,
            width=len(table.columns),
            positions=tuple(with_label),
        ),
        left_out=tuple(
            (table.column_name(i), why)
            for i, why in sorted(selection.left_out.items())
            if table.columns[i].n_distinct or table.columns[i].name
        ),
        skipped_rows=skipped,
        skipped_summary=" ".join(
            f"Skipped {counted(len(rows), 'row')} {why}: {listed(rows, 20)}."
            for rows, why in (
                (skipped, "with missing values"),
                (table.footer, "of notes or totals below the data"),
            )
            if rows
        ),
    )


def _sides(classes: tuple[str, ...], choice: Choice, label: str) -> tuple[int | None, int | None]:
    """The positive class, if one is singled out, and the negative one unless that is the rest."""
    negative = None if choice.negative is None else find_class(classes, choice.negative)
    positive = None if choice.positive is None else find_class(classes, choice.positive)
    if negative is None:
        return positive, None
    if positive is None:
        if len(classes) > 2:
            raise too_many_classes(label, classes)
        positive = len(classes) - 1 - negative
    if positive == negative:
        raise InputError(f"Class {quoted(classes[negative])} cannot be positive and negative.")
    return positive, negative


def too_many_classes(label: str, classes: Sequence[str]) -> InputError:
    return InputError(
        f"Column {quoted(label)} has {len(classes)} classes: {listed(classes)}. "
        "Set one against the rest with --positive (in Python, positive=)."
    )


def _two_sided(grouping: Grouping, positive: int, negative: int | None, alone: bool) -> Grouping:
    """One class against another or against the rest; or `alone`, to learn what is normal."""
    classes = grouping.names
    if alone:
        others, names = [], [classes[positive]]
    else:
        others = [i for i in range(len(classes)) if i != positive and negative in (None, i)]
        rest = classes[others[0]] if len(others) == 1 else f"not {classes[positive]}"
        names = [rest, classes[positive]]
    side = np.full(len(classes), UNWANTED)
    side[others], side[positive] = 0, len(names) - 1
    return regrouped(grouping, tuple(names), side)


def regrouped(grouping: Grouping, names: tuple[str, ...], new_index: Ints) -> Grouping:
    """With each class sent to its `new_index` among `names`."""
    index = np.where(grouping.index == MISSING, MISSING, new_index[grouping.index])
    return replace(grouping, names=names, index=index)


def _with_usable_classes(
    data: FileData, selection: Selection, grouping: Grouping, canvas: bool
) -> FileData:
    """Say which classes lost every row to gaps, and refuse if too few are left."""
    labels = data.labels
    assert labels is not None
    present = np.unique(labels)
    lost = np.setdiff1d(grouping.index[grouping.index >= 0], present)
    losses = " ".join(_loss(selection, grouping, index) for index in lost[:3])
    trained = np.unique(labels[~data.test])
    if len(present) < 2 and losses:
        raise InputError(f"{losses} That leaves one class: choose other features, or fill them in.")
    notes = filter(None, [data.skipped_summary, losses, _likely_slip(data)])
    data = replace(data, skipped_summary=" ".join(notes))
    if canvas:  # A class with no rows keeps its place, and so every other its colour.
        return data
    if not len(trained):
        raise InputError("Every usable row is a test row, so there is nothing to train on.")
    if len(trained) < 2:
        raise InputError(
            f"Every usable row has the class {quoted(data.class_names[trained[0]])} in column "
            f"{quoted(data.label_name or '')}; two classes are needed."
        )
    names = tuple(data.class_names[index] for index in present)
    return replace(
        data,
        labels=np.searchsorted(present, labels),
        class_names=names,
        schema=replace(data.schema, class_names=names),
    )


def _likely_slip(data: FileData) -> str:
    """A third class with a single row may be another misspelt, and would be fitted unnoticed."""
    assert data.labels is not None
    sizes = np.bincount(data.labels, minlength=len(data.class_names))
    lone = [quoted(data.class_names[index]) for index in np.flatnonzero(sizes == 1)]
    if not lone or (sizes > 1).sum() < 2:
        return ""
    return f"Only one row has the class {listed(lone, 5)}: check its spelling."


def _loss(selection: Selection, grouping: Grouping, index: int) -> str:
    table, rows = selection.table, grouping.index == index
    gaps = {table.column_name(i): table.columns[i].missing[rows] for i in selection.features}
    always = [name for name, missing in gaps.items() if missing.all()]
    sometimes = [name for name, missing in gaps.items() if missing.any()]
    lacks = listed(always) if always else f"one of {listed(sometimes)}"
    return f"Every {quoted(grouping.names[index])} row lacks {lacks}."


def _numbers(table: Table, index: int, rows: Bools) -> Floats:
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
