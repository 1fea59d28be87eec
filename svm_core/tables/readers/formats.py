"""Recognise a file's format by its content, and hand it to that format's reader."""

import re
from dataclasses import replace
from functools import partial

from svm_core.errors import InputError
from svm_core.tables.limits import SERVER_LIMITS, Limits
from svm_core.tables.readers.archive import unpack
from svm_core.tables.readers.arff import is_arff, read_arff
from svm_core.tables.readers.delimited import read_delimited, read_pasted
from svm_core.tables.readers.foreign import foreign_zip, refuse_foreign_bytes, refuse_foreign_text
from svm_core.tables.readers.libsvm import is_libsvm, read_libsvm
from svm_core.tables.readers.matlab import is_matlab, read_matlab
from svm_core.tables.readers.npz import is_npz, read_npz
from svm_core.tables.readers.records import is_json, read_json
from svm_core.tables.readers.workbook import is_workbook, read_workbook
from svm_core.tables.table import NO_HINTS, Hints, Table
from svm_core.tables.text import decode

_MARKDOWN_FENCE = re.compile(r"\A\s*```\w*(?=[\r\n])|(?<=[\r\n])```\s*\Z")  # Copied with the text.


def read_tables(
    data: bytes,
    *,
    pasted: bool = False,
    encoding: str | None = None,
    limits: Limits = SERVER_LIMITS,
    keep_text: bool = False,
    hints: Hints = NO_HINTS,
) -> tuple[Table, ...]:
    """One table per non-empty sheet of a workbook; a single one for any other format.

    A file is meant to be data, so a table is sought in it. `pasted` text must plainly be one.
    With `keep_text`, the columns remember how each cell was typed, at a cost in memory.
    """
    limits.check_size(len(data))
    refuse_foreign_bytes(data)
    assumed = None
    if data.startswith(b"PK\x03\x04"):
        tables = _read_zip(unpack(data, limits), limits, hints)
    elif is_matlab(data):
        tables = (read_matlab(data, limits, hints),)
    else:
        text, assumed = decode(data, encoding)
        tables = _read_text(text, pasted, limits, hints)
    if not tables:
        raise InputError("The file is empty.")
    if not any(table.columns for table in tables):
        raise InputError("The file has no rows of numbers or categories.")
    for table in tables:
        limits.check_shape(len(table.rows), len(table.columns))

    def reread(sheet: int, hints: Hints) -> Table:
        return read_tables(
            data, pasted=pasted, encoding=encoding, limits=limits, keep_text=keep_text, hints=hints
        )[sheet]

    return tuple(
        replace(
            table,
            columns=tuple(c if keep_text else replace(c, spelling=None) for c in table.columns),
            assumed_encoding=assumed,
            limits=limits,
            reread=partial(reread, sheet) if table.is_in_doubt else None,
        )
        for sheet, table in enumerate(tables)
    )


def _read_zip(members: dict[str, bytes], limits: Limits, hints: Hints) -> tuple[Table, ...]:
    if is_workbook(members):
        return read_workbook(members, limits, hints)
    if is_npz(members):
        return (read_npz(members, limits, hints),)
    raise foreign_zip(list(members))


def _read_text(text: str, pasted: bool, limits: Limits, hints: Hints) -> tuple[Table, ...]:
    if "```" in text:
        text = _MARKDOWN_FENCE.sub("", text)
    if not text or text.isspace():
        return ()
    refuse_foreign_text(text)
    if is_json(text):
        return (read_json(text, limits, hints),)
    if is_arff(text):
        return (read_arff(text, limits),)
    # Pasted, "Score 3:1" is likelier a sentence than a point whose label is a word.
    if is_libsvm(text) and not (pasted and text.lstrip()[0].isalpha()):
        return (read_libsvm(text, limits),)
    return ((read_pasted if pasted else read_delimited)(text, limits, hints),)
