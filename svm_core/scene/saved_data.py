"""A data set as a saved scene holds it."""

from typing import Annotated, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from svm_core.arrays import Floats
from svm_core.scene.dataset import MAX_POINTS, Dataset, Label, QueryText, check_size
from svm_core.scene.schema import Index, Name, Number, Record
from svm_core.scene.settings import Weight

ARRAYS = ("X", "labels", "weights", "test")
# None is a gap. Turning each row into an array as it comes lets other threads run in between.
Row = Annotated[list[Number | None], AfterValidator(lambda row: np.array(row, dtype=float))]
Cells = list[Row]


class SavedData(Record):
    """Format 2 has only the fields without a default."""

    column_names: Annotated[tuple[Name, ...], Field(min_length=2)]
    class_names: Annotated[tuple[Name, ...], Field(min_length=2)]
    X: Cells
    labels: list[Index]
    weights: list[Weight]
    test: list[bool]
    levels: tuple[Annotated[tuple[Name, ...], Field(max_length=MAX_POINTS)], ...] = ()
    label: Label | None = None
    weight_column: Index | None = None
    test_file: Name = ""
    queries: Cells | None = None
    query_texts: tuple[QueryText, ...] = ()

    @model_validator(mode="after")
    def _agree(self) -> Self:
        width = len(self.column_names)
        check_size(len(self.X), width)
        if any(len(row) != width for row in (*self.X, *(self.queries or ()))):
            raise ValueError("each row of X must have a value for each column")
        if any(len(getattr(self, name)) != len(self.X) for name in ARRAYS):
            raise ValueError("X, labels, weights and test must be equally long")
        if max(self.labels, default=0) >= len(self.class_names):
            raise ValueError("each label must be the index of one of class_names")
        if any(len(text.cells) != len(self.queries or ()) for text in self.query_texts):
            raise ValueError("each of query_texts must have a cell for each row of queries")
        if len(self.levels) not in (0, width):
            raise ValueError("levels must have a list for each column")
        if max(self.weight_column or 0, self.label.column if self.label else 0) >= width:
            raise ValueError("the label and the weights must come from one of the columns")
        if self.label:
            _check_label(self.label, len(self.levels[self.label.column]) if self.levels else 0)
        return self

    def dataset(self) -> Dataset:
        width = len(self.column_names)
        return Dataset(
            X=_array(self.X, width),
            labels=np.array(self.labels, dtype=np.int64),
            weights=np.array(self.weights, dtype=float),
            test=np.array(self.test, dtype=bool),
            column_names=self.column_names,
            class_names=self.class_names,
            levels=self.levels or ((),) * width,
            label=self.label,
            weight_column=self.weight_column,
            test_file=self.test_file,
            query_texts=self.query_texts,
            queries=_array(self.queries, width) if self.queries else None,
        )


def _array(cells: Cells, width: int) -> Floats:
    return np.array(cells, dtype=float).reshape(-1, width)


def _check_label(label: Label, levels: int) -> None:
    sides = {label.positive, label.negative} - {None}
    if label.positive is None and sides:
        raise ValueError("a label with a negative class needs a positive one")
    if levels and (label.above is not None or not sides <= set(range(levels))):
        raise ValueError("a label from a category can only name its levels")
