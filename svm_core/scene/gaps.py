"""Which rows a fit passes over, and why. The page's state/table.js finds the same rows."""

import numpy as np

from svm_core.arrays import Bools
from svm_core.scene.scene import Scene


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
    gaps, skipped = np.isnan(scene.data.X), unlabelled_rows(scene)
    return skipped | gaps[:, needed_columns(scene)].any(axis=1) if gaps.any() else skipped
