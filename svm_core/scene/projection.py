"""Which columns a scene fits and shows."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, with_config

from svm_core.errors import InputError
from svm_core.scene.dataset import MAX_COLUMNS
from svm_core.scene.schema import NO_EXTRAS, Index, Number

Columns = Annotated[tuple[Index, ...], Field(min_length=1, max_length=MAX_COLUMNS)]
Picture = Literal["slice", "score"]


@with_config(NO_EXTRAS)
@dataclass(frozen=True)
class Projection:
    """Which columns the fit uses, and how the canvas shows them."""

    across: Index = 0
    up: Index = 1  # under regression, this is the target
    features: Columns = (0, 1)
    picture: Picture = "slice"
    anchor: tuple[Number, ...] | None = None  # where a slice holds the rest; None: at the means
    machine: Index | None = None  # with many classes, the one whose margins show

    def check(self, columns: int) -> None:
        if max(self.across, self.up, *self.features) >= columns:
            raise InputError(f"The data has only {columns:,} columns, counted from 0.")
        if self.across == self.up or len(set(self.features)) < len(self.features):
            raise InputError("A column may be on only one axis, and a feature only once.")
        if self.anchor is not None and len(self.anchor) != columns:
            raise InputError("A slice's anchor needs a value for each column.")
