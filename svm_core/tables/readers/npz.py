"""NumPy's .npz: a zip file of arrays. Nothing in it is ever unpickled."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.errors import InputError
from svm_core.tables.limits import Limits
from svm_core.tables.readers.variables import table_of_variables
from svm_core.tables.table import Hints, Table
from svm_core.tables.text import quoted


def is_npz(members: dict[str, bytes]) -> bool:
    return bool(members) and all(name.endswith(".npy") for name in members)


def read_npz(members: dict[str, bytes], limits: Limits, hints: Hints) -> Table:
    if {"format.npy", "shape.npy", "data.npy"} <= set(members):
        raise InputError(
            "The file is a SciPy sparse matrix, with no labels. "
            "Save it with numpy.savez(file, X=X.toarray(), y=y)."
        )
    variables, cells = {}, 0
    for member, content in members.items():
        name = member.removesuffix(".npy")
        array = _array(name, content)
        cells += array.size
        if cells > limits.cells + limits.rows:
            raise InputError(f"The file has more than {limits.cells:,} cells (rows times columns).")
        if array.size > 1 and array.dtype.kind in "biufUS":
            matrix = array.reshape(len(array), -1)  # Each image of a stack becomes a row.
            is_bytes = array.dtype.kind == "S"
            variables[name] = np.strings.decode(matrix, errors="replace") if is_bytes else matrix
    return table_of_variables(variables, "npz", limits, hints)


def _array(name: str, content: bytes) -> NDArray[Any]:
    try:
        return np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    except Exception as error:  # A damaged header fails in many ways.
        if "allow_pickle" in str(error):
            raise InputError(
                f"The array {quoted(name)} holds pickled objects, which are never opened because "
                "they can run code. Save it with astype(float) or astype(str)."
            ) from None
        raise InputError(f"The array {quoted(name)} in the npz file is damaged.") from None
