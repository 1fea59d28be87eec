"""MATLAB files up to v7, read by SciPy in a process of its own."""

import io
import re
import struct
import zlib

import numpy as np

from svm_core.errors import InputError
from svm_core.tables.limits import Limits
from svm_core.tables.readers import matlab_child
from svm_core.tables.readers.child import require, run_script
from svm_core.tables.readers.variables import Variables, held_out_mark, table_of_variables
from svm_core.tables.table import Hints, Table

_HEADER_BYTES = 128
_BYTE_ORDERS = {b"\x00\x01IM": "<", b"\x01\x00MI": ">"}
_COMPRESSED = 15
_MODEL_NAME = re.compile("model|mdl", re.IGNORECASE)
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


def read_matlab(data: bytes, limits: Limits, hints: Hints) -> Table:
    if order := _BYTE_ORDERS.get(data[124:_HEADER_BYTES]):
        _check_unpacked_size(data, order, limits)
    elif not _is_v4(data):
        raise InputError("MATLAB v7.3 files cannot be read. Save it with save(..., '-v7').")
    return table_of_variables(_variables(_load(data, limits)), "MATLAB", limits, hints)


def _variables(arrays: Variables) -> Variables:
    """The data among the variables and the structs' fields, which come as "struct.field"."""
    structs: dict[str, Variables] = {}
    for path, array in arrays.items():
        if array.size > 1:
            struct_name, _, name = path.rpartition(".")
            structs.setdefault(struct_name, {})[name] = array
    held_out = {name: mark for name in structs if (mark := held_out_mark(name.split(".")[-1]))}

    def rank(name: str) -> tuple[bool, ...]:
        return (
            name in held_out,
            bool(_MODEL_NAME.search(name)),
            bool(name),
            "train" not in name.lower(),
        )

    variables: Variables = {}
    for name in sorted(structs, key=lambda n: (rank(n), -sum(a.size for a in structs[n].values()))):
        fields = structs[name]
        if name in held_out and variables:
            fields = {f"{field}_{held_out[name]}": array for field, array in fields.items()}
        # A saved model has an X and a y of its own: its support vectors.
        if not (fields.keys() & variables.keys() or (variables and _MODEL_NAME.search(name))):
            variables |= fields
    return variables


def _check_unpacked_size(data: bytes, order: str, limits: Limits) -> None:
    position, total = _HEADER_BYTES, 0
    while position + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}2I", data, position)
        position += 8 + size
        if kind == _COMPRESSED:
            packed = data[position - size : position]
            try:
                size = len(zlib.decompressobj().decompress(packed, limits.unpacked_bytes + 1))
            except zlib.error:
                raise InputError(_DAMAGED) from None
            total += size
            limits.check_unpacked(total)


def _load(data: bytes, limits: Limits) -> Variables:
    require("scipy", "scipy", "MATLAB files")
    child = run_script("matlab_child.py", data, "MATLAB file", limits)
    if child.returncode == matlab_child.EXIT_TOO_LARGE:
        raise InputError(f"The MATLAB file has more than {limits.cells:,} cells.")
    if child.returncode:
        raise InputError(_DAMAGED)
    limits.check_unpacked(len(child.stdout))
    with np.load(io.BytesIO(child.stdout)) as arrays:
        return {name[1:]: arrays[name] for name in arrays.files}
