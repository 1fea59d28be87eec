"""File bytes -> tables -> labelled points, and points back out as CSV."""

from svm_core.tables.export import points_csv
from svm_core.tables.formats import read_tables
from svm_core.tables.limits import MAX_FILE_BYTES
from svm_core.tables.points import Choice, Points, choose_points, read_file, read_points
from svm_core.tables.table import Table

__all__ = [
    "MAX_FILE_BYTES",
    "Choice",
    "Points",
    "Table",
    "choose_points",
    "points_csv",
    "read_file",
    "read_points",
    "read_tables",
]
