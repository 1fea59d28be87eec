"""Which columns are features, and why the others are not. Columns are 0-based here."""

import re
from collections.abc import Collection

import numpy as np

from svm_core.arrays import Floats
from svm_core.tables.columns.identifiers import is_named_id, looks_like_id
from svm_core.tables.columns.label import LABEL_NAME
from svm_core.tables.limits import MAX_CLASSES, MAX_LEVELS
from svm_core.tables.table import Column, Table
from svm_core.tables.text import fold

CONSTANT = "the same in every row"
_MANY_GAPS = 0.2  # As a share of the rows.
_ROWS_TO_TELL = 10  # In fewer, a column may match the label by chance or by design.
_VALUES_TO_TELL = 20  # With fewer distinct ones, their order proves little.
_COORDINATE = re.compile(r"[xyz]\d*")
_WORD = re.compile(r"[^\W\d_]+")
_DUMMY = re.compile(r"(.+?)[_.=: ].+")  # soil_clay, soil_loam, ...


def is_text(column: Column) -> bool:
    return bool(column.words) and (column.is_mixed or not column.is_numeric)


def count_levels(table: Table, index: int) -> int:
    """Among the training rows. A gap is a level too."""
    column = table.columns[index]
    if table.training.all():
        return column.n_distinct + bool(column.gaps)
    return len(np.unique(column.classes()[1][table.training]))


def is_category(table: Table, index: int) -> bool:
    """Whether a column is taken for one without being asked."""
    if index in table.categorical:
        return count_levels(table, index) <= MAX_LEVELS
    if not is_text(table.columns[index]):
        return False
    levels = count_levels(table, index)
    is_few = 2 * levels < table.training.sum() or index in (table.features or ())
    return levels <= MAX_LEVELS and bool(is_few)


def flaws(
    table: Table, taken: Collection[int], labels: Collection[Column] = (), canvas: bool = False
) -> dict[int, str]:
    """Why each column that is not taken already is no feature, if it is none.

    `labels` are the label, and any column that it was made from.
    """
    free = [i for i in range(len(table.columns)) if i not in taken]
    found = {i: flaw for i in free if (flaw := _flaw(table, i))}
    free = [i for i in free if i not in found]
    doubts = []  # Each with the number of features that must remain for it to count.
    if table.features is None:
        echoes = [i for i in free if any(restates(table, i, label) for label in labels)]
        ids = [i for i in free if looks_like_id(table, i)]
        varied = {i for i in free if table.columns[i].n_distinct > 1}
        if varied - {*echoes, *ids}:  # Or else they are all there is to learn from: x, for y = x³.
            doubts.append((dict.fromkeys(echoes, "restates the label"), 1))
        # If the plane needs the column, 1, 2, 3, ... may be a coordinate.
        doubts.append((dict.fromkeys(ids, "an id"), 2))
    if canvas:
        doubts.append(({i: gaps for i in free if (gaps := _gaps(table, i))}, 2))
    for doubt, needed in doubts:
        if len(set(free) - set(found) - set(doubt)) >= needed:
            found = doubt | found
    return found


def restates(table: Table, index: int, label: Column) -> bool:
    """Whether a column is the label in other words or units, so that it gives the answer away."""
    column, name = table.columns[index], table.folded_names[index]
    if column.n_distinct < 2 or label.n_distinct < 2 or _COORDINATE.fullmatch(name):
        return False
    is_named = bool(LABEL_NAME.fullmatch(name))
    if len(table.rows) < _ROWS_TO_TELL and not is_named:
        return False
    if _is_monotone(column, label):
        return True
    if label.n_distinct > min(MAX_CLASSES, len(table.rows) / 2):
        return _is_proportional(column, label)
    label_words = _WORD.findall(fold(label.name or ""))
    if name in label_words and is_cut_from(label, column):
        return True  # mpg, beside mpg01 or high_mpg.
    if column.n_distinct > (MAX_CLASSES if is_named else label.n_distinct):
        return False
    own, (classes, theirs) = column.classes()[1], label.classes()
    both = (own >= 0) & (theirs >= 0)
    if both.sum() < len(both) / 2:
        return False
    pairs = np.argwhere(np.bincount(own[both] * len(classes) + theirs[both], minlength=1)).ravel()
    values, named = np.divmod(pairs, len(classes))
    if len(set(values)) < 2 or len(set(named)) < 2:
        return False
    follows, decides = len(set(named)) == len(pairs), len(set(values)) == len(pairs)
    names_it = is_named or not {*label_words, *map(fold, classes)}.isdisjoint(_WORD.findall(name))
    if names_it:  # Such as is_setosa beside the species, or a finer "class" beside the target.
        return follows or decides
    return follows and decides and not _is_dummy(table, index)


def is_cut_from(label: Column, column: Column) -> bool:
    """Whether two classes meet at one value of the column, with no overlap and hardly a gap."""
    if label.n_distinct != 2 or column.n_distinct < _VALUES_TO_TELL:
        return False
    side, known = label.classes()[1], np.isfinite(column.numbers)
    parts = [column.numbers[known & (side == each)] for each in (0, 1)]
    if not all(map(len, parts)):
        return False
    low, high = sorted(parts, key=np.min)
    return bool(0 < high.min() / 2 - low.max() / 2 < (high.max() / 2 - low.min() / 2) / 50)


def _is_proportional(column: Column, label: Column) -> bool:
    both = np.isfinite(column.numbers) & np.isfinite(label.numbers)
    if both.sum() < _ROWS_TO_TELL:
        return False
    with np.errstate(all="ignore"):
        return bool(abs(np.corrcoef(column.numbers[both], label.numbers[both])[0, 1]) > 1 - 1e-6)


def _is_monotone(column: Column, label: Column) -> bool:
    """Whether it ranks the rows as the label does, or in reverse, as a logarithm or 1/x would."""
    fewer, more = sorted((column.n_distinct, label.n_distinct))
    if fewer < max(_VALUES_TO_TELL, more / 2):  # Rounding may merge some values.
        return False
    both = np.isfinite(column.numbers) & np.isfinite(label.numbers)
    own, theirs = column.numbers[both], label.numbers[both]
    if len(own) < max(_VALUES_TO_TELL, len(both) / 2):
        return False
    if (theirs[1:] > theirs[:-1]).all() or (theirs[1:] < theirs[:-1]).all():
        return False  # Any two trends rise together: the year, and the population.

    def rises(values: Floats, rows: slice) -> bool:
        ranked = values[rows][np.lexsort((values[rows], theirs[rows]))]
        return bool((ranked[1:] >= ranked[:-1]).all())

    # A first look at a few rows spares most columns the whole sort.
    return any(rises(each, slice(50)) and rises(each, slice(None)) for each in (own, -own))


def _is_dummy(table: Table, index: int) -> bool:
    """Whether it marks one level of a category that was coded before it was saved."""

    def stem(i: int) -> str | None:
        found = _DUMMY.fullmatch(table.folded_names[i] or "unnamed flag")
        return found[1] if found and table.columns[i].n_distinct == 2 else None

    near = range(max(0, index - MAX_LEVELS), min(index + MAX_LEVELS, len(table.columns)))
    return bool(own := stem(index)) and sum(stem(i) == own for i in near) > 2


def _flaw(table: Table, index: int) -> str:
    column = table.columns[index]
    if not column.n_distinct:
        return "empty"
    if index in table.ignored or table.is_set_apart(index):
        return "no feature, by the file's own account"
    if table.features is None and is_named_id(table, index):
        return "an id"
    if not is_text(column):
        return ""
    if table.features is None and count_levels(table, index) == 1:
        return CONSTANT
    if is_category(table, index):
        return ""
    if column.is_numeric:
        return "text among its numbers"
    return f"text with {column.n_distinct:,} different values"


def _gaps(table: Table, index: int) -> str:
    column = table.columns[index]
    if is_category(table, index):
        return ""
    if column.words or np.isinf(column.numbers).any():
        return "not all finite numbers"
    return "many missing values" if column.gaps > _MANY_GAPS * len(table.rows) else ""
