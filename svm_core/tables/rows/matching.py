"""A further file's columns, levels and classes, matched to those of the training data."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from svm_core.arrays import Bools, Floats
from svm_core.caching import cached_property
from svm_core.errors import InputError
from svm_core.tables.choice import Choice, class_finder, matches
from svm_core.tables.coding import Levels
from svm_core.tables.columns.selection import Selection, sheet_names
from svm_core.tables.columns.sheets import fingerprint, testing_sheet
from svm_core.tables.rows.classes import UNWANTED, Grouping
from svm_core.tables.rows.dataset import FileData, Schema, assemble, level_codes
from svm_core.tables.rows.notes import notes_on
from svm_core.tables.rows.positions import Places, by_position, doubtful_ids, guess_label
from svm_core.tables.table import Column, Hints, Table
from svm_core.tables.text import fold, listed, quoted

_LIBSVM_NAME = re.compile(r"x\d+")
_UNNAMED = re.compile(r"column (\d+)")


class NoTestLabelsError(InputError):
    """The file has the features, but nothing to score them by. Its rows could be predicted."""


@dataclass(frozen=True, eq=False)
class NewRows:
    """Rows to predict. Each keeps its place in the file, whatever it lacks."""

    X: Floats  # As FileData's. A gap or a stray word is NaN, and so is all of a row with no value.
    levels: Levels
    notes: tuple[str, ...]
    table: Table
    is_filled: Bools  # The rows that the table has. The others hold only separators.

    @property
    def header(self) -> tuple[str, ...]:
        table = self.table
        return (
            tuple(c.name or "" for c in table.columns) if table.has_header else table.column_names
        )

    @cached_property
    def cells(self) -> list[Sequence[str]]:
        filled = zip(*(column.cells() for column in self.table.columns), strict=True)
        blank = [""] * len(self.header)
        return [next(filled) if is_filled else blank for is_filled in self.is_filled]


def match_test(tables: Sequence[Table], schema: Schema, keep_gaps: bool = False) -> FileData:
    """Every row as a test row, with the schema's columns in its order and its class indices.

    Of a file that marks its own test rows, only those.
    """
    sheet = testing_sheet(tables, schema.sheet).read_with(_hints(schema))
    table, features, label = _located(sheet, schema)
    if not schema.task.supervised:
        label = None
    elif label is None or not table.columns[label].n_distinct:
        wanted = f"the label column {quoted(schema.label_name)}" if schema.label_name else "labels"
        raise NoTestLabelsError(
            f"The test file lacks {wanted}. Its columns are: {listed(sheet.column_names)}."
        )
    others = set(range(len(sheet.columns))) - {*features, label}
    selection = Selection(
        table=table,
        task=schema.task,
        features=features,
        label=label,
        left_out=dict.fromkeys(others, "not used in training"),
        sheets=sheet_names(tables),
        categories=frozenset(i for i, own in zip(features, schema.levels, strict=False) if own),
        threshold=schema.threshold,
    )
    grouping = None
    if schema.class_names and label is not None:
        grouping = _match_classes(Grouping.of(selection, label), schema)
    data = assemble(selection, grouping, Choice(keep_gaps=keep_gaps))
    X, levels = _with_training_levels(data.X, data.levels, schema)
    rows = data.test if data.test.any() else slice(None)
    notes = data.notes
    if schema.sheet is not None and fingerprint(sheet) == schema.sheet:
        notes += (f"Sheet {quoted(sheet.name)} holds the training rows, so they test themselves.",)
    return replace(
        data,
        X=X[rows],
        feature_names=schema.feature_names,
        levels=levels,
        labels=None if data.labels is None else data.labels[rows],
        target=None if data.target is None else data.target[rows],
        weights=data.weights[rows],
        test=np.ones(len(X), bool)[rows],
        rows=data.rows[rows],
        notes=notes,
    )


def match_rows(tables: Sequence[Table], schema: Schema) -> NewRows:
    sheet = testing_sheet(tables, schema.sheet).read_with(_hints(schema, every_row=True))
    table, features, _ = _located(sheet, schema)
    every, X = np.ones(len(table.rows), bool), np.empty((len(table.rows), len(features)))
    has_value, levels, strays = ~every, [], list[str]()
    for place, index in enumerate(features):
        column, own = table.columns[index], tuple[str, ...]()
        if schema.levels and schema.levels[place]:
            own, X[:, place] = level_codes(column, every)
        else:
            X[:, place] = np.where(np.isinf(column.numbers), np.nan, column.numbers)
            strays += column.words
        levels.append(own)
        has_value |= ~column.missing
    X, known = _with_training_levels(X, tuple(levels), schema)
    X[~has_value] = np.nan
    is_filled = np.isin(np.union1d(table.rows, table.blank_rows), table.rows)
    placed = np.full((len(is_filled), len(features)), np.nan)
    placed[is_filled] = X
    notes = notes_on(table, [])
    if strays:
        notes += (f"These stand where numbers belong, and count as gaps: {listed(strays, 5)}.",)
    return NewRows(placed, known, notes, sheet, is_filled)


def _hints(schema: Schema, every_row: bool = False) -> Hints:
    """A further file may have the fitted columns alone, or all but the label."""
    widths = [*schema.hints.widths, len(schema.feature_names) - len(schema.optional)]
    if schema.width:
        widths.append(schema.width - (schema.label_name is not None))
    return replace(schema.hints, widths=tuple(widths), every_row=every_row)


def _with_training_levels(X: Floats, levels: Levels, schema: Schema) -> tuple[Floats, Levels]:
    """Each category numbered by the training data's levels, and then by any new ones."""
    extended = []
    for place, own in enumerate(levels):
        known = list(schema.levels[place]) if own else []
        codes, find = [], class_finder(known)
        for level in own:
            code = find(level)
            if code is None:
                code = len(known)
                known.append(level)
            codes.append(code)
        if own:
            X[:, place] = np.take(codes, X[:, place].astype(int))
        extended.append(tuple(known))
    return X, tuple(extended)


def _located(table: Table, schema: Schema) -> tuple[Table, list[int], int | None]:
    """The features and the label, in a table that has gained the columns that it may lack."""
    table.limits.check_shape(len(table.rows), len(schema.feature_names))  # With those it gains.
    is_named = schema.has_header and not all(map(_UNNAMED.fullmatch, schema.feature_names))
    needed = [name for i, name in enumerate(schema.feature_names) if i not in schema.optional]
    if table.is_sparse and all(map(_LIBSVM_NAME.fullmatch, needed)):
        table = _with_zero_columns(table, schema.feature_names)
        places, label = _by_name(table, schema)
    elif table.has_header and is_named:
        places, label = _by_name(table, schema)
    else:
        places, label = by_position(table, schema)
        table = replace(table, notes=(*table.notes, *doubtful_ids(table, schema, places)))
    added: list[Column] = []
    features = []
    for number, place in enumerate(places):
        is_number = not (schema.levels and schema.levels[number])
        if number in schema.optional and (place is None or is_number):
            numbers = np.nan if place is None else table.columns[place].numbers
            finite = np.where(np.isfinite(numbers), numbers, np.full(len(table.rows), np.nan))
            place = len(table.columns) + len(added)
            added.append(Column.of_numbers(schema.feature_names[number], finite))
        assert place is not None
        features.append(place)
    return replace(table, columns=(*table.columns, *added)), features, label


def _with_zero_columns(table: Table, names: Sequence[str]) -> Table:
    """LIBSVM's format omits zeros, so an index that a file never uses is a column of them."""
    absent = sorted(filter(_LIBSVM_NAME.fullmatch, set(names) - set(table.column_names)))
    zeros = np.zeros(len(table.rows))
    added = (Column.of_numbers(name, zeros) for name in absent)
    return replace(table, columns=(*table.columns, *added))


def _by_name(table: Table, schema: Schema) -> Places:
    names = table.column_names
    features: list[int | None]
    if names[: len(schema.feature_names)] == schema.feature_names:  # Even if some repeat.
        features = list(range(len(schema.feature_names)))
    else:
        features = _places(names, schema)
    taken = {i for n, i in enumerate(features) if i is not None and n not in schema.optional}
    named = matches(names, schema.label_name) if schema.label_name else []
    label = next((i for i in named if i not in taken), None)
    is_declared = table.label is not None or (schema.task.has_target and table.target is not None)
    if label is None and (schema.label_name is None or is_declared):
        label = guess_label(table, schema, taken)
    return features, label


def _places(names: Sequence[str], schema: Schema) -> list[int | None]:
    """Where each feature is, by its name letter for letter or else ignoring case and padding."""
    exact, folded = defaultdict(list), defaultdict(list)
    for place, name in enumerate(names):
        exact[name].append(place)
        folded[fold(name)].append(place)
    found = [exact[name] or folded[fold(name)] for name in schema.feature_names]
    needed = [i for i in range(len(found)) if i not in schema.optional]
    if absent := [schema.feature_names[i] for i in needed if not found[i]]:
        raise InputError(
            f"The file lacks the training data's {_columns(absent)}. "
            f"Its columns are: {listed(names)}."
        )
    uses = Counter(found[i][0] for i in needed)
    for i in needed:
        if len(found[i]) > 1 or uses[found[i][0]] > 1:
            raise InputError(
                f"Several columns are called {quoted(schema.feature_names[i])}, so the file cannot "
                f"be matched by name. Its columns are: {listed(names)}."
            )
    return [places[0] if len(places) == 1 else None for places in found]


def _match_classes(grouping: Grouping, schema: Schema) -> Grouping:
    names, others = schema.class_names, schema.other_classes
    has_rest = len(names) == 2 and names[0] == f"not {names[1]}"

    among_names, among_others = class_finder(names), class_finder(others or ())

    def place(name: str) -> int | None:
        if (index := among_names(name)) is not None:
            return index
        if others is None:
            return 0 if has_rest else None
        if among_others(name) is None:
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
    return grouping.regrouped(names, np.array([UNWANTED if p is None else p for p in places]))


def _columns(names: Sequence[str]) -> str:
    return f"column {quoted(names[0])}" if len(names) == 1 else f"columns {listed(names)}"
