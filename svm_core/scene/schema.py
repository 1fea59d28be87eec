"""The types of what comes from a browser, link, file or lesson. pydantic checks them."""

from collections.abc import Callable, Collection
from functools import cache
from typing import Annotated, Any, TypeVar, cast

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    WrapValidator,
)
from pydantic_core import ErrorDetails

from svm_core.errors import InputError

T = TypeVar("T")
MAX_NAME, MAX_OPTIONS = 200, 100
NO_EXTRAS = ConfigDict(extra="forbid")

# How a fault's place is written: a field that people know by other words, and a list's items.
FIELD_WORDS = {
    "values": "",
    "name": "",
    "kernel": "",
    "n": "The number of points",
    "noise": "Noise",
    "seed": "The seed",
}
ITEM_WORDS = {
    "points": "Point",
    "steps": "step",
    "edits": "edits: edit",
    "check": "check: edit",
    "tried": "tried: edit",
}
STOCK_FAULTS = {
    "missing": "must be given",
    "extra_forbidden": "unknown field",
    "unexpected_keyword_argument": "unknown field",
}


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def must_be(wanted: str) -> WrapValidator:
    """One sentence in place of a fault for each branch of a type."""

    def check(value: Any, handler: Callable[[Any], Any]) -> Any:
        try:
            return handler(value)
        except ValidationError:
            raise ValueError(f"must be {wanted}, not {value!r:.40}") from None

    return WrapValidator(check)


def known_name(name: str, table: Collection[str], noun: str) -> str:
    if name not in table:
        raise InputError(f"There is no {noun} {name!r:.40}; choose from {', '.join(table)}.")
    return name


def one_of(table: Collection[str], noun: str) -> AfterValidator:
    return AfterValidator(lambda name: known_name(name, table, noun))


def choice_of(words: Collection[str]) -> Any:
    """The type of an option that is one of these words."""
    return Annotated[str, one_of(words, "choice")]


def _has_room(window: tuple[float, ...]) -> tuple[float, ...]:
    left, right, bottom, top = window
    if min(right - left, top - bottom) <= 1e-60:
        raise ValueError("must be left, right, bottom, top, with room between")
    return window


Number = Annotated[float, Field(ge=-1e60, le=1e60)]
Index = Annotated[int, Field(ge=0, le=2**31)]
Name = Annotated[str, Field(max_length=MAX_NAME)]
Place = Annotated[list[Number], Field(min_length=2, max_length=2)]
Window = Annotated[tuple[Number, Number, Number, Number], AfterValidator(_has_room)]
Option = Annotated[
    bool | Annotated[int, Field(ge=-(2**53), le=2**53)] | Number | Name | Place | None,
    must_be("a flag, a number, a word or a place [x, y]"),
]
OptionTable = Annotated[dict[Name, Option], Field(max_length=MAX_OPTIONS)]


def checked(kind: type[T], value: Any) -> T:
    """``value`` as a ``kind``, or an InputError that names the first fault and its place."""
    try:
        return cast(T, _adapter(cast(Any, kind)).validate_python(value))
    except ValidationError as error:
        # A misspelt field is also a missing one, and the misspelling says more.
        fault = min(error.errors(), key=lambda fault: fault["type"] == "missing")
        raise InputError(_describe(fault)) from error


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _describe(fault: ErrorDetails) -> str:
    place: list[str] = []
    for part in fault["loc"]:
        if isinstance(part, str):
            place.append(FIELD_WORDS.get(part, part[:40]))
        else:
            field = place.pop() if place else ""
            place.append(f"{ITEM_WORDS.get(field, f'{field} item')} {part + 1}")
    if fault["type"] == "value_error":
        cause = str(fault["ctx"]["error"])
    else:
        wanted = fault["msg"].replace("Input should", "must").partition(", unable to")[0]
        cause = STOCK_FAULTS.get(fault["type"], f"{wanted}, not {fault['input']!r:.40}")
    if place and cause.startswith(f"{place[-1]} "):
        place.pop()
    return ": ".join(filter(None, [*place, cause.rstrip(".")])) + "."
