"""How much a file may hold. Each limit is checked before the memory is spent."""

from dataclasses import dataclass

from svm_core.errors import InputError

MAX_CLASSES = 100
MAX_LEVELS = 50  # Of a category.
_MB = 2**20


@dataclass(frozen=True)
class Limits:
    """Rows are those of data. Columns and cells are counted without one column, the label."""

    file_bytes: int
    unpacked_bytes: int
    rows: int
    columns: int  # Also the largest LIBSVM index.
    cells: int
    child_seconds: int  # For the process that reads a workbook or MATLAB file.
    child_bytes: int

    def most_rows(self, width: int) -> int:
        return min(self.rows, self.cells // max(width - 1, 1))

    def check_shape(self, rows: int, width: int) -> None:
        for count, limit, what in (
            (rows, self.rows, "rows"),
            (width - 1, self.columns, "columns"),
            (rows * (width - 1), self.cells, "cells (rows times columns)"),
        ):
            if count > limit:
                raise InputError(f"The file has more than {limit:,} {what}.")

    def check_size(self, size: int) -> None:
        if size > self.file_bytes:
            raise InputError(f"The file is larger than {self.file_bytes // _MB} MB.")

    def check_unpacked(self, size: int) -> None:
        if size > self.unpacked_bytes:
            raise InputError(f"The file unpacks to more than {self.unpacked_bytes // _MB:,} MB.")


# A server reads strangers' files, many at once. The command and Python read their user's own.
SERVER_LIMITS = Limits(
    file_bytes=10 * _MB,
    unpacked_bytes=50 * _MB,
    rows=500_000,
    columns=10_000,
    cells=10_000_000,  # Ng's spam data has 7.6 million.
    child_seconds=60,
    child_bytes=1024 * _MB,
)
LOCAL_LIMITS = Limits(
    file_bytes=100 * _MB,
    unpacked_bytes=1000 * _MB,
    rows=5_000_000,
    columns=100_000,
    cells=50_000_000,
    child_seconds=600,
    child_bytes=8192 * _MB,
)
MAX_FILE_BYTES = SERVER_LIMITS.file_bytes
