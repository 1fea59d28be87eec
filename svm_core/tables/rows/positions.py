"""Which of a further file's columns are the training file's, where no header says."""

from collections.abc import Iterator, Sequence
from itertools import chain

from svm_core.errors import InputError
from svm_core.tables.choice import class_finder
from svm_core.tables.columns.features import flaws
from svm_core.tables.columns.identifiers import is_named_id, looks_like_id
from svm_core.tables.columns.label import Candidates
from svm_core.tables.rows.dataset import Schema
from svm_core.tables.table import Table
from svm_core.tables.text import counted, quoted

Places = tuple[list[int | None], int | None]  # Of the features and of the label, 0-based.


def by_position(table: Table, schema: Schema) -> Places:
    """The first layout that takes no id for a feature."""
    ids = _ids(table, schema)
    for places, label in _layouts(table, schema, ids):
        fitted = (place for i, place in enumerate(places) if i not in schema.optional)
        if not (misused := ids.intersection(fitted)):
            return places, label
        if label is not None and _holds_classes(table, label, schema):
            raise InputError(
                f"Column {quoted(table.column_name(min(misused)))} looks like an id, but stands "
                "where the training file has a feature. Remove it, or give both files a header."
            )
    count = len(_own_features(table, schema, ids)[0])
    raise InputError(
        f"The file has {counted(count, 'feature')} and the training data has "
        f"{len(schema.feature_names) - len(schema.optional):,}. "
        "Without a header in both, columns are matched by position."
    )


def _layouts(table: Table, schema: Schema, ids: set[int]) -> Iterator[Places]:
    """The same places in a like table, with or without ids and the label; else its own features."""
    count, width = len(schema.feature_names), len(table.columns)
    needed = [i for i in range(count) if i not in schema.optional]
    own, own_label = schema.positions[:count], next(iter(schema.positions[count:]), None)
    views = [list(range(width)), [i for i in range(width) if i not in ids]]

    def spread(places: Sequence[int]) -> list[int | None]:
        return [*map(dict(zip(needed, places, strict=True)).get, range(count))]

    for view in views:
        # LIBSVM's label comes last whatever the training file's order, and MATLAB's in any place.
        if len(view) == schema.width and table.features is None:
            yield [view[i] for i in own], None if own_label is None else view[own_label]
        if len(view) == len(needed):
            yield spread(view), None
    features, label = _own_features(table, schema, ids)
    if width == schema.width and label == own_label:
        yield list(own), label
    if len(features) == len(needed):
        yield spread(features), label
    for view in views:
        if own_label is not None and len(view) + 1 == schema.width:
            yield [None if i == own_label else view[i - (i > own_label)] for i in own], None


def _own_features(table: Table, schema: Schema, ids: set[int]) -> tuple[list[int], int | None]:
    label = guess_label(table, schema, ids)
    flawed = flaws(table, [] if label is None else [label])
    apart = {label, *ids, *flawed}
    return [i for i in range(len(table.columns)) if i not in apart], label


def _ids(table: Table, schema: Schema) -> set[int]:
    """The columns that name the rows, and so must not be counted among the features."""
    if table.features is not None:
        return set()
    ids = {i for i in range(len(table.columns)) if is_named_id(table, i)}
    return ids | {0} if _has_row_names(table, schema) else ids


def _has_row_names(table: Table, schema: Schema) -> bool:
    """Whether the first column's values say so, with no name to go by."""
    first, count, width = table.columns[0], len(schema.feature_names), len(table.columns)
    label = next(iter(schema.positions[count:]), None)
    if first.n_distinct < len(table.rows) or width <= count - len(schema.optional):
        return False
    if not first.is_numeric:
        categories = (i for i, own in zip(schema.positions, schema.levels, strict=False) if own)
        known = class_finder([*chain(*schema.levels), *_every_class(schema)])
        return 0 not in (label, *categories) and all(known(word) is None for word in first.words)
    # 1, 2, 3, ... may be a feature, unless the label's place shows that the columns have moved.
    if label is None or width != schema.width or not schema.class_names or schema.threshold:
        return False
    last = table.columns[label]
    is_likely = not last.is_whole or (last.n_distinct > 1 and looks_like_id(table, 0))
    return first.is_whole and is_likely and not _holds_classes(table, label, schema)


def doubtful_ids(table: Table, schema: Schema, places: Sequence[int | None]) -> list[str]:
    """A target is a number like any other, so its place cannot show that columns have moved."""
    has_number = schema.task.has_target or schema.threshold
    if not has_number or len(table.columns) != schema.width or table.features is not None:
        return []
    if len(places) > 1 and places[0] == 0 and 0 not in schema.optional and looks_like_id(table, 0):
        return ["Column 1 was taken for a feature, by its position. If it is an id, remove it."]
    return []


def _every_class(schema: Schema) -> list[str]:
    return [*schema.class_names, *(schema.other_classes or ())]


def _holds_classes(table: Table, index: int, schema: Schema) -> bool:
    find, names = class_finder(_every_class(schema)), table.columns[index].classes()[0]
    return bool(names) and all(find(name) is not None for name in names)


def guess_label(table: Table, schema: Schema, taken: set[int]) -> int | None:
    guess = Candidates(table, taken)
    return guess.target if schema.task.has_target or schema.threshold else guess.label
