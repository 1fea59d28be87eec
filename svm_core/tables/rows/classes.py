"""The classes to fit, which may lump or leave out some of the label column's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from svm_core.arrays import Ints
from svm_core.errors import InputError
from svm_core.tables.choice import Choice, find_class
from svm_core.tables.columns.selection import Selection
from svm_core.tables.limits import MAX_CLASSES
from svm_core.tables.text import listed, quoted

MISSING, UNWANTED = -1, -2  # In place of a row's class index.


@dataclass(frozen=True, eq=False)
class Grouping:
    names: tuple[str, ...]
    index: Ints  # For each of the table's rows; or MISSING, or UNWANTED.
    every_class: tuple[str, ...]

    @classmethod
    def of(cls, selection: Selection, label: int) -> "Grouping":
        table, threshold = selection.table, selection.threshold
        column = (threshold.applied(table, label) if threshold else table).columns[label]
        if not 1 <= column.n_distinct <= MAX_CLASSES:
            raise selection.no_label(
                f"The label column {quoted(table.column_name(label))} has "
                f"{column.n_distinct:,} different values; it needs 2 to {MAX_CLASSES}."
            )
        classes, index = column.classes()
        return cls(classes, index.astype(np.int64), classes)

    def regrouped(self, names: tuple[str, ...], new_index: Ints) -> "Grouping":
        """With each class sent to its `new_index` among `names`."""
        index = np.where(self.index == MISSING, MISSING, new_index[self.index])
        return replace(self, names=names, index=index)

    def two_sided(self, positive: int, negative: int | None, alone: bool) -> "Grouping":
        """One class against another or against the rest; or `alone`, to learn what is normal."""
        classes = self.names
        if alone:
            others, names = [], [classes[positive]]
        else:
            others = [i for i in range(len(classes)) if i != positive and negative in (None, i)]
            rest = classes[others[0]] if len(others) == 1 else f"not {classes[positive]}"
            names = [rest, classes[positive]]
        side = np.full(len(classes), UNWANTED)
        side[others], side[positive] = 0, len(names) - 1
        return self.regrouped(tuple(names), side)


def sides(classes: tuple[str, ...], choice: Choice, label: str) -> tuple[int | None, int | None]:
    """The positive class, if one is singled out, and the negative one unless that is the rest."""
    negative = None if choice.negative is None else find_class(classes, choice.negative)
    positive = None if choice.positive is None else find_class(classes, choice.positive)
    if negative is None:
        return positive, None
    if positive is None:
        if len(classes) > 2:
            raise too_many_classes(label, classes)
        positive = len(classes) - 1 - negative
    if positive == negative:
        raise InputError(f"Class {quoted(classes[negative])} cannot be positive and negative.")
    return positive, negative


def too_many_classes(label: str, classes: Sequence[str]) -> InputError:
    return InputError(
        f"Column {quoted(label)} has {len(classes)} classes: {listed(classes)}. "
        "Set one against the rest with --positive (in Python, positive=)."
    )
