"""File bytes -> tables -> a data set, and a data set back out as CSV."""

from svm_core.tables.choice import Choice
from svm_core.tables.coding import GAP, Coding, Levels
from svm_core.tables.dataset import FileData, Schema, choose_dataset
from svm_core.tables.export import dataset_csv
from svm_core.tables.formats import read_tables
from svm_core.tables.limits import MAX_FILE_BYTES
from svm_core.tables.matching import match_test
from svm_core.tables.reading import read_dataset, read_file, read_points
from svm_core.tables.selection import NoLabelError, Offer, offer_of
from svm_core.tables.table import Table

__all__ = [
    "GAP",
    "MAX_FILE_BYTES",
    "Choice",
    "Coding",
    "FileData",
    "Levels",
    "NoLabelError",
    "Offer",
    "Schema",
    "Table",
    "choose_dataset",
    "dataset_csv",
    "match_test",
    "offer_of",
    "read_dataset",
    "read_file",
    "read_points",
    "read_tables",
]
