"""From tables and a choice of columns and classes to a data set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.caching import cached_property
from svm_core.errors import InputError
from svm_core.model.tasks import CLASSES, Task
from svm_core.tables.choice import Choice
from svm_core.tables.coding import GAP, Levels
from svm_core.tables.columns.label import Doubt
from svm_core.tables.columns.selection import Offer, Selection, select
from svm_core.tables.columns.sheets import fingerprint
from svm_core.tables.columns.threshold import Threshold
from svm_core.tables.rows.classes import UNWANTED, Grouping, sides
from svm_core.tables.rows.notes import likely_slips, likely_sources, lost_class, notes_on
from svm_core.tables.table import NO_HINTS, Column, Hints, Table, checked_weights
from svm_core.tables.text import counted, listed, quoted


@dataclass(frozen=True)
class Schema:
    """What a test file, or one of rows to predict, has to match."""

    feature_names: tuple[str, ...]
    class_names: tuple[str, ...] = ()
    label_name: str | None = None
    task: Task = CLASSES
    levels: Levels = ()
    threshold: Threshold | None = None
    optional: tuple[int, ...] = ()  # Features that it may lack. They come back as NaN.
    # The rest is known only of a data set that came from a file.
    other_classes: tuple[str, ...] | None = None  # Lumped together as the rest, or set aside.
    has_header: bool = True
    width: int | None = None
    positions: tuple[int, ...] = ()  # Of the features and then the label, 0-based.
    sheet: int | None = None  # The fingerprint of the training sheet.
    hints: Hints = NO_HINTS


@dataclass(frozen=True, eq=False)
class FileData:
    """The usable rows of a file, test rows included, and an account of all else in it."""

    selection: Selection
    X: Floats  # A category is one column, of indices into its levels.
    feature_names: tuple[str, ...]
    levels: Levels
    labels: Ints | None  # Indices into class_names.
    class_names: tuple[str, ...]
    classes: tuple[str, ...]  # All that the label column holds.
    target: Floats | None
    weights: Floats
    test: Bools
    rows: Ints  # Their numbers in the file.
    choice: Choice  # With every guess filled in.
    skipped_rows: tuple[int, ...]  # Rows with missing values, numbered as in the file.
    skipped_summary: str  # A sentence on those, and one on any class that they empty.
    notes: tuple[str, ...]  # Whatever else was assumed or passed over.

    @property
    def table(self) -> Table:
        return self.selection.table

    @property
    def task(self) -> Task:
        return self.selection.task

    @property
    def doubt(self) -> Doubt | None:
        return self.selection.doubt

    @property
    def label_name(self) -> str | None:
        label = self.selection.label
        return None if label is None else self.table.column_name(label)

    @cached_property
    def offer(self) -> Offer:
        return self.selection.offer

    @cached_property
    def left_out(self) -> tuple[tuple[str, str], ...]:
        """Each unused column's name, and why."""
        table = self.table
        return tuple(
            (table.column_name(i), why)
            for i, why in sorted(self.selection.left_out.items())
            if table.columns[i].name or table.columns[i].gaps < len(table.rows)
        )

    @property
    def left_out_summary(self) -> str:
        reasons = [f"{name} ({why})" for name, why in self.left_out]
        return f"Left out {counted(len(reasons), 'column')}: {listed(reasons)}." if reasons else ""

    @cached_property
    def schema(self) -> Schema:
        selection, label = self.selection, self.selection.label
        return Schema(
            feature_names=self.feature_names,
            class_names=self.class_names,
            label_name=self.label_name,
            task=self.task,
            levels=self.levels,
            threshold=selection.threshold,
            other_classes=tuple(name for name in self.classes if name not in self.class_names),
            has_header=self.table.has_header,
            width=len(self.table.columns),
            positions=(*selection.features, *([] if label is None else [label])),
            sheet=fingerprint(self.table),
            hints=self.table.hints,
        )


def choose_dataset(tables: Sequence[Table], choice: Choice, *, canvas: bool = False) -> FileData:
    """For the `canvas`, allow a single class, and leave out columns that would cost many rows."""
    selection = select(tables, choice, canvas)
    label, task = selection.label, selection.task
    picks_classes = choice.positive is not None or choice.negative is not None
    if picks_classes and (label is None or task.has_target):
        raise InputError("A positive or negative class needs a column of classes as the label.")
    if label is None or not (task.has_classes or picks_classes or selection.threshold):
        return assemble(selection, None, choice)

    grouping = Grouping.of(selection, label)
    classes = grouping.every_class
    positive, negative = sides(classes, choice, selection.table.column_name(label))
    if selection.threshold and positive is None and not task.supervised:
        positive = 1
    if positive is not None:
        grouping = grouping.two_sided(positive, negative, alone=not task.supervised)
    named = replace(
        choice,
        positive=None if positive is None else classes[positive],
        negative=None if negative is None else classes[negative],
    )
    data = assemble(selection, grouping, named)
    return _with_usable_classes(data, grouping, canvas) if task.has_classes else data


def assemble(selection: Selection, grouping: Grouping | None, choice: Choice) -> FileData:
    """Cut out the rows that are wanted and complete."""
    table, label, weight, task = selection.table, selection.label, selection.weight, selection.task
    numeric = [i for i in selection.features if i not in selection.categories]
    needed = [] if choice.keep_gaps else list(numeric)
    needed += [i for i in (label if task.supervised else None, weight) if i is not None]
    wanted = np.ones(len(table.rows), bool)
    if grouping and task.supervised:
        wanted = grouping.index != UNWANTED
    elif grouping:  # A one-class model learns from one class, and is tested on all.
        wanted = (grouping.index >= 0) | ~table.training
    gappy = [i for i in needed if table.columns[i].gaps and table.columns[i].missing[wanted].any()]
    kept = wanted.copy()
    for index in gappy:
        kept &= ~table.columns[index].missing
    if not kept.any():
        names = listed([table.column_name(i) for i in gappy or needed])
        raise InputError(f"No row has a value in all of these columns: {names}.")

    X, levels = np.empty((len(selection.features), kept.sum())), []
    for place, index in enumerate(selection.features):
        own: tuple[str, ...] = ()
        if index in selection.categories:
            own, X[place] = level_codes(table.columns[index], kept)
        else:
            X[place] = table.finite_numbers(index, kept)
        levels.append(own)
    weights = np.ones(kept.sum()) if table.weights is None else table.weights[kept]
    if weight is not None:
        weights = weights * checked_weights(table.finite_numbers(weight, kept), table.rows[kept])
    skipped = tuple(table.rows[wanted & ~kept].tolist())
    lacked = listed([table.column_name(i) for i in gappy], 5)
    summary = (
        f"Skipped {counted(len(skipped), 'row')} with a gap in {lacked}: {listed(skipped, 20)}."
    )
    has_target = task.has_target and label is not None
    return FileData(
        selection=selection,
        X=np.ascontiguousarray(X.T),
        feature_names=tuple(map(table.column_name, selection.features)),
        levels=tuple(levels),
        labels=grouping.index[kept] if grouping and task.has_classes else None,
        class_names=grouping.names if grouping else (),
        classes=grouping.every_class if grouping else (),
        target=table.finite_numbers(label or 0, kept) if has_target else None,
        weights=weights,
        test=~table.training[kept],
        rows=table.rows[kept].astype(np.int64),
        choice=_filled(choice, selection),
        skipped_rows=skipped,
        skipped_summary=summary if skipped else "",
        notes=notes_on(table, [*selection.categories, *([] if label is None else [label])]),
    )


def level_codes(column: Column, rows: Bools) -> tuple[tuple[str, ...], Ints]:
    """The levels that these rows have, a gap last, and each row's index among them."""
    names, index = column.classes()
    if GAP not in names:
        names += (GAP,)
    present, codes = np.unique(
        np.where(index < 0, names.index(GAP), index)[rows], return_inverse=True
    )
    return tuple(names[i] for i in present), codes


def _filled(choice: Choice, selection: Selection) -> Choice:
    def number(index: int | None) -> int | None:
        return None if index is None else index + 1

    threshold = selection.threshold
    return replace(
        choice,
        sheet=selection.table.name or None,
        features=tuple(i + 1 for i in selection.features),
        label=number(selection.label),
        exclude=tuple(i + 1 for i, why in selection.left_out.items() if why == "excluded"),
        task=selection.task,
        threshold=f"{threshold.sign} {threshold.cut!r}" if threshold else None,
        weights=number(selection.weight),
        categorical=tuple(i + 1 for i in sorted(selection.categories)),
    )


def _with_usable_classes(data: FileData, grouping: Grouping, canvas: bool) -> FileData:
    """Say which classes lost every row to gaps, and refuse if too few are left."""
    labels = data.labels
    assert labels is not None
    present = np.unique(labels)
    lost = np.setdiff1d(grouping.index[grouping.index >= 0], present)
    losses = " ".join(lost_class(data.selection, grouping, index) for index in lost[:3])
    trained = np.unique(labels[~data.test])
    if len(present) < 2 and losses:
        raise InputError(f"{losses} That leaves one class: choose other features, or fill them in.")
    data = replace(
        data,
        skipped_summary=f"{data.skipped_summary} {losses}".strip(),
        notes=(
            *data.notes,
            *likely_slips(labels, data.class_names),
            *likely_sources(data.selection, data.X, labels),
        ),
    )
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
    return replace(data, labels=np.searchsorted(present, labels), class_names=names)
