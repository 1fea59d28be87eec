"""What to take from a file, and finding the sheets, columns and classes that it names."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from svm_core.errors import InputError
from svm_core.model.tasks import CLASSES, Task
from svm_core.tables.cells.numbers import number
from svm_core.tables.table import number_name
from svm_core.tables.text import fold, listed, quoted, word_key

Col = str | int  # A header name, a 1-based number or, among several, a range such as "2-10".
Value = str | float
Role = Literal["label", "feature", "category", "weight", "unused"]

_RANGE = re.compile(r"(\d{1,9}) ?[-–] ?(\d{1,9})")


@dataclass(frozen=True)
class Choice:
    """What to take from a file. None means guess."""

    sheet: str | int | None = None
    features: tuple[Col, ...] | None = None
    label: Col | None = None  # Under regression, the target. It may end in a threshold.
    positive: Value | None = None  # Alone: this class against the rest.
    negative: Value | None = None
    exclude: tuple[Col, ...] = ()
    task: Task | None = CLASSES
    threshold: str | None = None  # Makes two classes of the label: "> median", "<= 3".
    weights: Col | None = None
    categorical: tuple[Col, ...] = ()  # Numeric codes to take as categories.
    keep_gaps: bool = False  # A gap in a numeric feature stays as NaN, and costs no row.


def matches(names: Sequence[str], wanted: str) -> list[int]:
    """Where the name is, letter for letter or else ignoring case and padding."""
    exact, key = [i for i, name in enumerate(names) if name == wanted], fold(wanted)
    return exact or [i for i, name in enumerate(names) if fold(name) == key]


def find(names: Sequence[str], wanted: str | int, what: str) -> int:
    """Text is a name first and a number second; an int is always a number."""
    found = matches(names, wanted) if isinstance(wanted, str) else []
    if len(found) > 1:
        numbers = listed([i + 1 for i in found])
        raise InputError(
            f"Several {what}s are called {quoted(str(wanted))}; choose by number: {numbers}."
        )
    if found:
        return found[0]
    position = number(str(wanted))
    if position.is_integer() and 1 <= position <= len(names):
        return int(position) - 1
    raise InputError(f"There is no {what} {quoted(str(wanted))}. The {what}s are: {listed(names)}.")


def find_columns(names: Sequence[str], wanted: Iterable[Col]) -> list[int]:
    found: list[int] = []
    for column in wanted:
        span = _RANGE.fullmatch(fold(str(column)))
        if not span or matches(names, str(column)):
            found.append(find(names, column, "column"))
        elif 1 <= int(span[1]) <= int(span[2]) <= len(names):
            found += range(int(span[1]) - 1, int(span[2]))
        else:
            raise InputError(f"The range {span[0]} must run upwards, within 1-{len(names)}.")
    return found


def class_finder(classes: Sequence[str]) -> Callable[[Value], int | None]:
    """Finds a class or level however it is spelt: 1.0 for 1, YES for Yes, or "low." for low."""
    exact = {name: i for i, name in reversed(list(enumerate(classes)))}
    loose = {word_key(name): i for name, i in sorted(exact.items(), key=lambda each: -each[1])}

    def find_one(wanted: Value) -> int | None:
        text, value = str(wanted), number(str(wanted))
        usual = text if math.isnan(value) else number_name(value)
        return exact.get(text, loose.get(word_key(text), exact.get(usual)))

    return find_one


def find_class(classes: Sequence[str], wanted: Value) -> int:
    index = class_finder(classes)(wanted)
    if index is None:
        raise InputError(
            f"There is no class {quoted(str(wanted))}. The classes are: {listed(classes)}."
        )
    return index
