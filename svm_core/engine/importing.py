"""From the files that a visitor opens to a scene."""

import hashlib
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from svm_core.arrays import Ints
from svm_core.errors import InputError
from svm_core.model.sampling import stratified_sample
from svm_core.model.tasks import CLASSES, NOVELTY, Task
from svm_core.scene import learning, opening, roles, worksheet
from svm_core.scene.dataset import MAX_COLUMNS, MAX_POINTS, Dataset, Label, room_for
from svm_core.scene.lifetimes import Life
from svm_core.scene.projection import Projection
from svm_core.scene.scene import Scene
from svm_core.scene.schema import MAX_NAME
from svm_core.scene.snapshot import solved
from svm_core.scene.source import MAX_NOTES, MAX_SENTENCE, Part, Rival, Source, Use
from svm_core.tables import (
    Choice,
    FileData,
    NoLabelError,
    Table,
    choose_dataset,
    pair_files,
    read_tables,
    with_labels,
)

USES: tuple[Use, ...] = ("train", "labels", "test", "test_labels")
TRAINING_SHARE = 0.75  # of the canvas, at most, when a test file is to follow


class TooManyRows(Exception):
    """The visitor is asked how many to take, and the request comes again with ``field`` set."""

    def __init__(self, field: str, name: str, rows: int, room: int) -> None:
        self.field, self.room = field, room
        super().__init__(f"{name} has {rows:,} rows, and the canvas has room for {room:,} of them.")


@dataclass(frozen=True, eq=False)
class Upload:
    """Those that were opened together, end to end."""

    data: bytes
    parts: tuple[Part, ...]
    encoding: str | None = None  # of those whose bytes leave it open
    pasted: bool = False
    keep_text: bool = False  # of the cells, as they were written

    @classmethod
    def of(cls, name: str, data: bytes, parts: tuple[Part, ...] = ()) -> "Upload":
        """With each part's use, which their names tell unless it is given."""
        parts = parts or (Part(name, len(data)),)
        if sum(part.size for part in parts) != len(data):
            raise InputError("Only part of it arrived. Open it again.")
        if len(parts) == 1:
            parts = (replace(parts[0], use="train"),)
        elif not all(part.use for part in parts):
            pairing = pair_files([part.name for part in parts])
            uses = {getattr(pairing, use): use for use in USES}
            parts = tuple(replace(part, use=uses.get(place)) for place, part in enumerate(parts))
        return cls(data, parts)

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def name(self, use: Use) -> str | None:
        return next((part.name for part in self.parts if part.use == use), None)

    def tables(self, use: Use, labels: Use) -> tuple[Table, ...]:
        tables = self._read(use)
        return with_labels(tables, self._read(labels)) if self.name(labels) else tables

    def _read(self, use: Use) -> tuple[Table, ...]:
        spans = pairwise(accumulate((part.size for part in self.parts), initial=0))
        for part, (start, stop) in zip(self.parts, spans, strict=True):
            if part.use == use:
                data = self.data[start:stop]
                tables = read_tables(data, pasted=self.pasted, keep_text=self.keep_text)
                if self.encoding and tables[0].assumed_encoding:
                    return read_tables(data, encoding=self.encoding, keep_text=self.keep_text)
                return tables
        raise InputError("None of these files holds the rows to train on.")


def sampled(strata: Ints, size: int | None, room: int, field: str, name: str) -> Ints:
    """The rows to take: all, or a stratified sample of the size that was chosen."""
    if room < min(2, len(strata)):
        raise InputError("The canvas is full. Take a smaller sample of the training file.")
    if size is None and len(strata) > room:
        raise TooManyRows(field, name, len(strata), room)
    return stratified_sample(strata, min(size or room, room))


def opened(old: Scene, files: Upload, choice: Choice, sample: int | None) -> Scene:
    """The training file's scene, with the Columns view open on what was guessed."""
    guess, task = _guess(files.tables("train", "labels"), choice)
    table, name = guess.table, files.name("train") or ""
    if len(table.columns) > MAX_COLUMNS:
        raise InputError(
            f"It has {len(table.columns):,} columns; the canvas takes {MAX_COLUMNS:,}."
        )
    uses = {use.number - 1: use for use in guess.offer.columns}
    labels = (index for index, use in uses.items() if use.role == "label" and guess.task is task)
    column = next(labels, None)
    has_classes = column is not None and not task.has_target
    strata = np.zeros(len(table.rows), dtype=np.int64)
    if column is not None and has_classes:
        strata += table.columns[column].classes()[1]
    if table.test is not None:
        strata = 2 * strata + table.test
    filled = np.column_stack([each.numbers != 0 for each in table.columns])
    room = room_for(filled)
    if files.name("test") and room < len(filled):
        room = room_for(filled, share=TRAINING_SHARE)
    rows = sampled(strata, sample, room, "sample", name)

    categories = {index for index, use in uses.items() if use.role == "category"}
    if column is not None and has_classes and table.columns[column].words:
        categories.add(column)
    data = opening.dataset_of(table, rows, categories)
    if column is not None and has_classes:
        data = roles.with_label(data, _label(data, column))
    data = replace(opening.with_second_axis(data), test_file=name if data.test.any() else "")
    features = tuple(index for index, use in uses.items() if use.role in ("feature", "category"))
    settings = old.lasting_settings().changed({"model": task.first_model})
    projection = Projection(features=features)
    if column is not None and task.has_target:
        settings = learning.in_units(settings, learning.decade(data, column))
        projection = Projection(across=int(column == 0), up=column, features=features)
    source = _source(files, guess, len(rows))
    scene = Scene(data, settings, projection, source=source, private=True)
    scene = opening.first_model(scene).after(old, Life.DATA)
    return replace(worksheet.left_if_too_large(scene), view="columns")


def _guess(tables: tuple[Table, ...], choice: Choice) -> tuple[FileData, Task]:
    """Where no column looks like a label, the rows come all the same, and the page asks."""
    try:
        guess = choose_dataset(tables, replace(choice, keep_gaps=True), canvas=True)
    except NoLabelError:
        unlabelled = Choice(sheet=choice.sheet, task=NOVELTY, keep_gaps=True)
        return choose_dataset(tables, unlabelled, canvas=True), CLASSES
    return guess, guess.task


def _label(data: Dataset, column: int) -> Label:
    """The file's classes may be numbers, which a threshold would make nonsense of."""
    label = roles.first_label(data, column)
    if label.above is None:
        return label
    return Label(column, positive=max(roles.values_of(data, column).values()))


def _source(files: Upload, guess: FileData, taken: int) -> Source:
    table, doubt = guess.table, guess.doubt
    return Source(
        name=files.name("train") or "",
        digest=files.digest,
        parts=files.parts,
        sheet=guess.offer.sheet and guess.offer.sheet[:MAX_NAME],
        sheets=tuple(sheet[:MAX_NAME] for sheet in guess.offer.sheets),
        encoding=files.encoding or table.assumed_encoding,
        rows=len(table.rows),
        sample=taken if taken < len(table.rows) else None,
        width=len(table.columns),
        has_header=table.has_header,
        decimal=table.hints.decimal,
        by_column=table.hints.by_column,
        reasons=tuple(
            (use.number - 1, use.why[:MAX_NAME]) for use in guess.offer.columns if use.why
        ),
        notes=tuple(note[:MAX_SENTENCE] for note in guess.notes[:MAX_NOTES]),
        rival=Rival(doubt.number - 1, doubt.task.name, doubt.sentence[:MAX_SENTENCE])
        if doubt
        else None,
    )


def with_choices_of(old: Scene, fresh: Scene) -> Scene:
    """Another sample or code page of the same table, used as it was."""
    data, was = fresh.data, old.data
    if data.X.shape[1] != was.X.shape[1]:
        return fresh
    data = roles.without_label(data)
    for column, (before, now) in enumerate(zip(was.levels, data.levels, strict=True)):
        if before and not now:
            data = roles.as_category(data, column)
        elif now and not before:
            data = roles.as_numbers(data, column)
    if was.label:
        data = roles.with_label(data, _same_label(was, data, was.label))
    if was.weight_column is not None:
        data = roles.with_weights(data, was.weight_column)
    if len(data) == len(was) and not data.test_file:
        data = replace(data, test=was.test)
    projection = replace(old.projection, anchor=None)
    return replace(old, data=data, source=fresh.source, projection=projection).framed()


def _same_label(was: Dataset, data: Dataset, label: Label) -> Label:
    """A level is found by its name or, if that is spelt otherwise now, by its place."""
    values = roles.values_of(data, label.column)

    def same(value: float | None) -> float | None:
        if value is None:
            return None
        spare = min(value, max(values.values()))
        return values.get(roles.value_name(was, label.column, value), spare)

    return replace(label, positive=same(label.positive), negative=same(label.negative))


def served(old: Scene, files: Upload) -> Scene:
    """The scene of the file that a server offers. Nobody is there to choose a sample's size."""
    scene = opened(old, files, Choice(task=None), MAX_POINTS)
    assert scene.source is not None
    scene = replace(scene, source=replace(scene.source, digest=""))
    return scene.framed(solved(scene).extent) if scene.projection.picture == "score" else scene
