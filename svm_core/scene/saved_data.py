"""A data set as a saved scene holds it."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from svm_core.scene.dataset import Dataset, check_size
from svm_core.scene.schema import Index, Name, Number, Record
from svm_core.scene.settings import Weight

ARRAYS = ("X", "labels", "weights", "test")


class SavedData(Record):
    column_names: Annotated[tuple[Name, ...], Field(min_length=2)]
    class_names: Annotated[tuple[Name, ...], Field(min_length=2)]
    X: list[list[Number]]
    labels: list[Index]
    weights: list[Weight]
    test: list[bool]

    @model_validator(mode="after")
    def _agree(self) -> Self:
        check_size(len(self.X), len(self.column_names))
        if any(len(row) != len(self.column_names) for row in self.X):
            raise ValueError("each row of X must have a value for each column")
        if any(len(getattr(self, name)) != len(self.X) for name in ARRAYS):
            raise ValueError("X, labels, weights and test must be equally long")
        if max(self.labels, default=0) >= len(self.class_names):
            raise ValueError("each label must be the index of one of class_names")
        return self

    def dataset(self) -> Dataset:
        X = np.reshape(self.X, (-1, len(self.column_names)))
        return Dataset.of(**{**dict(self), "X": X})
