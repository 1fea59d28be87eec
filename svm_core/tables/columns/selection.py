"""From a choice and the guesses to one sheet, and a role for each of its columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from svm_core.errors import InputError
from svm_core.model.tasks import CLASSES, REGRESSION, Task
from svm_core.tables.choice import Choice, Role, find, find_columns, matches
from svm_core.tables.columns import features as feature
from svm_core.tables.columns.label import Candidates, Doubt
from svm_core.tables.columns.sheets import training_sheet
from svm_core.tables.columns.threshold import Threshold, split_rule
from svm_core.tables.limits import MAX_LEVELS
from svm_core.tables.table import Table
from svm_core.tables.text import listed, quoted


@dataclass(frozen=True)
class ColumnUse:
    number: int  # 1-based.
    role: Role
    why: str  # If it is unused.


@dataclass(frozen=True)
class Offer:
    """How a file is used, and its other sheets."""

    sheets: tuple[str, ...]
    sheet: str | None
    columns: tuple[ColumnUse, ...]


class NoLabelError(InputError):
    """The file was read, but which column is its label has to be said."""

    def __init__(self, message: str, doubt: Doubt | None = None) -> None:
        super().__init__(message)
        self.doubt = doubt  # The column that a regression would predict.


@dataclass(frozen=True, eq=False)
class Selection:
    """Columns are 0-based."""

    table: Table
    task: Task
    features: list[int]
    label: int | None
    left_out: dict[int, str]  # With the reason.
    sheets: tuple[str, ...]
    categories: frozenset[int] = field(default_factory=frozenset)  # Among the features.
    weight: int | None = None
    threshold: Threshold | None = None  # The label is made by it. Its cut is a number.
    doubt: Doubt | None = None

    @property
    def offer(self) -> Offer:
        roles: dict[int | None, Role] = {
            i: "category" if i in self.categories else "feature" for i in self.features
        }
        roles |= {self.weight: "weight", self.label: "label"}
        columns = tuple(
            ColumnUse(i + 1, roles.get(i, "unused"), self.left_out.get(i, ""))
            for i in range(len(self.table.columns))
        )
        return Offer(self.sheets, self.table.name or None, columns)

    def no_label(self, message: str) -> NoLabelError:
        """With the regression that the file may be meant for."""
        guess = Candidates(self.table, [] if self.weight is None else [self.weight])
        is_number = self.label is not None and self.table.columns[self.label].is_numeric
        target = self.label if is_number else None if guess.is_wide else guess.target
        doubt = None if target is None else guess.offer(target, REGRESSION)
        return NoLabelError(message, doubt)


def select(tables: Sequence[Table], choice: Choice, canvas: bool) -> Selection:
    table = training_sheet(tables, choice.sheet)
    names = table.column_names
    excluded = set(find_columns(names, choice.exclude))
    weight = None if choice.weights is None else find(names, choice.weights, "column")
    chosen = [i for i in find_columns(names, choice.features or ()) if i not in excluded]
    chosen = list(dict.fromkeys(i for i in chosen if i != weight))
    if choice.features and not chosen:
        raise InputError("Every chosen feature is also excluded, or holds the weights.")
    declared = set(find_columns(names, choice.categorical))
    for index in sorted(declared):
        _check_levels(table, index)
    table = replace(table, categorical=tuple(sorted({*table.categorical, *declared})))

    label, threshold = _named_label(table, choice)
    apart = excluded if weight is None else {*excluded, weight}
    guess = Candidates(table, {*chosen, *apart, *declared})
    task = _task(choice, guess, label, threshold)
    is_guessed = label is None
    if label is None:
        label = _guess_label(guess, task, is_sought=choice.positive is not None)
    if label is not None and (label in chosen or label == weight):
        other = "the weights" if label == weight else "a feature"
        raise InputError(f"Column {quoted(names[label])} cannot be both {other} and the label.")

    labels = [] if label is None else [table.columns[label]]
    if threshold and label is not None:
        labels.append(threshold.applied(table, label).columns[label])
    taken = {*apart, *declared} if label is None else {*apart, *declared, label}
    flaws = feature.flaws(table, taken, labels if task.supervised else (), canvas)
    others = [i for i in range(len(names)) if i not in (label, weight)]
    if not task.supervised and table.features is None:
        # A label that says "normal" in every training row would give the test rows away.
        constant = [i for i in others if table.columns[i].n_distinct == 1 and i not in flaws]
        flaws |= dict.fromkeys(constant, feature.CONSTANT)
    flaws |= dict.fromkeys(excluded, "excluded")
    features = chosen or [i for i in others if i not in flaws]
    left_out = {i: flaws.get(i, "not chosen") for i in sorted(set(others) - set(features))}
    doubt = None
    if is_guessed and label is not None and task.has_classes and choice.positive is None:
        doubt = Candidates(table, {*guess.taken, *left_out}).doubt(label)

    selection = Selection(
        table=table,
        task=task,
        features=features,
        label=label,
        left_out=left_out,
        sheets=sheet_names(tables),
        categories=frozenset(i for i in features if _is_used_as_category(table, i)),
        weight=weight,
        threshold=threshold,
        doubt=doubt,
    )
    if label is None and task.supervised:
        wanted = "class labels (a few repeated values)" if task.has_classes else "a numeric target"
        if task.has_classes and guess.is_plain_regression:
            raise selection.no_label("The file looks like a regression, with no column of classes.")
        raise selection.no_label(f"No column looks like {wanted} among: {listed(names)}.")
    if not features:
        beside = "" if label is None else f" beside the label {quoted(names[label])}"
        reasons = [f"{names[i]} ({why})" for i, why in left_out.items()]
        raise InputError(
            f"A column of numbers or categories is needed{beside}; "
            f"found none among: {listed(reasons or names)}."
        )
    return selection


def sheet_names(tables: Sequence[Table]) -> tuple[str, ...]:
    return tuple(table.name for table in tables if table.name and table.columns)


def _named_label(table: Table, choice: Choice) -> tuple[int | None, Threshold | None]:
    wanted, rule = choice.label, choice.threshold
    if isinstance(wanted, str) and not matches(table.column_names, wanted):
        wanted, own_rule = split_rule(wanted)
        rule = own_rule or rule
    if wanted is None:
        return None, None
    label = find(table.column_names, wanted, "column")
    if rule is None:
        return label, None
    return label, Threshold.parse(rule).at(table.columns[label].numbers[table.training])


def _task(
    choice: Choice, guess: Candidates, label: int | None, threshold: Threshold | None
) -> Task:
    if threshold and choice.task and choice.task.has_target:
        raise InputError("A threshold makes two classes, and a regression needs a number.")
    if choice.task:
        return choice.task
    if threshold or choice.positive is not None:
        return CLASSES
    return guess.task if label is None else guess.task_for(label)


def _guess_label(guess: Candidates, task: Task, is_sought: bool) -> int | None:
    """A label `is_sought` if one of its classes was named; then the best candidate will do."""
    if task.has_target:
        return guess.target
    if guess.label is None or is_sought:
        return guess.label
    if not task.supervised:
        return guess.label if guess.is_evident(guess.label) else None
    return None if guess.hardly_repeats(guess.label) or guess.is_plain_regression else guess.label


def _is_used_as_category(table: Table, index: int) -> bool:
    """Text that was asked for is one, however few its rows; a stray word is reported later."""
    column = table.columns[index]
    if column.words and not column.is_numeric:
        _check_levels(table, index)
        return True
    return feature.is_category(table, index)


def _check_levels(table: Table, index: int) -> None:
    if (count := feature.count_levels(table, index)) > MAX_LEVELS:
        raise InputError(
            f"Column {quoted(table.column_name(index))} has {count:,} different values, "
            f"and a category may have {MAX_LEVELS}."
        )
