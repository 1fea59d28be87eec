"""From a file's tables to a scene's rows."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from svm_core.errors import InputError
from svm_core.model.sampling import stratified_sample
from svm_core.scene.dataset import MAX_CELLS, MAX_CLASSES, MAX_COLUMNS, MAX_POINTS, Dataset
from svm_core.scene.projection import Projection
from svm_core.scene.scene import Scene
from svm_core.scene.settings import Settings
from svm_core.scene.source import Source
from svm_core.tables import (
    Choice,
    FileData,
    NoLabelError,
    Schema,
    Table,
    choose_dataset,
    match_test,
    read_tables,
)
from svm_core.tables.choice import Task

WORD_BYTES = 60  # what Python spends on a string beyond its letters
MODEL_FOR = {"classes": "svc", "regression": "svr", "novelty": "one-class"}


@dataclass(frozen=True, eq=False)
class File:
    name: str
    digest: str
    tables: tuple[Table, ...]

    @classmethod
    def read(cls, name: str, data: bytes, *, pasted: bool = False) -> "File":
        return cls(name, hashlib.sha256(data).hexdigest(), read_tables(data, pasted=pasted))

    @cached_property
    def nbytes(self) -> int:
        columns = [column for table in self.tables for column in table.columns]
        words = sum(WORD_BYTES + len(word) for column in columns for word in column.words)
        return words + sum(column.numbers.nbytes + column.codes.nbytes for column in columns)

    def take(self, choice: Choice) -> FileData:
        return choose_dataset(self.tables, choice, canvas=True)


class Files:
    """The one table that a visitor has open. It may be dropped, since the browser has the file."""

    def __init__(self, served: File | None = None) -> None:
        self._served = served  # every visitor's, and never dropped
        self._own: File | None = None
        self._taken: tuple[Source, FileData] | None = None

    @property
    def nbytes(self) -> int:
        taken = self._taken[1].X.nbytes if self._taken else 0
        return taken + (self._own.nbytes if self._own else 0)

    def clear(self) -> None:
        self._own = self._taken = None

    def keep(self, file: File) -> None:
        self._own, self._taken = file, None

    def find(self, source: Source | None) -> File | None:
        held = {file.digest: file for file in (self._served, self._own) if file}
        return held.get(source.digest) if source else None

    def taken(self, source: Source | None) -> FileData | None:
        """What the source's choices take from its file, if that is here and they take anything."""
        file = self.find(source)
        if source is None or file is None or not source.columns:
            return None
        if self._taken is None or self._taken[0] != source:
            self._taken = source, file.take(choice_of(source))
        return self._taken[1]


def choice_of(source: Source) -> Choice:
    features = tuple(column for column in source.columns if column != source.label)
    return Choice(
        sheet=source.sheet,
        features=features or None,
        label=source.label,
        positive=source.positive,
        negative=source.negative,
        task=source.task,
    )


def first_choice(scene: Scene) -> Choice:
    """Guess the task too, unless the visitor has already turned from classes to another."""
    task = cast(Task, scene.settings.task)
    return Choice(task=None if task == "classes" else task)


def load(
    scene: Scene, file: File, choice: Choice, *, axes: Sequence[int] = (), sampled: bool = False
) -> Scene:
    """The scene on the file's rows, with the file's columns ``axes`` on the canvas if given.

    Where the visitor has to decide something first, the rows stay and the source says what.
    """
    chooser_open = scene.with_options({"file.open": True})
    try:
        data = _within_limits(file, file.take(choice), axes)
    except NoLabelError as error:
        sheet = error.offer.sheet if error.offer else None
        question = Source(file.name, file.digest, sheet, choice.task or "classes", waits=str(error))
        return replace(chooser_open, source=question)
    source = _source(file, data, sampled)
    if len(data.X) > MAX_POINTS and not sampled:
        waits = f"The canvas holds {MAX_POINTS:,} points, so nothing is loaded yet."
        return replace(chooser_open, source=replace(source, waits=waits))
    loaded = Scene(
        data=dataset_of(data),
        settings=_settings(scene.settings, data),
        projection=_projection(data, source, axes),
        source=source,
        view=scene.view,
        options={"file.open": True},
    )
    return loaded.on_page_of(scene).framed()


def dataset_of(data: FileData) -> Dataset:
    """A numeric target is the last column. Too many rows give a stratified sample."""
    X, names = data.X, data.feature_names
    if data.target is not None:
        X, names = np.column_stack([X, data.target]), (*names, data.label_name or "target")
    labels = np.ones(len(X), dtype=np.int64) if data.labels is None else data.labels
    rows = stratified_sample(labels, MAX_POINTS)
    return Dataset.of(
        X[rows],
        labels[rows],
        weights=data.weights[rows],
        test=data.test[rows],
        column_names=names,
        class_names=() if data.labels is None else data.class_names,
    )


def with_test_file(scene: Scene, tables: Sequence[Table], training: FileData | None) -> Scene:
    """``training`` is what the scene's own file gave, which says most about how to match."""
    schema = training.schema if training else _schema(scene)
    found = match_test(tables, schema)
    if len(found.X) + len(scene.data) > MAX_POINTS:
        raise InputError(
            f"The canvas holds at most {MAX_POINTS:,} points, and with these test rows it would "
            f"have {len(found.X) + len(scene.data):,}. `svm-lab fit --test` takes more."
        )
    return replace(scene, data=scene.data.extended(dataset_of(found))).framed()


def _schema(scene: Scene) -> Schema:
    data, source = scene.data, scene.source
    names = data.column_names[: len(source.columns)] if source else data.column_names
    clicked = data.column_names == Dataset.column_names  # its columns have no names of their own
    if scene.settings.task != "classes":
        return Schema(names, task="novelty", has_header=not clicked)
    return Schema(names, data.class_names, has_header=not clicked)


def _within_limits(file: File, data: FileData, axes: Sequence[int]) -> FileData:
    """With one class against the rest if there are too many, and only as many columns as fit."""
    choice = data.choice
    if len(data.class_names) > MAX_CLASSES and data.labels is not None:
        choice = replace(choice, positive=data.class_names[-1])
    columns = [int(column) for column in choice.features or ()]
    room = min(MAX_COLUMNS, MAX_CELLS // min(len(data.X), MAX_POINTS)) - 1  # one for a target
    if len(columns) > room:
        shown = [column for column in axes if column in columns] or [columns[n] for n in data.plane]
        kept = list(dict.fromkeys([*shown, *columns]))[:room]
        choice = replace(choice, features=tuple(sorted(kept)))
    return data if choice == data.choice else file.take(choice)


def _source(file: File, data: FileData, sampled: bool) -> Source:
    choice = data.choice
    label = None if choice.label is None else int(choice.label)
    target = [label] if label and data.target is not None else []
    return Source(
        name=file.name,
        digest=file.digest,
        sheet=None if choice.sheet is None else str(choice.sheet),
        task=choice.task or "classes",
        label=label,
        columns=(*map(int, choice.features or ()), *target),
        positive=None if choice.positive is None else str(choice.positive),
        negative=None if choice.negative is None else str(choice.negative),
        sampled=sampled,
        left_out=data.left_out_summary,
    )


def _projection(data: FileData, source: Source, axes: Sequence[int]) -> Projection:
    """It opens on two columns, and fits on those."""
    chosen = [source.columns.index(column) for column in axes if column in source.columns]
    plane = list(dict.fromkeys([*chosen, *data.plane]))
    if data.target is not None:
        target = len(source.columns) - 1
        plane = [next(column for column in plane if column != target), target]
    across, up = (*plane, 1)[:2]  # a single feature lies along a column of zeros
    return Projection(across=across, up=up, features=tuple(sorted(plane[:2])))


def _settings(settings: Settings, data: FileData) -> Settings:
    """A model for the file's task. C and ε are in the target's units, so they start at its size."""
    task = data.choice.task or "classes"
    settings = replace(settings, class_weights=())
    if settings.task != task:
        settings = replace(settings, model=MODEL_FOR[task])
    if data.target is not None and 1e-50 < (spread := float(data.target.std())) < 1e50:
        decade = round(math.log10(spread))
        settings = replace(settings, C=float(f"1e{decade}"), epsilon=float(f"1e{decade - 1}"))
    return settings
