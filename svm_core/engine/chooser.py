"""The panel that shows what was guessed about a file, and changes it."""

from dataclasses import replace
from typing import Any

from svm_core.engine.importing import File, Files, choice_of, load
from svm_core.errors import InputError
from svm_core.render.blocks import Block, Buttons, Note, Select, Toggle
from svm_core.scene.dataset import MAX_CELLS, MAX_CLASSES, MAX_POINTS
from svm_core.scene.edits.columns import Project
from svm_core.scene.scene import Scene
from svm_core.scene.source import Source
from svm_core.tables import Choice, FileData, offer_of

TASKS = [("classes", "Classes"), ("regression", "A number"), ("novelty", "What is normal")]


def is_open(scene: Scene) -> bool:
    return scene.source is not None and bool(scene.options.get("file.open"))


def blocks(scene: Scene, files: Files) -> list[Block]:
    source, file, data = scene.source, files.find(scene.source), files.taken(scene.source)
    assert source is not None
    heading = Note(f"{source.name}: {len(data.X):,} rows" if data else source.name, "heading")
    if file is None:
        return [heading, Note("Reading the file again…")]
    shown: list[Block] = [heading]
    if source.waits:
        shown.append(Note(source.waits, "warning"))
    if data and len(data.X) > MAX_POINTS:
        sample = f"a stratified sample of {MAX_POINTS:,}"
        offer = Buttons([("sample", f"Load {sample}")])
        shown.append(offer if source.waits else Note(f"The canvas shows {sample}."))
    shown += _selects(scene, source, file, data)
    if data:
        shown += _remarks(scene, source, data)
    return shown


def _selects(scene: Scene, source: Source, file: File, data: FileData | None) -> list[Select]:
    offer = data.offer if data else offer_of(file.tables, source.sheet)
    selects = []
    if len(offer.sheets) > 1:
        selects.append(Select("sheet", "Sheet", source.sheet, [(s, s) for s in offer.sheets]))
    selects.append(Select("task", "Learn", source.task, TASKS))
    if not source.waits:
        across, up = _axes(scene, source)
        selects.append(Select("across", "Horizontal axis", across, offer.numeric_columns))
        if source.task != "regression" and len(offer.numeric_columns) > 1:
            selects.append(Select("up", "Vertical axis", up, offer.numeric_columns))
    unset: list[tuple[Any, str]] = [] if source.label else [(None, "Choose one")]
    if source.task == "regression":
        selects.append(Select("label", "Target", source.label, [*unset, *offer.numeric_columns]))
    if source.task == "classes":
        columns = [*unset, *offer.label_columns]
        selects.append(Select("label", "Label column", source.label, columns))
        selects += _class_selects(source, data.classes) if data else []
    return selects


def _class_selects(source: Source, classes: tuple[str, ...]) -> list[Select]:
    named: list[tuple[Any, str]] = [(name, name) for name in classes]
    if len(classes) <= 2:
        return [Select("positive", "Green class", source.positive or classes[-1], named)]
    every = [(None, "Every class its own colour")] if len(classes) <= MAX_CLASSES else []
    selects = [Select("positive", "Green class", source.positive, [*every, *named])]
    if source.positive is not None:
        others = [(None, "All the rest"), *(each for each in named if each[0] != source.positive)]
        selects.append(Select("negative", "Pink class", source.negative, others))
    return selects


def _remarks(scene: Scene, source: Source, data: FileData) -> list[Block]:
    shown: list[Block] = []
    columns = len(source.columns)
    if columns > 2 and not source.waits:
        count = columns - 1 if source.task == "regression" else columns
        on_all = len(scene.projection.features) == columns
        shown.append(Toggle("all", f"Fit on all {count:,} features", on_all))
    if len(data.classes) > MAX_CLASSES and source.task == "classes":
        shown.append(
            Note(f"The canvas shows {MAX_CLASSES} classes at most, so one is singled out.")
        )
    if min(len(data.X), MAX_POINTS) * (columns + 2) > MAX_CELLS:
        shown.append(Note(f"The canvas holds {MAX_CELLS:,} values, so columns may be left out."))
    if data.skipped_summary:
        shown.append(Note(data.skipped_summary, "warning"))
    if source.left_out:
        shown.append(Note(source.left_out))
    return shown


def _axes(scene: Scene, source: Source) -> list[int | None]:
    """The file's columns on the canvas's axes."""
    return [source.columns[n] if n < len(source.columns) else None for n in scene.axes]


def choose(scene: Scene, files: Files, option: str, value: Any) -> Scene:
    """With one guess changed, and those that depend on it made afresh."""
    source, file = scene.source, files.find(scene.source)
    if source is None or file is None:
        raise InputError("Open the file again to change what is taken from it.")
    if option == "all":
        features = range(scene.data.X.shape[1]) if value else scene.axes
        return Project(features=tuple(features)).apply(scene)
    axes = [] if source.waits else [column for column in _axes(scene, source) if column]
    if option == "sample":
        return load(scene, file, choice_of(source), sampled=True)
    selects = {each.option: each for each in _selects(scene, source, file, files.taken(source))}
    if option not in selects:
        raise InputError(f"The file has no choice {option!r:.40}.")
    if value not in [offered for offered, _ in selects[option].choices]:
        raise InputError(f"{value!r:.40} is not on offer for {selects[option].label}.")

    if option in ("across", "up"):
        if value in source.columns and value != source.label:  # no row changes, so edits stay
            column = source.columns.index(value)
            return (Project(across=column) if option == "across" else Project(up=column)).apply(
                scene
            )
        axes = [value, *axes[1:]] if option == "across" else [axes[0], value]
    choice = _changed(source, option, value)
    if option == "sheet":
        axes = []
    return load(scene, file, choice, axes=axes, sampled=source.sampled)


def _changed(source: Source, option: str, value: Any) -> Choice:
    old = choice_of(source)
    if option == "sheet":
        return Choice(sheet=value, task=None)
    if option == "task":
        return Choice(sheet=old.sheet, task=value)
    if option == "label":
        return Choice(sheet=old.sheet, label=value, task=old.task)
    if option == "positive":
        return replace(old, positive=value, negative=None)
    if option == "negative":
        return replace(old, negative=value)
    # An axis gets a column that was left out, or that was the label.
    features = tuple(sorted({*map(int, old.features or ()), value}))
    if value == source.label:
        return Choice(sheet=old.sheet, features=features, task=old.task)
    return replace(old, features=features)
