"""A file on its way in, and the runner that shows and changes what was guessed about it."""

from dataclasses import dataclass, replace
from typing import Any

from svm_core.errors import InputError
from svm_core.model.sampling import stratified_sample
from svm_core.render.blocks import Block, Buttons, Note, Select
from svm_core.scene import edits
from svm_core.scene.scene import MAX_POINTS, Scene
from svm_core.tables import Choice, Points, Table, choose_points, read_tables


@dataclass(frozen=True, eq=False)
class Import:
    name: str
    tables: tuple[Table, ...]
    points: Points
    sampled: bool = False

    @classmethod
    def read(cls, name: str, data: bytes) -> "Import":
        tables = read_tables(data)
        return cls(name, tables, choose_points(tables, Choice(), plane=True))

    @property
    def too_many(self) -> bool:
        return len(self.points.y) > MAX_POINTS and not self.sampled

    def onto(self, scene: Scene) -> Scene:
        if self.too_many:
            return scene
        points, rows = self.points, stratified_sample(self.points.y, MAX_POINTS)
        X, y = points.X[rows], points.y[rows]
        return edits.with_data(scene, X, y, points.feature_names, points.class_names)

    def choose(self, option: Any, value: Any) -> "Import":
        """With one guess changed, and those that depend on it made afresh."""
        if option == "sample":
            return replace(self, sampled=True)
        selects = {block.option: block for block in self.blocks() if isinstance(block, Select)}
        if not isinstance(option, str) or option not in selects:
            raise InputError(f"The file has no choice {option!r:.40}.")
        if value not in [offered for offered, _ in selects[option].choices]:
            raise InputError(f"{value!r:.40} is not on offer for {selects[option].label}.")
        old = self.points.choice
        assert old.features is not None  # the reader fills in what it guessed
        across, up = old.features
        if option == "sheet":
            choice = Choice(sheet=value)
        elif option == "label":
            choice = Choice(old.sheet, None if value in (across, up) else old.features, value)
        elif option == "positive":
            choice = replace(old, positive=value, negative=None)
        elif option == "negative":
            choice = replace(old, negative=value)
        else:
            moved, other = (across, up) if option == "across" else (up, across)
            pair = (value, moved if value == other else other)
            features = pair if option == "across" else pair[::-1]
            choice = (
                Choice(old.sheet, features)
                if value == old.label
                else replace(old, features=features)
            )
        return replace(self, points=choose_points(self.tables, choice, plane=True))

    def blocks(self) -> list[Block]:
        points, choice = self.points, self.points.choice
        across, up = choice.features or (None, None)
        blocks: list[Block] = [Note(f"{self.name}: {len(points.y):,} rows", "heading")]
        if self.too_many:
            blocks += [
                Note(
                    f"The canvas holds {MAX_POINTS:,} points, so nothing is loaded yet.", "warning"
                ),
                Buttons([("sample", f"Load a stratified sample of {MAX_POINTS:,}")]),
            ]
        elif len(points.y) > MAX_POINTS:
            blocks.append(Note(f"The canvas shows a stratified sample of {MAX_POINTS:,}."))
        if len(points.sheets) > 1:
            blocks.append(Select("sheet", "Sheet", choice.sheet, [(s, s) for s in points.sheets]))
        classes = [(name, name) for name in points.classes]
        blocks += [
            Select("across", "Horizontal axis", across, points.numeric_columns),
            Select("up", "Vertical axis", up, points.numeric_columns),
            Select("label", "Label column", choice.label, points.label_columns),
            Select("positive", "Green class", choice.positive, classes),
        ]
        if len(classes) > 2:
            others = [(None, "All the rest"), *(c for c in classes if c[0] != choice.positive)]
            blocks.append(Select("negative", "Pink class", choice.negative, others))
        if points.skipped_summary:
            blocks.append(Note(points.skipped_summary, "warning"))
        return blocks
