"""Recognise a file's format by its content, and hand it to that format's reader."""

import re

from svm_core.errors import InputError
from svm_core.tables.foreign import foreign_zip, refuse_foreign_bytes, refuse_foreign_text
from svm_core.tables.limits import MAX_FILE_BYTES
from svm_core.tables.readers.archive import unpack
from svm_core.tables.readers.arff import is_arff, read_arff
from svm_core.tables.readers.delimited import read_delimited, read_pasted
from svm_core.tables.readers.libsvm import is_libsvm, read_libsvm
from svm_core.tables.readers.matlab import is_matlab, read_matlab
from svm_core.tables.readers.npz import is_npz, read_npz
from svm_core.tables.readers.records import is_json, read_json
from svm_core.tables.readers.workbook import is_workbook, read_workbook
from svm_core.tables.table import Table
from svm_core.tables.text import decode

_MARKDOWN_FENCE = re.compile(r"\A\s*```\w*(?=[\r\n])|(?<=[\r\n])```\s*\Z")  # Copied with the text.


def read_tables(data: bytes, *, pasted: bool = False) -> tuple[Table, ...]:
    """One table per non-empty sheet of a workbook; a single one for any other format.

    A file is meant to be data, so a table is sought in it. `pasted` text must plainly be one.
    """
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"The file is larger than {MAX_FILE_BYTES >> 20} MB.")
    refuse_foreign_bytes(data)
    if data.startswith(b"PK\x03\x04"):
        tables = _read_zip(unpack(data))
    elif is_matlab(data):
        tables = (read_matlab(data),)
    else:
        tables = _read_text(decode(data), pasted)
    if not tables:
        raise InputError("The file is empty.")
    if not any(table.columns for table in tables):
        raise InputError("The file has no rows with numbers in them.")
    return tables


def _read_zip(members: dict[str, bytes]) -> tuple[Table, ...]:
    if is_workbook(members):
        return read_workbook(members)
    if is_npz(members):
        return (read_npz(members),)
    raise foreign_zip(list(members))


def _read_text(text: str, pasted: bool) -> tuple[Table, ...]:
    if "```" in text:
        text = _MARKDOWN_FENCE.sub("", text)
    if not text.strip():
        return ()
    refuse_foreign_text(text)
    if is_json(text):
        return (read_json(text),)
    if is_arff(text):
        return (read_arff(text),)
    # Pasted, "Score 3:1" is likelier a sentence than a point whose label is a word.
    if is_libsvm(text) and not (pasted and text.lstrip()[0].isalpha()):
        return (read_libsvm(text),)
    return (read_pasted(text) if pasted else read_delimited(text),)
