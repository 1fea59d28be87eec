"""File bytes -> tables -> a data set, and a data set back out as CSV.

`readers/` turns a format into cells, `cells/` finds the table in them, `columns/` gives each
column its role, and `rows/` cuts out the data set and matches further files to it.
"""

from svm_core.tables.cells.numbers import number
from svm_core.tables.choice import Choice, Role, find_class
from svm_core.tables.coding import GAP, Coding, Levels
from svm_core.tables.columns.features import restates
from svm_core.tables.columns.label import Doubt
from svm_core.tables.columns.plane import best_plane
from svm_core.tables.columns.selection import ColumnUse, NoLabelError, Offer
from svm_core.tables.columns.threshold import Threshold
from svm_core.tables.export import Cell, dataset_csv, predictions_csv
from svm_core.tables.limits import MAX_FILE_BYTES, MAX_LEVELS
from svm_core.tables.readers.formats import read_tables
from svm_core.tables.reading import local_tables, read_dataset, read_file, read_points
from svm_core.tables.rows.companions import Pairing, pair_files, with_labels
from svm_core.tables.rows.dataset import FileData, Schema, choose_dataset
from svm_core.tables.rows.matching import NewRows, NoTestLabelsError, match_rows, match_test
from svm_core.tables.table import Column, Hints, Table, number_name
from svm_core.tables.text import ENCODINGS

__all__ = [
    "ENCODINGS",
    "GAP",
    "MAX_FILE_BYTES",
    "MAX_LEVELS",
    "Cell",
    "Choice",
    "Coding",
    "Column",
    "ColumnUse",
    "Doubt",
    "FileData",
    "Hints",
    "Levels",
    "NewRows",
    "NoLabelError",
    "NoTestLabelsError",
    "Offer",
    "Pairing",
    "Role",
    "Schema",
    "Table",
    "Threshold",
    "best_plane",
    "choose_dataset",
    "dataset_csv",
    "find_class",
    "local_tables",
    "match_rows",
    "match_test",
    "number",
    "number_name",
    "pair_files",
    "predictions_csv",
    "read_dataset",
    "read_file",
    "read_points",
    "read_tables",
    "restates",
    "with_labels",
]
