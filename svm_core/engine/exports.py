"""The files that the page offers. Scenes and pictures are saved in the browser."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.arrays import Ints
from svm_core.engine.script import sklearn_script
from svm_core.errors import InputError
from svm_core.model.fit import STATUS_NAMES
from svm_core.render.pin_table import pins_csv
from svm_core.scene.predictions import Predictions
from svm_core.scene.roles import value_name
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import Snapshot
from svm_core.tables import Cell, dataset_csv, predictions_csv
from svm_core.tables.text import fold


def csv_text(snapshot: Snapshot) -> str:
    scene, data, target = snapshot.scene, snapshot.scene.data, snapshot.scene.target_column
    # The columns "class" and "weight" say all that these do.
    restated = data.reserved - {target}
    if data.label and data.label.above is not None:
        restated.discard(data.label.column)
    columns = sorted(set(_own_columns(scene)) - restated, key=lambda c: (c == target, c))
    used = {*scene.inputs, target}
    return dataset_csv(
        data.X[:, columns],
        np.where(data.unlabelled, -1, data.labels),
        [data.column_names[column] for column in columns],
        data.class_names,
        results=_results(snapshot),
        weights=data.weights,
        test=data.test,
        levels=[data.levels[column] for column in columns],
        unused=[place for place, column in enumerate(columns) if column not in used],
    )


def _own_columns(scene: Scene) -> list[int]:
    """Without the zeros along which a lone feature lies."""
    used, varies = {*scene.inputs, scene.target_column}, np.count_nonzero(scene.data.X, axis=0)
    return [column for column in range(len(varies)) if varies[column] or column in used]


def predictions_text(snapshot: Snapshot) -> str:
    data, found = snapshot.scene.data, Predictions.of(snapshot)
    if found is None:
        raise InputError("Saving predictions needs rows to predict, and a fit that has converged.")
    has_cells = np.isfinite(found.rows).sum(axis=0)
    fitted = set(snapshot.scene.inputs)
    written = {fold(text.name or f"column {text.place + 1}") for text in data.query_texts}
    header, cells = [], list[Sequence[Cell]]()
    for column in _own_columns(snapshot.scene):
        name = data.column_names[column]
        if has_cells[column] and (column in fitted or fold(name) not in written):
            values = found.rows[:, column].tolist()
            header.append(name)
            cells.append([None if math.isnan(x) else value_name(data, column, x) for x in values])
    for text in sorted(data.query_texts, key=lambda text: text.place):
        header.insert(text.place, text.name)
        cells.insert(text.place, text.cells)
    rows = zip(*cells, strict=True) if cells else [()] * len(found.rows)
    return predictions_csv(header, rows, found.columns(snapshot))


def _results(snapshot: Snapshot) -> dict[str, list[Cell]]:
    """Blank unless the fit converged: the file could not say that its numbers are uncertified."""
    data, training, predictor = snapshot.scene.data, snapshot.training, snapshot.predictor
    has_many = training.spec.task.has_classes and len(data.class_names) > 2
    value = training.spec.task.value_name
    names = ["predicted class", "status"] if has_many else ["alpha", value, "slack", "status"]
    results: dict[str, list[Cell]] = {name: [None] * len(data) for name in names}
    if predictor is None or not predictor.converged:
        return results

    def fill(name: str, rows: Ints, values: NDArray[Any]) -> None:
        for row, cell in zip(rows.tolist(), values.tolist(), strict=True):
            results[name][row] = cell

    train, test = training.train.indices, training.test.indices
    fill("status", train, np.array(STATUS_NAMES)[predictor.status])
    if has_many:
        class_names = np.array(data.class_names, dtype=object)
        fill("predicted class", train, class_names[predictor.predicted.astype(int)])
        fill("predicted class", test, class_names[training.test_predicted.astype(int)])
    else:
        fit = predictor.machines[0].fit
        fill("alpha", train, fit.alpha)
        fill("slack", train, fit.slack)
        fill(value, train, fit.values)
        fill(value, test, training.test_decisions[:, 0])
    return results


EXPORTS: dict[str, tuple[str, Callable[[Snapshot], str]]] = {
    # Without the byte-order mark, Excel garbles names.
    "csv": ("svm-lab-points.csv", lambda snapshot: "\ufeff" + csv_text(snapshot)),
    "predictions": (
        "svm-lab-predictions.csv",
        lambda snapshot: "\ufeff" + predictions_text(snapshot),
    ),
    "pins": ("svm-lab-pinned-fits.csv", lambda snapshot: "\ufeff" + pins_csv(snapshot)),
    "script": ("svm_lab_fit.py", sklearn_script),
}
