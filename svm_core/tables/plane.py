"""Two features and two classes, for a canvas that holds no more."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.tables.choice import Choice
from svm_core.tables.dataset import choose_dataset, too_many_classes
from svm_core.tables.export import dataset_csv
from svm_core.tables.table import Table


@dataclass(frozen=True, eq=False)
class Points:
    X: Floats
    y: Floats
    feature_names: tuple[str, ...]
    label_name: str
    class_names: tuple[str, str]
    skipped_rows: tuple[int, ...]
    skipped_summary: str
    choice: Choice
    sheets: tuple[str, ...]
    numeric_columns: tuple[tuple[int, str], ...]
    label_columns: tuple[tuple[int, str], ...]
    classes: tuple[str, ...]
    unused_columns: tuple[str, ...]

    def __iter__(self) -> Iterator[Floats]:
        return iter((self.X, self.y))


def choose_points(tables: Sequence[Table], choice: Choice, *, plane: bool = False) -> Points:
    data, guessed = choose_dataset(tables, choice, canvas=plane), not choice.features
    choice, classes = data.choice, data.classes
    if choice.positive is None:
        if len(classes) > 2 and not plane:
            raise too_many_classes(data.label_name or "", classes)
        choice = replace(choice, positive=classes[0 if len(classes) > 2 else -1])
    if plane and choice.features and (guessed or len(choice.features) != 2):
        if len(choice.features) < 2:
            raise InputError("Two columns of numbers must stand beside the label.")
        choice = replace(choice, features=tuple(choice.features[i] for i in data.plane))
    data = choose_dataset(tables, choice, canvas=plane)
    assert data.labels is not None
    return Points(
        X=data.X[~data.test],
        y=np.where(data.labels[~data.test] == 1, 1.0, -1.0),
        feature_names=data.feature_names,
        label_name=data.label_name or "",
        class_names=(data.class_names[0], data.class_names[1]),
        skipped_rows=data.skipped_rows,
        skipped_summary=data.skipped_summary,
        choice=data.choice,
        sheets=data.offer.sheets,
        numeric_columns=data.offer.numeric_columns,
        label_columns=data.offer.label_columns,
        classes=classes,
        unused_columns=tuple(name for name, _ in data.left_out),
    )


def points_csv(
    X: Floats,
    y: Floats,
    feature_names: Sequence[str],
    class_names: Sequence[str],
    alpha: Floats | None = None,
    f: Floats | None = None,
    slack: Floats | None = None,
    status: Sequence[str] | None = None,
) -> str:
    results = {
        name: [None] * len(y) if values is None else np.asarray(values).tolist()
        for name, values in {"alpha": alpha, "f(x)": f, "slack": slack, "status": status}.items()
    }
    labels = np.where(np.asarray(y) > 0, 1, 0)
    return dataset_csv(np.asarray(X), labels, feature_names, class_names, results=results)
