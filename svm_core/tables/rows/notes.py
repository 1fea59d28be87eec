"""Sentences on what reading a file assumed or passed over, and on what looks like a slip."""

from collections.abc import Sequence

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.tables.columns.features import is_cut_from, restates
from svm_core.tables.columns.selection import Selection
from svm_core.tables.rows.classes import Grouping
from svm_core.tables.table import Table
from svm_core.tables.text import ENCODINGS, counted, fold, listed, quoted


def notes_on(table: Table, text_columns: Sequence[int]) -> tuple[str, ...]:
    """What reading the table assumed, and the rows that it passed over."""
    notes = list(table.notes)
    if code_page := table.assumed_encoding:
        notes.append(
            f"The file does not say its encoding, so {code_page} "
            f"({ENCODINGS.get(code_page, 'a code page')}) was assumed. Check the names' accents."
        )
    if table.footer:
        rows = counted(len(table.footer), "row")
        notes.append(
            f"Skipped {rows} of notes or totals below the data: {listed(table.footer, 20)}."
        )
    for index in sorted(text_columns):
        if merged := table.columns[index].merged:
            pairs = listed([f"{word} as {usual}" for word, usual in merged], 5)
            notes.append(f"In {quoted(table.column_name(index))}, read {pairs}.")
    return tuple(notes)


def likely_slips(labels: Ints, names: Sequence[str]) -> list[str]:
    """Classes that may be others misspelt, and would be fitted unnoticed."""
    sizes = np.bincount(labels, minlength=len(names))
    slips, keys = [], [fold(name) for name in names]
    lone = [quoted(names[index]) for index in np.flatnonzero(sizes == 1).tolist()]
    if lone and (sizes > 1).sum() >= 2:
        slips.append(f"Only one row has the class {listed(lone, 5)}: check its spelling.")
    if len(set(keys)) > 1 and (alike := [n for n in names if keys.count(fold(n)) > 1]):
        slips.append(f"These classes differ only in case, and are kept apart: {listed(alike)}.")
    return slips


def likely_sources(selection: Selection, X: Floats, labels: Ints) -> list[str]:
    """A feature from which the label seems to have been made, such as a return beside its sign."""
    table, label = selection.table, selection.label
    if label is None or X.shape[1] < 3:
        return []
    threshold = selection.threshold
    classes = (threshold.applied(table, label) if threshold else table).columns[label]
    if classes.n_distinct != 2:
        return []
    # A first look at a few rows spares most columns the whole test.
    first, second = (X[np.flatnonzero(labels == each)[:50]] for each in (0, 1))
    if not (len(first) and len(second)):
        return []
    overlap = (first.max(axis=0) >= second.min(axis=0)) & (second.max(axis=0) >= first.min(axis=0))
    return [
        f"The classes meet at one value of {quoted(table.column_name(index))}. "
        "If the label was made from that column, leave it out."
        for index in np.compress(~overlap, selection.features).tolist()
        if is_cut_from(classes, table.columns[index])
        or (threshold and restates(table, index, table.columns[label]))
    ]


def lost_class(selection: Selection, grouping: Grouping, index: int) -> str:
    table, rows = selection.table, grouping.index == index
    used = [i for i in selection.features if i not in selection.categories]
    used += [] if selection.weight is None else [selection.weight]
    gaps = {table.column_name(i): table.columns[i].missing[rows] for i in used}
    always = [name for name, missing in gaps.items() if missing.all()]
    sometimes = [name for name, missing in gaps.items() if missing.any()]
    lacks = listed(always) if always else f"one of {listed(sometimes)}"
    return f"Every {quoted(grouping.names[index])} row lacks {lacks}."
