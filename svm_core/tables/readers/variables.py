"""Named arrays, as MATLAB and NumPy save them, laid side by side as a table."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.errors import InputError
from svm_core.tables.cells.grid import Grid
from svm_core.tables.limits import Limits
from svm_core.tables.table import Column, Hints, Table
from svm_core.tables.text import quoted

Variables = dict[str, NDArray[Any]]  # Each has two dimensions.

_TRAIN = "training|train|trn|tr"
_HELD_OUT = ("testing|test|tst|te", "validation|valid|val")  # The first that a file has is used.


def table_of_variables(variables: Variables, kind: str, limits: Limits, hints: Hints) -> Table:
    """The matrix X (or else the largest) and every vector with one entry per point.

    Where Xtest and ytest, or Xval and yval, stand beside them, their rows follow as test rows.
    """
    twins = [_twins(variables, marks) for marks in _HELD_OUT]
    held_out = {name for twin in twins for name in twin.values()}
    train = {name: array for name, array in variables.items() if name not in held_out}
    numeric = [name for name, array in train.items() if array.dtype.kind != "U"]
    if not numeric:
        raise InputError(f"The {kind} file holds no matrix of numbers.")
    vectors = {name: array.ravel() for name, array in train.items() if 1 in array.shape}
    main = max(numeric, key=lambda n: (n not in vectors, n.lower() == "x", train[n].size))
    lengths = {len(vector) for name, vector in vectors.items() if name != main}
    by_column = _is_by_column(train[main].shape, lengths, hints)
    matrix = train[main].T if by_column else train[main]
    count = len(matrix)
    vectors = {name: vector for name, vector in vectors.items() if len(vector) == count}

    # Test points with no labels, as a competition gives them, cannot be scored.
    twin = next((twin for twin in twins if main in twin and twin.keys() - {main}), None)
    if twin:
        held = variables[twin[main]]
        held = held.reshape(-1, 1) if main in vectors else held.T if by_column else held
        if held.shape[1] != matrix.shape[1]:
            raise InputError(
                f"{quoted(twin[main])} has {held.shape[1]:,} features, "
                f"but {quoted(main)} has {matrix.shape[1]:,}."
            )
        matrix = np.vstack([matrix, held])
        vectors = {
            name: np.concatenate([vector, _test_part(variables, twin.get(name), len(held))])
            for name, vector in vectors.items()
        }
    table = _table(main, matrix, vectors, limits)
    return replace(
        table,
        test=np.arange(len(matrix)) >= count,
        hints=Hints(widths=(matrix.shape[1],), by_column=by_column),
        is_in_doubt=count not in lengths or count == matrix.shape[1],
    )


def _is_by_column(shape: tuple[int, ...], lengths: set[int], hints: Hints) -> bool:
    """The labels' length says which way points lie; else the training file; else the shape."""

    def merit(by_column: bool) -> tuple[int, ...]:
        count, width = shape[::-1] if by_column else shape
        fits = width in hints.widths
        return count in lengths, fits, fits and by_column == hints.by_column, count

    return max(False, True, key=merit)


def held_out_mark(name: str) -> str | None:
    """The "test" or "val" in a name such as test, valSet or data_test."""
    found = re.fullmatch(rf"(?:data_?)?({'|'.join(_HELD_OUT)})_?(?:data|set)?", name.lower())
    return found[1] if found else None


def _twins(variables: Variables, marks: str) -> dict[str, str]:
    """For X or X_train, the name of its held-out twin: Xtest, X_test or test_X."""
    training = {_stem(name, _TRAIN) or name.lower(): name for name in variables}
    stems = {name: _stem(name, marks) for name in variables}
    return {training[stem]: name for name, stem in stems.items() if stem and stem in training}


def _stem(name: str, marks: str) -> str | None:
    found = re.fullmatch(rf"(.+?)_?(?:{marks})|(?:{marks})_?(.+)", name.lower())
    return (found[1] or found[2]) if found else None


def _test_part(variables: Variables, name: str | None, count: int) -> NDArray[Any]:
    if name is None:
        return np.full(count, np.nan)
    if variables[name].size != count:
        raise InputError(
            f"{quoted(name)} has {variables[name].size:,} entries for {count:,} test points."
        )
    return variables[name].ravel()


def _table(main: str, matrix: NDArray[Any], vectors: Variables, limits: Limits) -> Table:
    features = matrix.T[:0] if main in vectors else matrix.T
    limits.check_shape(len(matrix), len(features) + len(vectors))
    columns = [_column(f"{main}{i}", values, limits) for i, values in enumerate(features, 1)]
    return Table(
        (*columns, *(_column(name, vector, limits) for name, vector in vectors.items())),
        np.arange(1, len(matrix) + 1, dtype=np.int32),
        features=tuple(range(len(columns))) or None,
        has_own_names=False,
    )


def _column(name: str, values: NDArray[Any], limits: Limits) -> Column:
    if values.dtype.kind != "U":
        with np.errstate(invalid="ignore"):  # Casting a signalling NaN warns.
            return Column.of_numbers(name, values.astype(np.float64))
    # The second cell keeps a row with a blank label from being dropped as a blank row.
    return Grid(enumerate([text, "0"] for text in values.tolist()), limits).column(name, 0)
