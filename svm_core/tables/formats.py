"""Recognise a file's format by its content, and hand it to that format's reader."""

from svm_core.errors import InputError
from svm_core.tables.limits import MAX_FILE_BYTES
from svm_core.tables.readers.arff import is_arff, read_arff
from svm_core.tables.readers.delimited import read_delimited
from svm_core.tables.readers.libsvm import is_libsvm, read_libsvm
from svm_core.tables.readers.matlab import is_matlab, read_matlab
from svm_core.tables.readers.workbook import read_workbook
from svm_core.tables.table import Table
from svm_core.tables.text import decode

_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an old (.xls) or password-protected workbook. Save it as xlsx or CSV",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
    b"BZh9": "compressed with bzip2. Unpack it first",
    b"%PDF": "a PDF. Save its table as CSV",
}


def read_tables(data: bytes) -> tuple[Table, ...]:
    """One table per non-empty sheet of a workbook; a single one for any other format."""
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"The file is larger than {MAX_FILE_BYTES >> 20} MB.")
    for signature, what in _UNSUPPORTED.items():
        if data.startswith(signature):
            raise InputError(f"The file is {what}.")
    if data.startswith(b"PK\x03\x04"):
        tables = read_workbook(data)
    elif is_matlab(data):
        tables = (read_matlab(data),)
    else:
        tables = _read_text(decode(data))
    if not tables:
        raise InputError("The file is empty.")
    if not any(table.columns for table in tables):
        raise InputError("The file has no rows with numbers in them.")
    return tables


def _read_text(text: str) -> tuple[Table, ...]:
    if not text.strip():
        return ()
    if is_arff(text):
        return (read_arff(text),)
    return (read_libsvm(text) if is_libsvm(text) else read_delimited(text),)
