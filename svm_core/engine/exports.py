"""The files that the page offers. Scenes and pictures are saved in the browser."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.arrays import Ints
from svm_core.engine.script import sklearn_script
from svm_core.model.fit import STATUS_NAMES
from svm_core.scene.snapshot import Snapshot
from svm_core.tables import dataset_csv
from svm_core.tables.export import Cell


def csv_text(snapshot: Snapshot) -> str:
    data, target = snapshot.scene.data, snapshot.scene.target_column
    columns = sorted(range(data.X.shape[1]), key=lambda column: column == target)  # It goes last.
    return dataset_csv(
        data.X[:, columns],
        data.labels,
        [data.column_names[column] for column in columns],
        data.class_names,
        results=_results(snapshot),
        weights=data.weights,
        test=data.test,
    )


def _results(snapshot: Snapshot) -> dict[str, list[Cell]]:
    """Blank unless the fit converged: the file could not say that its numbers are uncertified."""
    data, training, predictor = snapshot.scene.data, snapshot.training, snapshot.predictor
    has_many = training.spec.task == "classes" and len(data.class_names) > 2
    value = "prediction" if training.spec.task == "regression" else "f(x)"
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
    "script": ("svm_lab_fit.py", sklearn_script),
}
