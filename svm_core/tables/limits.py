"""How much a file may hold. Each limit is checked before the memory is spent."""

from svm_core.errors import InputError

MAX_FILE_BYTES = 10 * 2**20
MAX_UNPACKED_BYTES = 50 * 2**20
MAX_ROWS = 500_000
MAX_COLUMNS = 10_000  # Also the largest LIBSVM index.
MAX_CELLS = 5_000_000
MAX_CLASSES = 100


def check_shape(rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells (rows times columns)"),
    ):
        if count > limit:
            raise InputError(f"The file has more than {limit:,} {what}.")


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"The file unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB.")
