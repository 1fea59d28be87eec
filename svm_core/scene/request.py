"""What every request is: a typed record that declares its fields, limits and traits."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from svm_core.errors import InputError
from svm_core.scene.lifetimes import Life
from svm_core.scene.schema import Name, Record, checked

Message = Mapping[str, Any]  # a request as JSON: "op", and the record's fields
REPLACED = "Replaced"
REQUESTS: dict[str, type["Request"]] = {}


class Request(Record):
    op: ClassVar[str]
    merges: ClassVar[bool] = False  # the next of its gesture may replace it before it is sent
    undo_step: ClassVar[bool] = True
    in_lessons: ClassVar[bool] = False
    replayed: ClassVar[bool] = True  # it is sent again if a reload left it unanswered
    quiet: ClassVar[bool] = False  # it changes nothing that the read-out shows
    reads_file: ClassVar[bool] = False
    ends: ClassVar[Life | None] = None  # what it brings to an end, and its Undo brings back
    replaces: ClassVar[str] = ""  # if it may take points away: how the notice of that begins

    gesture: Name | int | None = None  # requests of one gesture are one step to undo
    live: bool = False  # the hand is still moving
    asker: Name = ""  # a control that shows the refusal itself, in place of the notice

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        if "op" in vars(cls):
            REQUESTS[cls.op] = cls


def parse(message: Any, kinds: Mapping[str, type[Request]] = REQUESTS) -> Request:
    fields = checked(dict[str, Any], message).copy()
    op = fields.pop("op", None)
    if not isinstance(op, str) or op not in kinds:
        raise InputError(f"There is no edit {op!r:.40}; choose from {', '.join(kinds)}.")
    return checked(kinds[op], fields)


@dataclass(frozen=True)
class Traits:
    """What the browser needs to know of a kind of request."""

    merges: bool
    undo_step: bool
    replayed: bool
    quiet: bool
    reads_file: bool
    ends: int | None
    renumbers: bool  # afterwards, a row's index may name another point


def traits() -> dict[str, Traits]:
    return {
        op: Traits(
            merges=kind.merges,
            undo_step=kind.undo_step,
            replayed=kind.replayed,
            quiet=kind.quiet,
            reads_file=kind.reads_file,
            ends=kind.ends,
            renumbers=bool(kind.replaces or kind.ends),
        )
        for op, kind in REQUESTS.items()
    }
