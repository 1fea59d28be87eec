"""The points as CSV, and that file read back exactly."""

import csv
import io
import re
from collections.abc import Sequence

import numpy as np

from svm_core.tables.grid import Grid
from svm_core.tables.table import Column, Floats, Table
from svm_core.tables.text import fold

# These follow the features. "sign" records which class is the positive one.
_TAIL = ["class", "sign", "alpha", "f(x)", "slack", "status"]

# A leading apostrophe keeps a cell text. A spreadsheet that expects another delimiter
# starts new cells after semicolons, tabs and line breaks, so those places get one too.
_CELL_START = r"(\A|(?<=[;\t\r\n]))"
_NEEDS_GUARD = re.compile(_CELL_START + r"""(?=[=+\-@'"\s\0＝＋－＠]|\Z)""")
_GUARD = re.compile(_CELL_START + "'")
_HARMLESS = re.compile(r"[+-][0-9]+")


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
    """One row per point. Without a fit the last four columns are empty."""
    negative, positive = class_names
    if negative == positive:
        negative = f"not {positive}"
    name_of = {-1: _guarded(negative), 1: _guarded(positive)}
    signs = np.where(np.asarray(y) > 0, 1, -1).tolist()
    results = [
        [""] * len(signs) if values is None else np.asarray(values).tolist()
        for values in (alpha, f, slack, status)
    ]
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow([*map(_guarded, feature_names), *_TAIL])
    for point, sign, *result in zip(np.asarray(X).tolist(), signs, *results, strict=True):
        writer.writerow([*point, name_of[sign], sign, *result])
    return out.getvalue()


def is_header(cells: Sequence[str]) -> bool:
    return len(cells) > len(_TAIL) and [fold(cell) for cell in cells[-len(_TAIL) :]] == _TAIL


def read_back(grid: Grid) -> Table:
    """The features and the class of an exported file, with names taken letter for letter."""
    names = grid.cells(0)[: -len(_TAIL)]
    label, body = len(names), slice(1, None)
    features = [grid.column(_GUARD.sub("", name), i, body) for i, name in enumerate(names)]

    ids, signs = grid.ids[body, label], grid.values[grid.ids[body, label + 1]]
    positives = set(ids[signs > 0].tolist())
    distinct = sorted(set(ids.tolist()) - {0}, key=lambda i: (i in positives, i))
    words = [_GUARD.sub("", grid.texts[i]) for i in distinct]
    code_of = np.full(len(grid.texts), -1, dtype=np.int32)
    code_of[distinct] = np.arange(len(distinct))
    if len(words) == 1:  # The absent class still takes its place, so the sign is kept.
        words.insert(0 if positives else 1, f"not {words[0]}")
        code_of[distinct] = bool(positives)
    classes = Column(_TAIL[0], np.full(len(ids), np.nan), tuple(words), code_of[ids])
    return Table((*features, classes), grid.rows[body], label=label, features=tuple(range(label)))


def _guarded(text: str) -> str:
    return text if _HARMLESS.fullmatch(text) else _NEEDS_GUARD.sub("'", text)
