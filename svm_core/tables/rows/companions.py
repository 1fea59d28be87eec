"""Files that belong together: training and test rows, and labels in a file of their own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from svm_core.errors import InputError
from svm_core.tables.columns.label import Candidates
from svm_core.tables.columns.sheets import training_sheet
from svm_core.tables.table import Column, Hints, Table
from svm_core.tables.text import counted, listed

# A name is cut into words at anything but letters, at capitals, and round "train" and "test".
_WORD = re.compile(r"(?i:train(?:ing)?|test(?:ing)?)|[A-Z]?(?:(?!train|test)[a-z])+|[A-Z]")
_TEST = {"test", "testing", "te", "tst", "val", "valid", "validation"}
_TRAIN = {"train", "training", "tr", "trn", "tra"}
_LABELS = {"y", "label", "labels", "target", "targets", "classes"}
_POINTS = {"x", "data", "features"}


@dataclass(frozen=True)
class Pairing:
    """Indices into the names."""

    train: int
    test: int | None = None
    labels: int | None = None
    test_labels: int | None = None


def pair_files(names: Sequence[str]) -> Pairing:
    """By their names: synth.tr and synth.te, a1a and a1a.t, X_train.csv and y_train.csv."""
    words = [{word.lower() for word in _WORD.findall(name)} for name in names]
    shared = set.intersection(*words) if len(words) > 1 else set()
    places: dict[str, int] = {}
    for index, (name, own) in enumerate(zip(names, words, strict=True)):
        own -= shared  # What every name has tells nothing: "test_scores.tr", "test_scores.te".
        is_test = (own & _TEST and not own & _TRAIN) or name.lower().endswith(".t")
        if own & _LABELS and not own & _POINTS:
            places["test_labels" if is_test else "labels"] = index
        else:
            places["test" if is_test else "train"] = index
    if len(names) == 1:
        return Pairing(0)
    is_orphan = "test_labels" in places and "test" not in places
    if len(places) < len(names) or "train" not in places or is_orphan:
        raise InputError(
            f"Their names do not say how these files belong together: {listed(names)}. "
            "Open the training file first, and then the others."
        )
    return Pairing(**places)


def with_labels(tables: Sequence[Table], label_tables: Sequence[Table]) -> tuple[Table, ...]:
    """With the label column of another file added, in each sheet that has as many rows."""
    source = training_sheet(label_tables, None)
    count = len(source.rows)
    joined = tuple(_joined(table, source) for table in tables if len(table.rows) == count)
    if not joined:
        rows = counted(len(training_sheet(tables, None).rows), "row")
        raise InputError(f"There are {counted(count, 'label')} for {rows}.")
    return joined


def _joined(table: Table, source: Table) -> Table:
    guess = Candidates(source)
    index = guess.target if guess.task.has_target else guess.label
    filled = [i for i, column in enumerate(source.columns) if column.n_distinct]
    if index is None or len(filled) <= 2:  # The labels alone, or after the rows' names.
        index = index if index is not None and filled[0] == index else filled[-1]
    label, order = source.columns[index], _order(table, source, index)
    # R calls a lone vector "x", and pandas calls it "0".
    is_plain = label.name in (None, "x", "0") or label.name in table.column_names
    label = Column(
        "label" if is_plain else label.name,
        label.numbers[order],
        label.words,
        label.codes[order],
        merged=label.merged,
    )

    def reread(hints: Hints) -> Table:
        rows = table.read_with(replace(hints, every_row=False))  # Those that have labels.
        return with_labels([rows], [source.read_with(Hints(decimal=hints.decimal))])[0]

    return replace(
        table,
        columns=(*table.columns, label),
        label=len(table.columns),
        target=None,
        assumed_encoding=table.assumed_encoding or source.assumed_encoding,
        is_in_doubt=table.is_in_doubt or source.is_in_doubt,
        reread=reread,
    )


def _order(table: Table, source: Table, label: int) -> np.ndarray | slice:
    """The labels' order: by a column of ids that both files have, or else as they stand."""
    count = len(table.rows)
    for index, key in enumerate(source.columns):
        name = source.folded_names[index]
        if index != label and name and name in table.folded_names and key.n_distinct == count:
            theirs, places = key.classes()
            ours, wanted = table.columns[table.folded_names.index(name)].classes()
            if ours == theirs:
                return np.argsort(places)[wanted]
    return slice(None)
