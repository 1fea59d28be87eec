"""A data set as CSV, that file read back exactly, and predictions as CSV."""

import csv
import io
import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.errors import InputError
from svm_core.tables.cells.grid import Grid
from svm_core.tables.cells.numbers import is_number
from svm_core.tables.coding import GAP
from svm_core.tables.limits import MAX_CLASSES
from svm_core.tables.table import Column, Table, checked_weights
from svm_core.tables.text import fold, quoted

# The data's columns are followed by "class", by one of these, which records the classes' order,
_SIGN, _NUMBER = "sign", "class number"
# and by a fit's results. Only a regression has a "prediction"; its target is the last data column.

# A leading apostrophe keeps a cell text. A spreadsheet that expects another delimiter
# starts new cells after semicolons, tabs and line breaks, so those places get one too.
_CELL_START = r"(\A|(?<=[;\t\r\n]))"
_NEEDS_GUARD = re.compile(_CELL_START + r"""(?=[=+\-@'"\s\0＝＋－＠]|\Z)""")
_GUARD = re.compile(_CELL_START + "'")
_FORMULA = re.compile(_CELL_START + r"""[\s"]*[=+\-@＝＋－＠].""", re.DOTALL)
_HARMLESS = re.compile(r"[+-][0-9]+")
_TITLE_ROWS = 5
_UNUSED = " (unused)"
_CATEGORY = " (category)"  # Ends the name of one whose levels would be read back as numbers.

Cell = float | str | None


def dataset_csv(
    X: Floats,
    labels: Ints,
    column_names: Sequence[str],
    class_names: Sequence[str],
    *,
    results: Mapping[str, Sequence[Cell]],
    weights: Floats | None = None,
    test: Bools | None = None,
    levels: Sequence[Sequence[str]] = (),
    unused: Collection[int] = (),
) -> str:
    """One row per point. `results` are a fit's columns, "status" among them; None is blank.

    A label of −1 is no class. The `unused` columns come last, and are read back as no features.
    """
    names = _distinct(class_names)
    tail: dict[str, Sequence[Cell]] = {"class": [None if i < 0 else names[i] for i in labels]}
    title, places = (_SIGN, 2 * labels - 1) if len(names) == 2 else (_NUMBER, labels + 1)
    tail[title] = [None if i < 0 else n for i, n in zip(labels, places.tolist(), strict=True)]
    tail |= results
    if weights is not None and (weights != 1).any():
        tail["weight"] = weights.tolist()
    if test is not None and test.any():
        tail["split"] = np.where(test, "test", "train").tolist()
    levels = levels or [()] * len(column_names)
    header = [
        name + _CATEGORY if any(map(is_number, own)) else name
        for name, own in zip(column_names, levels, strict=True)
    ]
    own = [
        (_guarded(name), _cells(cells, its_levels))
        for name, cells, its_levels in zip(header, X.T, levels, strict=True)
    ]
    columns = [
        *(column for i, column in enumerate(own) if i not in unused),
        *tail.items(),
        *((own[i][0] + _UNUSED, own[i][1]) for i in sorted(unused)),
    ]
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(name for name, _ in columns)
    for cells in zip(*(cells for _, cells in columns), strict=True):
        writer.writerow(_guarded(cell) if isinstance(cell, str) else cell for cell in cells)
    return out.getvalue()


def _cells(values: Floats, levels: Sequence[str]) -> list[Cell]:
    if not levels:
        return [None if math.isnan(value) else value for value in values.tolist()]
    names = [None if level == GAP else level for level in levels]
    return [None if math.isnan(value) else names[int(value)] for value in values.tolist()]


def predictions_csv(
    header: Sequence[str], cells: Iterable[Sequence[Cell]], results: Mapping[str, Sequence[Cell]]
) -> str:
    """The rows as they came, each followed by its results. None is blank."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_inert, [*header, *results]))
    for own, *found in zip(cells, *results.values(), strict=True):
        writer.writerow(map(_inert, [*own, *found]))
    return out.getvalue()


def _inert(cell: Cell) -> Cell:
    """The cell untouched, unless a spreadsheet could take it for a formula."""
    may_run = isinstance(cell, str) and _FORMULA.search(cell) and not is_number(cell)
    return _guarded(str(cell)) if may_run else cell


def header_row(rows: Iterable[Sequence[str]]) -> int | None:
    """Where our header is, if it is at the top or under a title."""
    return next((i for i, cells in enumerate(islice(rows, _TITLE_ROWS + 1)) if _tail(cells)), None)


def read_back(grid: Grid) -> Table:
    """The columns and classes of an exported file, with names taken letter for letter."""
    tail, body = _tail(grid.cells(0)), slice(1, None)
    label, rows = tail["class"], grid.rows[body]
    header = grid.cells(0)
    unused = [i for i in range(label, len(header)) if header[i].endswith(_UNUSED)]
    names = [*header[:label], "class", *(header[i].removesuffix(_UNUSED) for i in unused)]
    columns = [_feature(grid, name, i) for i, name in enumerate(names[:label])]
    columns.append(_classes(grid, label, by_sign=_SIGN in tail))
    columns += [_feature(grid, name, i) for i, name in zip(unused, names[label + 1 :], strict=True)]
    weights = None
    if "weight" in tail:
        ids = grid.ids[body, tail["weight"]]
        weights = checked_weights(np.where(ids == 0, 1.0, grid.values[ids]), rows)
    return Table(
        tuple(columns),
        rows,
        label=label,
        target=label - 1 if "prediction" in tail else None,
        features=tuple(range(label)),
        ignored=tuple(range(label + 1, len(columns))),
        categorical=tuple(i for i, name in enumerate(names) if name.endswith(_CATEGORY)),
        weights=weights,
        test=_test_rows(grid, tail["split"]) if "split" in tail else None,
    )


def _feature(grid: Grid, name: str, index: int) -> Column:
    name, body = _GUARD.sub("", name).removesuffix(_CATEGORY), slice(1, None)
    column = grid.column(name, index, body)
    if not column.is_numeric:  # Our gaps are blank, so "NA" is a level.
        column = grid.column(name, index, body, gaps=[""])
    return replace(column, words=tuple(_GUARD.sub("", word) for word in column.words))


def _tail(cells: Sequence[str]) -> dict[str, int]:
    """Where our own columns are; empty if this is not our header. Notes may have been added."""
    names = [fold(cell) for cell in cells]
    for start in range(len(names) - 3, 0, -1):
        if names[start] == "class" and names[start + 1] in (_SIGN, _NUMBER):
            tail = {name: i for i, name in enumerate(names) if i >= start}
            return tail | {"class": start} if "status" in tail else {}
    return {}


def _classes(grid: Grid, label: int, by_sign: bool) -> Column:
    """A class with no rows still takes its place, so that the others keep their sign or colour."""
    ids, order = grid.ids[1:, label], grid.values[grid.ids[1:, label + 1]]
    places = (order > 0) if by_sign else np.nan_to_num(order).clip(1, MAX_CLASSES) - 1
    place_of = dict(zip(ids[::-1].tolist(), places[::-1].astype(int).tolist(), strict=True))
    place_of.pop(0, None)
    words: list[str] = []
    codes: dict[str, int] = {}
    code_of = np.full(len(grid.texts), -1, dtype=np.int32)
    for text_id in sorted(place_of, key=lambda i: (place_of[i], i)):
        name = _GUARD.sub("", grid.texts[text_id])
        if name not in codes:  # A long number may have several ids.
            while len(words) < place_of[text_id]:
                words.append(f"not {name}" if by_sign else f"class {len(words) + 1}")
            codes[name] = len(words)
            words.append(name)
        code_of[text_id] = codes[name]
    if len(words) == 1:
        words.append(f"not {words[0]}")
    return Column("class", np.full(len(ids), np.nan), tuple(words), code_of[ids])


def _test_rows(grid: Grid, column: int) -> Bools:
    ids = grid.ids[1:, column]
    splits = {int(i): fold(grid.texts[i]) for i in np.unique(ids)}
    for text_id, split in splits.items():
        if split not in ("train", "test", ""):
            row = grid.rows[1:][(ids == text_id).argmax()]
            raise InputError(f"Row {row}: the split must be train or test, not {quoted(split)}.")
    return np.isin(ids, [text_id for text_id, split in splits.items() if split == "test"])


def _distinct(class_names: Sequence[str]) -> list[str]:
    """Classes are told apart by name when the file is read."""
    names: list[str] = []
    for number, name in enumerate(class_names, 1):
        names.append(f"{name} ({number})" if name in names else name)
    return names


def _guarded(text: str) -> str:
    return text if _HARMLESS.fullmatch(text) else _NEEDS_GUARD.sub("'", text)
