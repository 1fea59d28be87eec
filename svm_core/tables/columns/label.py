"""Which column is the label or the target, and how sure that is. Columns are 0-based here."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from svm_core.caching import cached_property
from svm_core.model.tasks import CLASSES, REGRESSION, Task
from svm_core.tables.columns.identifiers import is_named_id, looks_like_id
from svm_core.tables.limits import MAX_CLASSES
from svm_core.tables.table import Table
from svm_core.tables.text import quoted

LABEL_NAME = re.compile(
    r"(.*[ _.])?(labels?|class(es)?|targets?)([ _.](name|id))?"
    r"|species|variety|outcome|diagnosis|category|group|cluster|survived|(is_)?(anomaly|outlier)"
)
_TARGET_NAMES = ("target", "response", "output", "label", "y")
_FEW_CLASSES = 30
_USUAL_CLASSES = 10


@dataclass(frozen=True)
class Doubt:
    """The other candidate for the label, and what would be learnt from it."""

    number: int  # 1-based.
    name: str
    task: Task
    sentence: str


def _could_be_classes(table: Table, index: int) -> bool:
    column = table.columns[index]
    if not column.is_numeric:
        most = MAX_CLASSES
    elif column.is_whole:
        most = min(MAX_CLASSES, max(_FEW_CLASSES, len(table.rows) // 2))
    else:
        most = 2
    return 1 <= column.n_distinct <= most


@dataclass(frozen=True, eq=False)
class Candidates:
    """A table's columns as labels, but for those that are `taken` for something else."""

    table: Table
    taken: Collection[int] = ()

    @cached_property
    def ranked(self) -> list[int]:
        """The columns that could hold classes, the likeliest first."""
        # A column called "label" is the label even when it is empty: that is the fault to report.
        found = [
            i
            for i, name in enumerate(self.table.folded_names)
            if name in ("label", "class") or i == self.table.label or self._could_be(i)
        ]
        free = [i for i in found if self._is_free(i) and i not in self.table.ignored]
        return sorted(free, key=self._merit, reverse=True)

    @property
    def label(self) -> int | None:
        return next(iter(self.ranked), None)

    @cached_property
    def target(self) -> int | None:
        """The column that is named as a target, or else the last one of numbers."""
        table = self.table
        if self._named_target is not None:
            return self._named_target
        numeric = [i for i, c in enumerate(table.columns) if c.is_numeric and self._is_free(i)]
        apart = [i for i in numeric if table.is_set_apart(i)]
        usable = (
            i
            for i in reversed(numeric)
            if not (i in table.ignored or table.columns[i].is_mixed or self._is_id(i))
        )
        return max(apart) if apart else next(usable, None)

    @property
    def task(self) -> Task:
        """What the file is most likely for."""
        label, named = self.label, self._named_target
        if label is None or self.hardly_repeats(label) or self.is_plain_regression:
            has_none = self.target is None or (named is None and self.is_wide)
            return CLASSES if has_none else REGRESSION
        is_coordinate = named is not None and self._is_coordinate(named)
        if named is not None and (
            named == self.table.target or not (self._is_named(label) or is_coordinate)
        ):
            return self.task_for(named)
        return self.task_for(label)

    @property
    def is_wide(self) -> bool:
        """Of thousands of genes, the last is no target: the labels are in another file."""
        return len(self.table.columns) > max(len(self.table.rows), _FEW_CLASSES)

    def task_for(self, index: int) -> Task:
        is_varied = not _could_be_classes(self.table, index) or self.hardly_repeats(index)
        is_number = is_varied and self.table.columns[index].is_numeric
        return REGRESSION if is_number or index == self.table.target else CLASSES

    @property
    def is_plain_regression(self) -> bool:
        """Whether it ends in a measurement, and its best label is a mere flag or attribute."""
        label, columns = self.label, self.table.columns
        if label is None or self._is_prominent(label) or self.target != self._edges[1]:
            return False
        is_only_text = [i for i in self.ranked if not columns[i].is_numeric] == [label]
        return self._is_measurement(self._edges[1]) and not is_only_text

    def hardly_repeats(self, index: int) -> bool:
        """Whether a guessed label would give most rows a class of their own."""
        most = max(3, len(self.table.rows) // 2)
        return not self._is_named(index) and self.table.columns[index].n_distinct > most

    def is_evident(self, index: int) -> bool:
        """Whether a guessed label is one beyond doubt, where the task does not need any."""
        table, column = self.table, self.table.columns[index]
        if self._is_named(index) or not column.is_numeric:
            return True
        repeats = column.n_distinct <= min(_USUAL_CLASSES, len(table.rows) // 2)
        is_at_edge = index in self._edges and len(table.columns) > 2
        return repeats and is_at_edge and table.folded_names[index] != "x"

    def doubt(self, label: int) -> Doubt | None:
        """A column with nearly as good a claim as the guessed label."""
        columns, is_named = self.table.columns, self._is_named(label)
        if label == self.table.label:
            return None
        for other in self.ranked:
            count = columns[other].n_distinct
            is_plain = count == 2 or (not columns[other].is_numeric and 1 < count <= _USUAL_CLASSES)
            is_rival = is_plain and self._is_prominent(other) and not is_named
            if other != label and (is_rival or (self._is_named(other) and count > 1)):
                return self.offer(other, CLASSES, label)
        if is_named:
            return None
        numbers = [] if self._named_target is None else [self._named_target]
        numbers += [] if self._is_prominent(label) else self._edges[::-1]
        for other in numbers:
            is_varied = columns[other].is_numeric and columns[other].n_distinct > _USUAL_CLASSES
            is_free = other != label and other not in self.taken
            if is_free and is_varied and not self._is_coordinate(other):
                return self.offer(other, REGRESSION, label)
        return None

    def offer(self, other: int, task: Task, label: int | None = None) -> Doubt:
        name = self.table.column_name(other)
        kind = "as a number to predict" if task.has_target else "as the classes"
        sentence = f"It could be {quoted(name)}, {kind}."
        if label is not None:
            sentence = f"The label {quoted(self.table.column_name(label))} is a guess. {sentence}"
        return Doubt(other + 1, name, task, sentence)

    def _merit(self, i: int) -> tuple[int, ...]:
        table, column, name = self.table, self.table.columns[i], self.table.folded_names[i]
        count, is_text = column.n_distinct, not column.is_numeric
        is_plausible = 2 <= count <= max(3 if is_text else 2, len(table.rows) // 2)
        edge = {self._edges[0]: 1, self._edges[1]: 2}.get(i, 0)
        # Text at an edge beats a flag, unless it only opens a row of attributes.
        is_lone_text = is_text and self._is_prominent(i) and not (edge == 1 and self._has_more_text)
        return (
            i == table.label,
            bool(LABEL_NAME.fullmatch(name)),
            not self._is_coordinate(i),
            name == "y" and is_plausible,
            table.is_set_apart(i),
            is_plausible,
            is_text or count <= _FEW_CLASSES,
            is_text and name in ("type", "kind"),
            bool(edge) and (is_text or count == 2) and not self._is_like_most(i),
            is_lone_text and not (self._has_more_text and count > 2),
            bool(edge) and count == 2,
            edge if is_text or count == 2 else 0,
            is_text and count > 1,
            edge,
            -count,
        )

    def _is_free(self, i: int) -> bool:
        """LIBSVM's rows without labels hold features alone."""
        return i not in self.taken and not (self.table.is_sparse and self.table.label is None)

    def _could_be(self, i: int) -> bool:
        """Dozens of whole numbers amid the table are a measurement, unless named otherwise."""
        column = self.table.columns[i]
        is_many = column.is_numeric and column.n_distinct > _FEW_CLASSES
        return _could_be_classes(self.table, i) and (
            not is_many or i in self._edges or self._is_named(i)
        )

    def _is_named(self, i: int) -> bool:
        table, name = self.table, self.table.folded_names[i]
        return i == table.label or table.is_set_apart(i) or bool(LABEL_NAME.fullmatch(name))

    def _is_coordinate(self, i: int) -> bool:
        """Beside a column x, y is a coordinate; beside x1 and x2 it is the label."""
        names = self.table.folded_names
        return names[i] in ("x", "y") and "x" in names and "y" in names

    def _is_prominent(self, i: int) -> bool:
        """A person's sex, or dozens of numbers up front, are more often an attribute."""
        name, column = self.table.folded_names[i], self.table.columns[i]
        if self._is_named(i) or name in ("type", "kind", "y"):
            return True
        is_few = not column.is_numeric or column.n_distinct <= _USUAL_CLASSES
        is_at_edge = i == self._edges[1] or (i == self._edges[0] and is_few)
        return is_at_edge and name not in ("sex", "gender")

    def _is_measurement(self, i: int) -> bool:
        column = self.table.columns[i]
        is_varied = self.task_for(i) is REGRESSION or column.n_distinct > _FEW_CLASSES
        return column.is_numeric and is_varied and not self._is_coordinate(i)

    def _is_like_most(self, i: int) -> bool:
        """Whether half the other columns have the same values, as in a block of votes."""
        columns, own = self.table.columns, self.table.columns[i]
        values = own.classes()[0]
        alike = sum(c.n_distinct == own.n_distinct and c.classes()[0] == values for c in columns)
        return alike - 1 >= max(2, (len(columns) - 1) / 2)

    def _is_id(self, i: int) -> bool:
        return is_named_id(self.table, i) or looks_like_id(self.table, i)

    @cached_property
    def _has_more_text(self) -> bool:
        """Whether a category stands amid the table."""
        most = len(self.table.rows) / 2
        amid = self.table.columns[self._edges[0] + 1 : self._edges[1]]
        return any(not c.is_numeric and 1 < c.n_distinct < most for c in amid)

    @cached_property
    def _named_target(self) -> int | None:
        table, names = self.table, self.table.folded_names
        named = [names.index(name) for name in _TARGET_NAMES if name in names]
        for index in (table.target, table.label, *named):
            if index is not None and index not in self.taken and table.columns[index].is_numeric:
                return index
        return None

    @cached_property
    def _edges(self) -> tuple[int, int]:
        """The first and last columns that hold data."""
        varied = [i for i, c in enumerate(self.table.columns) if c.n_distinct > 1] or [0]
        first = next((i for i in varied if not self._is_id(i)), varied[0])
        return first, next((i for i in reversed(varied) if not self._is_id(i)), varied[-1])
