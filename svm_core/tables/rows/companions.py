"""Files that belong together: training and test rows, and labels in a file of their own."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from svm_core.arrays import Ints
from svm_core.errors import InputError
from svm_core.tables.columns.identifiers import is_named_id, looks_like_id
from svm_core.tables.columns.label import Candidates
from svm_core.tables.columns.sheets import training_sheet
from svm_core.tables.table import Column, Hints, Table
from svm_core.tables.text import counted, listed, quoted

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
    label, (order, notes) = source.columns[index], _order(table, source, index)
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
        notes=(*table.notes, *notes),
        is_in_doubt=table.is_in_doubt or source.is_in_doubt,
        reread=reread,
    )


@dataclass(frozen=True, eq=False)
class _Key:
    """A column that may name the rows."""

    name: str  # Folded; empty if it has none.
    title: str
    cells: list[str]
    counts_rows: bool  # It is 0, 1, 2, ... or 1, 2, 3, ...
    ascends: bool

    @classmethod
    def of(cls, table: Table, index: int) -> "_Key":
        column = table.columns[index]
        (names, codes), steps = column.classes(), np.diff(column.numbers)
        return cls(
            name=table.folded_names[index] if table.has_own_names else "",
            title=quoted(column.name) if column.name else f"column {index + 1}",
            cells=[names[code] if code >= 0 else "" for code in codes.tolist()],
            counts_rows=bool(column.numbers[0] in (0, 1) and (steps == 1).all()),
            ascends=bool((steps > 0).all()),
        )


def _keys(table: Table, other: Table, label: int | None = None) -> list[_Key]:
    def may_be_key(index: int) -> bool:
        column, name = table.columns[index], table.folded_names[index]
        if 2 * column.n_distinct <= len(table.rows):
            return is_named_id(table, index)
        if not column.is_numeric or (name and name in other.folded_names):
            return True
        is_leading = index == 0 and column.is_whole and table.features is None
        return is_leading or is_named_id(table, index) or looks_like_id(table, index)

    return [_Key.of(table, i) for i in range(len(table.columns)) if i != label and may_be_key(i)]


def _order(table: Table, source: Table, label: int) -> tuple[Ints | slice, list[str]]:
    """The labels' order: by ids that both files have, or else as they stand. With any note."""
    keys = _keys(source, table, label)
    pairs = list(product(_keys(table, source) if keys else [], keys))

    def merit(pair: tuple[_Key, _Key]) -> tuple[bool, ...]:
        one, other = (key.name for key in pair)
        return bool(one) and one == other, bool(one and other), one == other

    for ours, theirs in sorted(pairs, key=merit, reverse=True):
        if _are_of_a_kind(ours, theirs):
            return _by_id(ours, theirs), []
    if pairs and not all(key.counts_rows for key in keys):
        return slice(None), ["The files have no ids in common, so the labels go by position."]
    return slice(None), []


def _are_of_a_kind(ours: _Key, theirs: _Key) -> bool:
    """Whether both are the same ids. Row numbers may begin anywhere, and say nothing then."""
    if ours.name and ours.name == theirs.name:
        return True
    if (
        ours.ascends
        and theirs.ascends
        and any(k.counts_rows and not k.name for k in (ours, theirs))
    ):
        return False
    return 2 * len(set(ours.cells) & set(theirs.cells)) > len(ours.cells)


def _by_id(ours: _Key, theirs: _Key) -> Ints | slice:
    if ours.cells == theirs.cells:
        return slice(None)
    place = {cell: row for row, cell in enumerate(theirs.cells)}
    lacking = [cell or "(blank)" for cell in ours.cells if cell not in place]
    known = set(ours.cells)
    surplus = [cell or "(blank)" for cell in place if cell not in known]
    faults = [f"no label has the id {listed(lacking, 5)}"] if lacking else []
    faults += [f"no row has the id {listed(surplus, 5)}"] if surplus else []
    if not faults and len(place) < len(ours.cells):
        faults.append(f"the id {listed([Counter(theirs.cells).most_common(1)[0][0]])} is repeated")
    # Beside real ids, the row numbers that R and pandas add may only happen to be the same.
    if not faults and any(
        one.counts_rows and not one.name and other.name
        for one, other in ((ours, theirs), (theirs, ours))
    ):
        faults.append("they are in another order, and one may only count the rows")
    if faults:
        raise InputError(
            f"Its {theirs.title} does not match the data's {ours.title}: {' and '.join(faults)}. "
            "Give both files the same ids under one name, or remove its ids to go by position."
        )
    return np.array([place[cell] for cell in ours.cells], dtype=np.int64)
