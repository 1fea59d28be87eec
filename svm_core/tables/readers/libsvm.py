"""LIBSVM's format: "label index:value index:value ...", with zeros left out."""

import re
from array import array

import numpy as np

from svm_core.errors import InputError
from svm_core.tables.cells.grid import Grid
from svm_core.tables.limits import Limits
from svm_core.tables.table import Column, Table
from svm_core.tables.text import lines, quoted

_ENTRY = r"(qid|\d+):[^\s:,;]+"
_LINE = re.compile(rf"([^\s,;:\"]+|[\d,]+|{_ENTRY})(\s+{_ENTRY})+")
_COUNT_LINE = re.compile(r"\A\s*\d+([ \t]+\d+){1,2}[ \t]*(?=[\r\n])")  # Rows, features, classes.


def is_libsvm(text: str) -> bool:
    head = _COUNT_LINE.sub("", text[:200_000])
    lines = (line.partition("#")[0].strip() for line in head.splitlines()[:100])
    # A point at the origin is a bare label, which says nothing about the format.
    telling = next((line for line in lines if len(line.split()) > 1), "")
    return bool(_LINE.fullmatch(" ".join(telling.split()[:4])))


def read_libsvm(text: str, limits: Limits) -> Table:
    """The label comes last, so that column numbers are the file's (1-based) indices.

    Rows to predict may lack it, if they all do.
    """
    labels: list[tuple[int, list[str]]] = []
    rows, indices, values = array("i"), array("i"), array("d")
    highest, has_labels = 0, True
    text = _COUNT_LINE.sub("", text)
    for row_number, line in enumerate(lines(text), 1):
        if not (tokens := line.partition("#")[0].split()):
            continue
        if not labels:
            has_labels = ":" not in tokens[0]
        if has_labels == (":" in tokens[0]):
            bare = row_number if has_labels else labels[0][0]
            raise InputError(f"Row {bare} does not begin with a label.")
        if not has_labels:
            tokens.insert(0, "?")
        if "," in tokens[0]:
            raise InputError(
                f"Row {row_number} has the labels {quoted(tokens[0])}. This is multi-label data, "
                "and an SVM takes one label for each row."
            )
        entries = _entries(tokens[1:], row_number, limits.columns)
        rows.extend([len(labels)] * len(entries))
        indices.extend(entries)
        values.extend(entries.values())
        labels.append((row_number, tokens[:1]))
        highest = max(highest, max(entries, default=0))
        limits.check_shape(len(labels), highest + 1)
    dense = np.zeros((highest + 1, len(labels)))
    dense[indices, rows] = values
    lowest = 0 if 0 in indices else 1  # scikit-learn counts from 0.
    features = [Column.of_numbers(f"x{i}", dense[i]) for i in range(lowest, highest + 1)]
    grid, count = Grid(labels, limits), len(features)
    return Table(
        (*features, grid.column("label", 0)) if has_labels else tuple(features),
        grid.rows,
        label=count if has_labels else None,
        features=tuple(range(count)),
        has_own_names=False,
        is_sparse=True,
    )


def _entries(tokens: list[str], row_number: int, highest: int) -> dict[int, float]:
    entries = {}
    for token in tokens:
        key, _, text = token.partition(":")
        if key == "qid":
            continue
        try:
            index, value = int(key), float(text)
        except ValueError:
            raise InputError(f"Row {row_number}: {quoted(token)} is not index:value.") from None
        if not 0 <= index <= highest:
            raise InputError(
                f"Row {row_number}: the index in {quoted(token)} is outside 0 to {highest:,}."
            )
        if index in entries:
            raise InputError(f"Row {row_number} gives index {index} twice.")
        entries[index] = value
    return entries
