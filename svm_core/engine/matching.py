"""A second file's rows, given the scene's columns: as test rows, or as rows to predict."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svm_core.arrays import Floats
from svm_core.engine.importing import sampled
from svm_core.errors import InputError
from svm_core.model.tasks import CLASSES, NOVELTY, REGRESSION, Task
from svm_core.scene import roles
from svm_core.scene.dataset import QUERY_ROOM, Dataset, QueryText, room_for
from svm_core.scene.edits.queries import Forget, with_queries
from svm_core.scene.learning import with_fewer_rows
from svm_core.scene.opening import MAX_LETTERS, finite
from svm_core.scene.scene import Scene
from svm_core.scene.schema import MAX_NAME
from svm_core.tables import GAP, Hints, Levels, NewRows, Schema, Table, match_rows, match_test
from svm_core.tables.text import counted, fold

Told = tuple[Scene, list[str]]  # with what the visitor should hear of it


def with_test_rows(scene: Scene, tables: Sequence[Table], name: str, sample: int | None) -> Told:
    """They replace the test set. Rows that were held out go back to training."""
    whole = old = roles.with_labels_in_column(scene.data)
    notes = []
    if old.test.any():
        count = counted(int(old.test.sum()), "test row")
        notes.append(
            f"They replace {count}." if old.test_file else f"{count} went back to training."
        )
        old = old.take(~old.test) if old.test_file else replace(old, test=np.zeros(len(old), bool))
    scene = with_fewer_rows(replace(scene, data=whole), old)
    old = scene.data
    answer, columns, schema = _schema(scene)
    found = match_test(tables, schema, keep_gaps=True)
    notes += [found.skipped_summary] if found.skipped_summary else []
    strata = np.zeros(len(found.X), dtype=np.int64) if found.labels is None else found.labels
    data, X = _laid_out(old, columns, found.X, found.levels)
    rows = sampled(strata, sample, room_for(X, old.X), "test_sample", name)
    X = X[rows]
    if np.array_equal(X[:, scene.inputs], old.X[:, scene.inputs], equal_nan=True):
        raise InputError("These are the training rows. Hold some of them out to test on.")
    if answer is not None and found.target is not None:
        X[:, answer] = finite(found.target[rows])
    elif answer is not None:
        X[:, answer] = np.take([*roles.values_of(old, answer).values()], strata[rows])
    weights = found.weights[rows]
    if old.weight_column is not None:
        weights = np.nan_to_num(X[:, old.weight_column], nan=1.0).clip(min=0)
    labels = None if old.label or found.labels is None else strata[rows]
    more = Dataset.of(X, labels, weights=weights, test=np.ones(len(X), dtype=bool))
    data = replace(_labelled(data.extended(more), len(old)), test_file=name)
    taken = (
        f"a sample of {len(X):,} test rows" if len(X) < len(strata) else counted(len(X), "test row")
    )
    return replace(scene, data=data).framed(), [f"{name}: {taken}.", *notes, *found.notes]


def with_rows_to_predict(scene: Scene, tables: Sequence[Table], *, more: bool) -> Told:
    scene = scene if more else Forget().apply(scene)
    old, (_, columns, schema) = scene.data, _schema(scene)
    found = match_rows(tables, schema)
    data, X = _laid_out(old, columns, found.X, found.levels)
    held = old.X if old.queries is None else np.vstack([old.X, old.queries])
    if len(X) > (room := room_for(X, held, QUERY_ROOM)):
        raise InputError(f"It has {len(X):,} rows, and the canvas has room for {room:,} more.")
    texts, notes = _texts(scene, found), [*found.notes]
    if sum(len(cell) + 3 for text in texts for cell in text.cells) > MAX_LETTERS:
        texts, notes = [], [*notes, "Its other columns are too large to keep."]
    return with_queries(replace(scene, data=data, view="predict"), X, texts), notes


def _texts(scene: Scene, found: NewRows) -> list[QueryText]:
    """Its columns that are not fitted. Without a header, those beyond the data's cannot be told."""
    if not found.table.has_header:
        return []
    fitted = {fold(scene.data.column_names[column]) for column in scene.inputs}
    return [
        QueryText(name[:MAX_NAME], place, tuple(row[place][:MAX_NAME] for row in found.cells))
        for place, name in enumerate(found.header)
        if fold(name) not in fitted
    ]


def _schema(scene: Scene) -> tuple[int | None, list[int], Schema]:
    """The column that holds the answers, if one does; the others; and how to find them all."""
    data, source, task = scene.data, scene.source, scene.settings.task
    label = data.label if task.has_classes else None
    answer = label.column if label else scene.target_column
    width = source.width if source else None
    held = range(width or data.X.shape[1])
    # The zeros along which a lone feature lies are in no file.
    columns = [
        c for c in held if c != answer and (width or c in scene.inputs or data.X[:, c].any())
    ]
    kind: Task
    class_names: tuple[str, ...]
    if scene.target_column is not None or (label and label.above is not None):
        kind, class_names = REGRESSION, ()
    elif label:
        kind, class_names = CLASSES, tuple(roles.values_of(data, label.column))
    else:
        kind, class_names = (CLASSES, data.class_names) if task.has_classes else (NOVELTY, ())
    fitted = set(scene.inputs)
    is_named = data.column_names[:2] != Dataset.column_names
    schema = Schema(
        feature_names=tuple(data.column_names[column] for column in columns),
        class_names=class_names,
        label_name=None if answer is None else data.column_names[answer],
        task=kind,
        levels=tuple(data.levels[column] for column in columns),
        optional=tuple(place for place, column in enumerate(columns) if column not in fitted),
        has_header=source.has_header if source and width else is_named,
        width=width,
        hints=Hints(source.decimal, by_column=source.by_column) if source else Hints(),
        positions=(*columns, *([] if answer is None else [answer])) if width else (),
    )
    return answer, columns, schema


def _laid_out(
    data: Dataset, columns: list[int], cells: Floats, levels: Levels
) -> tuple[Dataset, Floats]:
    """The data with any new levels, and the cells in its columns. What is absent is a gap."""
    X = np.full((len(cells), data.X.shape[1]), np.nan)
    X[:, columns] = finite(cells)
    X[:, ~data.X.any(axis=0) & np.isnan(X).all(axis=0)] = 0
    every = list(data.levels)
    for column, own in zip(columns, levels, strict=True):
        if GAP in own[len(every[column]) :]:  # a scene has NaN for it
            codes, gap = X[:, column], own.index(GAP)
            X[:, column] = np.where(codes == gap, np.nan, codes - (codes > gap))
            own = own[:gap] + own[gap + 1 :]
        every[column] = tuple(level[:MAX_NAME] for level in own)
    return replace(data, levels=tuple(every)), X


def _labelled(data: Dataset, start: int) -> Dataset:
    """With classes for the rows from ``start`` on. Those before may have been flipped by hand."""
    if data.label is None:
        return data
    fresh = roles.with_label(data, data.label)
    if fresh.class_names != data.class_names:
        return fresh
    return replace(data, labels=np.append(data.labels[:start], fresh.labels[start:]))
