"""MATLAB files up to v7, read by SciPy in a process of its own."""

import io
import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.errors import InputError
from svm_core.tables.limits import MAX_CELLS, MAX_UNPACKED_BYTES, check_unpacked
from svm_core.tables.readers import matlab_child
from svm_core.tables.readers.child import require, run_script
from svm_core.tables.readers.variables import table_of_variables
from svm_core.tables.table import Table

_HEADER_BYTES = 128
_BYTE_ORDERS = {b"\x00\x01IM": "<", b"\x01\x00MI": ">"}
_COMPRESSED = 15
_DAMAGED = "The MATLAB file is damaged."


def is_matlab(data: bytes) -> bool:
    return data[124:_HEADER_BYTES] in (*_BYTE_ORDERS, b"\x00\x02IM") or _is_v4(data)


def _is_v4(data: bytes) -> bool:
    """Version 4 has no signature, only a first matrix: type, size, is-complex, name length."""
    for order, base in (("<", 0), (">", 1000)):
        kind, _, _, is_complex, length = struct.unpack(f"{order}5i", data[:20].ljust(20))
        if base <= kind < base + 53 and is_complex in (0, 1) and 1 < length < 65:
            return data[19 + length : 20 + length] == b"\0"
    return False


def read_matlab(data: bytes) -> Table:
    if order := _BYTE_ORDERS.get(data[124:_HEADER_BYTES]):
        _check_unpacked_size(data, order)
    elif not _is_v4(data):
        raise InputError("MATLAB v7.3 files cannot be read. Save it with save(..., '-v7').")
    arrays = {name: array for name, array in _load(data).items() if array.size > 1}
    return table_of_variables(arrays, "MATLAB")


def _check_unpacked_size(data: bytes, order: str) -> None:
    position, total = _HEADER_BYTES, 0
    while position + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}2I", data, position)
        position += 8 + size
        if kind == _COMPRESSED:
            packed = data[position - size : position]
            try:
                size = len(zlib.decompressobj().decompress(packed, MAX_UNPACKED_BYTES + 1))
            except zlib.error:
                raise InputError(_DAMAGED) from None
            total += size
            check_unpacked(total)


def _load(data: bytes) -> dict[str, NDArray[Any]]:
    require("scipy", "scipy", "MATLAB files")
    child = run_script("matlab_child.py", data, "MATLAB file")
    if child.returncode == matlab_child.EXIT_TOO_LARGE:
        raise InputError(f"The MATLAB file has more than {MAX_CELLS:,} cells.")
    if child.returncode:
        raise InputError(_DAMAGED)
    check_unpacked(len(child.stdout))
    with np.load(io.BytesIO(child.stdout)) as arrays:
        return {name[1:]: arrays[name] for name in arrays.files}
