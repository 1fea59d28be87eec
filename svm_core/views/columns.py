"""Columns: how a table is used, and what was guessed about its file."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from svm_core.model.tasks import TASKS
from svm_core.render.blocks import Block, Fold, Note
from svm_core.render.needs import Need
from svm_core.render.requesting import RequestButtons, RequestField, RequestMenu, Sent
from svm_core.render.view import Drawing, Options, Studied, View
from svm_core.scene import roles
from svm_core.scene.dataset import MAX_CLASSES, Label
from svm_core.scene.gaps import gap_sentences
from svm_core.scene.opening import needs_scaling
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import Snapshot
from svm_core.scene.source import Source
from svm_core.tables import ENCODINGS
from svm_core.tables.text import counted

MAX_CHOICES = 100
PAIRS = "Files of training rows, test rows and their labels can be opened all at once."
TESTING = RequestButtons([("Hold out 30%", {"op": "split"}), ("Test on a file", {"pick": "test"})])


@dataclass(frozen=True)
class ColumnList(Block):
    """sidebar/column-list.js takes the columns from the scene that the browser holds."""


def _is_table(snapshot: Snapshot) -> bool:
    return snapshot.scene.source is not None or snapshot.scene.data.X.shape[1] > 2


class Columns(View):
    slug, title = "columns", "Columns"
    summary = "The label, features, categories and gaps"
    needs = (Need(_is_table, "a file, or a data set with more than two columns"),)
    safe_when_hidden = True

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        scene, source = snapshot.scene, snapshot.scene.source
        tasks = [(task.title, {"op": "learn", "task": name}) for name, task in TASKS.items()]
        blocks: list[Block] = [
            *_heading(snapshot),
            *_questions(scene, options),
            *(_reading(source) if source else ()),
            RequestMenu("Learn", list(TASKS).index(scene.settings.task.name), tasks),
        ]
        if scene.data.label and scene.settings.task.has_classes:
            blocks += _classes(scene, scene.data.label)
        blocks += [*_gaps(scene), *_remarks(snapshot)]
        if source and snapshot.predictor and not scene.data.test.any():
            blocks.append(TESTING)
        blocks.append(ColumnList())
        if source and source.digest and source.parts:
            labels = RequestButtons([("Take the labels from another file", _pick_labels(source))])
            blocks.append(Fold("More files", [labels, Note(PAIRS)]))
        return Drawing(blocks)


def _learnt(scene: Scene) -> int | None:
    """The column of the label or the target."""
    label = scene.data.label
    return label.column if label and scene.settings.task.has_classes else scene.target_column


def _heading(snapshot: Snapshot) -> Iterator[Block]:
    scene, training = snapshot.scene, snapshot.training
    sizes = [counted(len(training.train), "training row")]
    sizes += [counted(len(training.test), "test row")] if len(training.test) else []
    learnt, features = _learnt(scene), counted(len(scene.inputs), "feature")
    if scene.source:
        yield Note(scene.source.name, "heading")
    what = features if learnt is None else f"“{scene.data.column_names[learnt]}” from {features}"
    yield Note(f"{what}, on {' and '.join(sizes)}.")


def _again(source: Source, **changes: Any) -> Sent:
    """The request that reads the file once more."""
    where = {"upload": source.digest} if source.digest else {"served": True}
    kept = ("name", "sheet", "encoding", "sample", "test_sample")
    parts = [asdict(part) for part in source.parts]
    return {
        "op": "file",
        **where,
        "parts": parts,
        **{k: getattr(source, k) for k in kept},
        **changes,
    }


def _pick_labels(source: Source) -> Sent:
    return {"pick": "labels", "beside": _again(source)}


def _questions(scene: Scene, options: Options) -> Iterator[Block]:
    data, source = scene.data, scene.source
    if source is None:
        return
    if source.width is None:
        yield Note("Only some of the file's columns are here.")
        yield RequestButtons([("Read them all", _again(source))])
    elif scene.settings.task.has_classes and not data.label and len(np.unique(data.labels)) < 2:
        yield Note("Which column is the label? Give it that role below.", "warning")
        if source.digest:
            yield RequestButtons([("The labels are in another file", _pick_labels(source))])
    elif (
        scene.settings.task.has_classes
        and data.label
        and len(roles.values_of(data, data.label.column)) < 2
    ):
        yield Note("Every row has the same label. Choose another, or learn One-class.", "warning")
    elif (rival := source.rival) and rival.column < source.width and not options.flag("answered"):
        taken = _learnt(scene)
        if taken is not None and taken != rival.column:
            other = _again(source, label=rival.column, task=rival.task)
            keep = {"op": "options", "values": {"columns.answered": True}}
            names = data.column_names
            yield Note(rival.sentence, "warning")
            yield RequestButtons(
                [(f"Keep {names[taken]}", keep), (f"Use {names[rival.column]}", other)]
            )


def _reading(source: Source) -> Iterator[Block]:
    """The choices for which the file is read again."""
    if len(source.sheets) > 1 and source.sheet in source.sheets:
        sheets = [(sheet, _again(source, sheet=sheet, sample=None)) for sheet in source.sheets]
        yield RequestMenu("Sheet", source.sheets.index(source.sheet), sheets)
    if source.encoding:
        pages = [
            (text, _again(source, encoding=key, again=True)) for key, text in ENCODINGS.items()
        ]
        yield RequestMenu("Code page", list(ENCODINGS).index(source.encoding), pages)
    if source.sample is not None:
        yield RequestField("Sample size", str(source.sample), _again(source, again=True), "sample")
        yield Note(f"A stratified sample of the file's {source.rows:,} rows.")


def _classes(scene: Scene, label: Label) -> Iterator[Block]:
    data, column = scene.data, label.column
    values, name = roles.values_of(data, column), data.column_names[column]
    request = {"op": "label", "column": column}
    named = {value: key for key, value in values.items()}
    offered = list(values) if len(values) <= MAX_CHOICES else []
    choices: list[tuple[str, Sent]] = [(key, {**request, "positive": key}) for key in offered]
    if label.positive is not None and not offered:
        choices.append((data.class_names[-1], {**request, "positive": data.class_names[-1]}))
    positive = data.class_names[-1] if label.positive is not None or len(values) == 2 else None
    chosen = next((place for place, (key, _) in enumerate(choices) if key == positive), -1)
    if len(values) != 2 and (len(values) <= MAX_CLASSES or label == Label(column)):
        chosen = len(choices) if label == Label(column) else chosen
        choices.append(("Every class its own colour", request))
    if label.above is not None or (len(values) > 2 and roles.has_numbers(data, column)):
        chosen = chosen if label.above is None else len(choices)
        choices.append(("Above a threshold", {**request, "above": "median"}))
    yield RequestMenu("Green class", chosen, choices)
    if label.above is not None:
        yield RequestField(f"{name} above", data.shown(column, label.above, 10), request, "above")
        yield Note("Type a number, “median” or “mean”.")
    elif label.positive is not None and len(offered) > 2:
        sided = {**request, "positive": positive}
        others = [None, *(key for key in offered if key != positive)]
        pinks = [(key or "All the rest", {**sided, "negative": key}) for key in others]
        negative = None if label.negative is None else named.get(label.negative)
        yield RequestMenu("Pink class", others.index(negative), pinks)
    if len(values) > MAX_CLASSES and label.above is None:
        yield Note(f"The canvas shows {MAX_CLASSES} classes at most, so one is singled out.")


def _gaps(scene: Scene) -> Iterator[Block]:
    numbers = [column for column in scene.inputs if not scene.data.levels[column]]
    if np.isnan(scene.data.X[:, numbers]).any():
        ways = {"Skip the row": False, "Fill with the mean": True}
        choices = [
            (text, {"op": "set", "values": {"fill_gaps": way}}) for text, way in ways.items()
        ]
        yield RequestMenu("Gaps", int(scene.settings.fill_gaps), choices)
    if sentences := gap_sentences(scene):
        yield Note(" ".join(sentences), "warning")


def _remarks(snapshot: Snapshot) -> Iterator[Block]:
    scene, training = snapshot.scene, snapshot.training
    tested = scene.data.X[training.test.indices][:, scene.inputs]
    sentences = [training.coding.unseen(tested), *(scene.source.notes if scene.source else ())]
    if (scaler := scene.settings.scaler) and needs_scaling(training):
        sentences.insert(0, f"The features are {scaler.adjective}, as their scales differ widely.")
    if text := " ".join(filter(None, sentences)):
        yield Note(text)


VIEW = Columns()
