"""The types of what comes from a browser, link, file or lesson. pydantic checks them."""

from collections.abc import Callable, Collection
from functools import cache
from typing import Annotated, Any, TypeVar, cast

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetPydanticSchema,
    TypeAdapter,
    ValidationError,
    WrapValidator,
)
from pydantic_core import CoreSchema

from svm_core.errors import InputError
from svm_core.formula import typed_number
from svm_core.scene.faults import describe

T = TypeVar("T")
MAX_NAME, MAX_TEXT, MAX_OPTIONS = 200, 4000, 100
MAX_FIELDS = 2500  # a row to predict names each column
NO_EXTRAS = ConfigDict(extra="forbid")

SEQUENCES = ("list", "tuple", "set", "dict")


def _failing_fast(source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
    """Every list within stops at its first fault. Listing them all can take seconds."""
    schema = handler(source)
    waiting: list[Any] = [schema]
    while waiting:
        part = waiting.pop()
        if isinstance(part, dict):
            if part.get("type") in SEQUENCES:
                part["fail_fast"] = True
            elif part.get("type") == "definition-ref":
                waiting.append(handler.resolve_ref_schema(cast(CoreSchema, part)))
            waiting += (each for key, each in part.items() if key != "default")
        elif isinstance(part, list | tuple):
            waiting += part
    return schema


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return _failing_fast(source, handler)


def must_be(wanted: str) -> WrapValidator:
    """One sentence in place of a fault for each branch of a type."""

    def check(value: Any, handler: Callable[[Any], Any]) -> Any:
        try:
            return handler(value)
        except ValidationError as error:
            fault = error.errors(include_url=False)[0]
            if fault["type"] == "value_error":  # it has words of its own
                raise fault["ctx"]["error"] from None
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


# Lets a number be typed as 1/3 or 2^-5. It costs a call, so it is not for the cells of a table.
TYPED = BeforeValidator(typed_number, json_schema_input_type=float | str)
Number = Annotated[float, Field(ge=-1e60, le=1e60)]
Index = Annotated[int, Field(ge=0, le=2**31)]
Name = Annotated[str, Field(max_length=MAX_NAME)]
Text = Annotated[str, Field(max_length=MAX_TEXT)]
Place = Annotated[list[Number], Field(min_length=2, max_length=2)]
Window = Annotated[tuple[Number, Number, Number, Number], AfterValidator(_has_room)]
Option = Annotated[
    bool | Annotated[int, Field(ge=-(2**53), le=2**53)] | Number | Text | Place | None,
    must_be("a flag, a number, a word or a place [x, y]"),
]
OptionTable = Annotated[dict[Name, Option], Field(max_length=MAX_OPTIONS)]


def checked(kind: type[T], value: Any) -> T:
    """``value`` as a ``kind``, or an InputError that names the first fault and its place."""
    _check_breadth(value)
    try:
        return cast(T, _adapter(cast(Any, kind)).validate_python(value))
    except ValidationError as error:
        # A misspelt field is also a missing one, and the misspelling says more.
        faults = error.errors(include_url=False)
        fault = min(faults, key=lambda fault: fault["type"] == "missing")
        raise InputError(describe(fault)) from error


def _check_breadth(value: Any) -> None:
    """pydantic cannot stop at the first unknown field. No list of records is long."""
    waiting = [value]
    while waiting:
        part = waiting.pop()
        if isinstance(part, dict):
            if len(part) > MAX_FIELDS:
                raise InputError(f"A table of named values may have at most {MAX_FIELDS:,}.")
            waiting += part.values()
        elif isinstance(part, list) and part and isinstance(part[0], dict):
            waiting += part[:MAX_OPTIONS]


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(Annotated[kind, GetPydanticSchema(_failing_fast)])
