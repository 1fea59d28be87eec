"""A test file's columns and classes, matched to those of the training data."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svm_core.errors import InputError
from svm_core.tables import guess
from svm_core.tables.choice import class_index, matches
from svm_core.tables.dataset import (
    UNWANTED,
    FileData,
    Grouping,
    Schema,
    assemble,
    group_classes,
    regrouped,
)
from svm_core.tables.limits import check_shape
from svm_core.tables.selection import Selection, offer_of, pick_sheet
from svm_core.tables.table import Column, Table
from svm_core.tables.text import counted, fold, listed, quoted

Columns = tuple[list[int], int | None]  # The features and the label, 0-based.

_LIBSVM_NAME = re.compile(r"x\d+")
_TEST_SHEET = re.compile("test|valid", re.IGNORECASE)
_UNNAMED = re.compile(r"column (\d+)")


def match_test(tables: Sequence[Table], schema: Schema) -> FileData:
    """Every row as a test row, with the schema's columns in its order and its class indices."""
    sheet = next((t.name for t in tables if t.columns and _TEST_SHEET.search(t.name)), None)
    table = pick_sheet(tables, sheet)
    is_named = schema.has_header and not all(map(_UNNAMED.fullmatch, schema.feature_names))
    if table.is_sparse and all(map(_LIBSVM_NAME.fullmatch, schema.feature_names)):
        table = _with_zero_columns(table, schema.feature_names)
        features, label = _by_name(table, schema)
    elif table.has_header and is_named:
        features, label = _by_name(table, schema)
    else:
        features, label = _by_position(table, schema)
    others = set(range(len(table.columns))) - {*features, label}
    left_out = dict.fromkeys(others, "not used in training")
    selection = Selection(table, schema.task, features, label, left_out, offer_of(tables, sheet))
    grouping = None
    if schema.class_names and label is not None:
        grouping = _match_classes(group_classes(selection, label), schema)
    data = assemble(selection, grouping)
    return replace(data, feature_names=schema.feature_names, test=np.ones(len(data.X), bool))


def _with_zero_columns(table: Table, names: Sequence[str]) -> Table:
    """LIBSVM's format omits zeros, so an index that a file never uses is a column of them."""
    absent = sorted(set(names) - set(table.column_names))
    check_shape(len(table.rows), len(names))
    zeros = np.zeros(len(table.rows))
    added = (Column.of_numbers(name, zeros) for name in absent)
    return replace(table, columns=(*table.columns, *added))


def _by_name(table: Table, schema: Schema) -> Columns:
    names = table.column_names
    if names[: len(schema.feature_names)] == schema.feature_names:  # Even if some repeat.
        features = list(range(len(schema.feature_names)))
    else:
        features = _places(names, schema.feature_names)
    if schema.task == "novelty" and not schema.class_names:
        return features, None
    named = matches(names, schema.label_name) if schema.label_name else []
    label = next((i for i in named if i not in features), None)
    is_declared = (table.target if schema.task == "regression" else table.label) is not None
    if label is None and (schema.label_name is None or is_declared):
        label = _guess_label(table, schema, features)
    if label is None and schema.task != "novelty":
        wanted = f"the label column {quoted(schema.label_name)}" if schema.label_name else "labels"
        raise InputError(f"The test file lacks {wanted}. Its columns are: {listed(names)}.")
    return features, label


def _places(names: Sequence[str], wanted: Sequence[str]) -> list[int]:
    """Where each wanted name is, letter for letter or else ignoring case and padding."""
    exact, folded = defaultdict(list), defaultdict(list)
    for place, name in enumerate(names):
        exact[name].append(place)
        folded[fold(name)].append(place)
    found = {name: exact[name] or folded[fold(name)] for name in wanted}
    if absent := [name for name, places in found.items() if not places]:
        raise InputError(
            f"The test file lacks the training data's {_columns(absent)}. "
            f"Its columns are: {listed(names)}."
        )
    uses = Counter(found[name][0] for name in wanted)
    for name, places in found.items():
        if len(places) > 1 or uses[places[0]] > 1:
            raise InputError(
                f"Several columns are called {quoted(name)}, so the test file cannot be matched "
                f"by name. Its columns are: {listed(names)}."
            )
    return [found[name][0] for name in wanted]


def _by_position(table: Table, schema: Schema) -> Columns:
    """The same places in a table of the same width; else its own features, if as many."""
    count = len(schema.feature_names)
    # LIBSVM's label comes last whatever the training file's order, and MATLAB's variables in any.
    if len(table.columns) == schema.width and table.features is None:
        return list(schema.positions[:count]), next(iter(schema.positions[count:]), None)
    if schema.task == "novelty" and len(table.columns) == count:
        return list(range(count)), None
    label = _guess_label(table, schema, [])
    taken = [] if label is None else [label]
    if label is None and schema.task != "novelty":
        raise InputError("No column of the test file looks like its label.")
    if len(table.columns) == schema.width and list(schema.positions[count:]) == taken:
        return list(schema.positions[:count]), label
    flawed = guess.flawed_features(table, taken)
    features = [i for i in range(len(table.columns)) if i != label and i not in flawed]
    if len(features) != count:
        raise InputError(
            f"The test file has {counted(len(features), 'feature')} and the training data has "
            f"{count:,}. Without a header in both, columns are matched by position."
        )
    return features, label


def _guess_label(table: Table, schema: Schema, taken: list[int]) -> int | None:
    guesser = guess.guess_target if schema.task == "regression" else guess.guess_label
    return guesser(table, set(taken))


def _match_classes(grouping: Grouping, schema: Schema) -> Grouping:
    names, others = schema.class_names, schema.other_classes
    has_rest = len(names) == 2 and names[0] == f"not {names[1]}"

    def place(name: str) -> int | None:
        if (index := class_index(names, name)) is not None:
            return index
        if others is None:
            return 0 if has_rest else None
        if class_index(others, name) is None and schema.task != "novelty":
            return None
        return 0 if has_rest else UNWANTED

    places = [place(name) for name in grouping.names]
    used = np.unique(grouping.index[grouping.index >= 0])
    if unknown := [grouping.names[i] for i in used if places[i] is None]:
        raise InputError(
            f"The test file has classes that the training data lacks: {listed(unknown)}. "
            f"The training classes are: {listed([*names, *(others or ())])}."
        )
    if all(places[i] == UNWANTED for i in used):
        raise InputError(f"The test file has no row of these classes: {listed(names)}.")
    return regrouped(grouping, names, np.array([UNWANTED if p is None else p for p in places]))


def _columns(names: Sequence[str]) -> str:
    return f"column {quoted(names[0])}" if len(names) == 1 else f"columns {listed(names)}"
