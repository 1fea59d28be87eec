"""From a choice and the guesses to one sheet, its features and its label."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from svm_core.errors import InputError
from svm_core.tables import guess
from svm_core.tables.choice import Choice, Task, find, find_columns
from svm_core.tables.table import Table
from svm_core.tables.text import listed, quoted


@dataclass(frozen=True)
class Offer:
    """What a chooser can list. A column is its 1-based number and a name to show."""

    sheets: tuple[str, ...]
    sheet: str | None
    numeric_columns: tuple[tuple[int, str], ...]
    label_columns: tuple[tuple[int, str], ...]


class NoLabelError(InputError):
    """The file was read, but which column is its label has to be said."""

    def __init__(self, message: str, offer: Offer | None = None) -> None:
        super().__init__(message)
        self.offer = offer


@dataclass(frozen=True, eq=False)
class Selection:
    """Columns are 0-based."""

    table: Table
    task: Task
    features: list[int]
    label: int | None
    left_out: dict[int, str]  # With the reason.
    offer: Offer


def select(tables: Sequence[Table], choice: Choice, canvas: bool) -> Selection:
    table = pick_sheet(tables, choice.sheet)
    names = table.column_names
    excluded = set(find_columns(names, choice.exclude))
    features = [i for i in find_columns(names, choice.features or ()) if i not in excluded]
    if choice.features and not features:
        raise InputError("Every chosen feature is also excluded.")

    taken = {*features, *excluded}
    label = None if choice.label is None else find(names, choice.label, "column")
    task = choice.task or _guess_task(table, label, taken)
    if label is None:
        label = _guess_label(table, task, taken, is_sought=choice.positive is not None)
    offer = _offer(tables, table, label)
    if label is None and task != "novelty":
        wanted = "class labels (a few repeated values)" if task == "classes" else "a numeric target"
        raise NoLabelError(f"No column looks like {wanted} among: {listed(names)}.", offer)
    if label is not None and label in features:
        raise InputError(f"Column {quoted(names[label])} cannot be both a feature and the label.")

    others = [i for i in range(len(names)) if i != label]
    if features:
        left_out = {i: "not chosen" for i in others if i not in taken}
    else:
        left_out = guess.flawed_features(table, taken if label is None else {*taken, label}, canvas)
        features = [i for i in others if i not in left_out and i not in excluded]
    left_out |= {i: "excluded" for i in excluded if i != label}
    if not features:
        beside = "" if label is None else f" beside the label {quoted(names[label])}"
        reasons = [f"{names[i]} ({why})" for i, why in sorted(left_out.items())]
        raise InputError(
            f"A column of numbers is needed{beside}; found none among: {listed(reasons or names)}."
        )
    return Selection(table, task, features, label, left_out, offer)


def offer_of(tables: Sequence[Table], sheet: str | int | None = None) -> Offer:
    return _offer(tables, pick_sheet(tables, sheet), None)


def pick_sheet(tables: Sequence[Table], wanted: str | int | None) -> Table:
    if wanted is None:
        return max(tables, key=_promise) if len(tables) > 1 else tables[0]
    if not tables[0].name:
        raise InputError(f"There is no sheet {quoted(str(wanted))}: the file is not a workbook.")
    table = tables[find([table.name for table in tables], wanted, "sheet")]
    if not table.columns:
        raise InputError(f"Sheet {quoted(table.name)} has no rows with numbers in them.")
    return table


def _promise(table: Table) -> tuple[bool, int]:
    """How near a sheet comes to having a label and two features."""
    label = guess.guess_label(table) if table.columns else None
    if label is None:
        return bool(table.columns), 0
    return True, min(2, len(table.columns) - 1 - len(guess.flawed_features(table, [label])))


def _guess_task(table: Table, label: int | None, taken: set[int]) -> Task:
    if label is None:
        label = guess.guess_label_or_target(table, taken)
    if label is None or label == table.target:
        return "regression"
    is_varied = label not in guess.label_candidates(table) or guess.hardly_repeats(table, label)
    return "regression" if is_varied and table.columns[label].is_numeric else "classes"


def _guess_label(table: Table, task: Task, taken: set[int], is_sought: bool) -> int | None:
    """A label `is_sought` if one of its classes was named; then the best candidate will do."""
    if task == "regression":
        return guess.guess_target(table, taken)
    label = guess.guess_label(table, taken)
    if label is None or is_sought:
        return label
    if task == "novelty":
        return label if guess.is_evident_label(table, label) else None
    return None if guess.hardly_repeats(table, label) else label


def _offer(tables: Sequence[Table], table: Table, label: int | None) -> Offer:
    labels = {*guess.label_candidates(table), *([] if label is None else [label])}
    return Offer(
        sheets=tuple(other.name for other in tables if other.name and other.columns),
        sheet=table.name or None,
        numeric_columns=_options(table, [i for i, c in enumerate(table.columns) if c.is_numeric]),
        label_columns=_options(table, sorted(labels)),
    )


def _options(table: Table, indices: list[int]) -> tuple[tuple[int, str], ...]:
    """Column numbers with names to show, made distinct by the number where they repeat."""
    names = [table.column_name(i) for i in indices]
    counts = Counter(names)
    return tuple(
        (i + 1, name if counts[name] == 1 else f"{name} ({i + 1})")
        for i, name in zip(indices, names, strict=True)
    )
