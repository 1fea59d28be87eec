"""Which rows a fit passes over, and why. The page's state/table.js finds the same rows."""

import numpy as np

from svm_core.arrays import Bools
from svm_core.scene.scene import Scene
from svm_core.tables.text import counted, listed


def needed_columns(scene: Scene) -> list[int]:
    """Those in which a gap costs the row. In a category, a gap is a level of its own."""
    target = [] if scene.target_column is None else [scene.target_column]
    if scene.settings.fill_gaps:
        return target
    return [*(column for column in scene.inputs if not scene.data.levels[column]), *target]


def unlabelled_rows(scene: Scene) -> Bools:
    data = scene.data
    return data.unlabelled if scene.settings.task.has_classes else np.zeros(len(data), dtype=bool)


def skipped_rows(scene: Scene) -> Bools:
    skipped = unlabelled_rows(scene)
    if scene.data.has_gaps:
        skipped = skipped | np.isnan(scene.data.X)[:, needed_columns(scene)].any(axis=1)
    return skipped


def gap_sentences(scene: Scene) -> list[str]:
    """Which rows are skipped or filled in, and for which columns."""
    data, sentences = scene.data, []
    unlabelled = unlabelled_rows(scene)
    if data.label and unlabelled.any():
        name = data.column_names[data.label.column]
        why = "of neither class" if data.label.negative is not None else f"with no {name}"
        sentences.append(f"Skipped {_rows(scene, unlabelled)} {why}.")
    if not data.has_gaps:
        return sentences
    gaps, needed = np.isnan(data.X), needed_columns(scene)
    filled = [c for c in scene.inputs if c not in needed and not data.levels[c]]
    for columns, text in (
        (needed, "Skipped {} with a gap in {}."),
        (filled, "Filled in the training mean for {} with a gap in {}."),
    ):
        own = gaps[:, columns] & ~unlabelled[:, None]
        if own.any():
            names = [data.column_names[columns[place]] for place in np.flatnonzero(own.any(axis=0))]
            sentences.append(text.format(_rows(scene, np.any(own, axis=1)), listed(names, 5)))
    return sentences


def _rows(scene: Scene, chosen: Bools) -> str:
    tests = int((chosen & scene.data.test).sum())
    counts = ((int(chosen.sum()) - tests, "row"), (tests, "test row"))
    return " and ".join(counted(count, noun) for count, noun in counts if count)
