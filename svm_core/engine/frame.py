"""What a frame holds: sections, which the page keeps and patches, and events, which it hears."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

from svm_core.arrays import Ints
from svm_core.engine.qr_code import Code
from svm_core.engine.wire import Patch
from svm_core.render.marks import Mark
from svm_core.render.own_kernel import OwnKernel
from svm_core.render.sections import LessonCard, Markers, OpenView, Outlines, RowValues, Status


class Sections(TypedDict):
    view: OpenView | None
    lingering: Sequence[Mark]  # of the views that are closed
    offered: Sequence[str]
    own: OwnKernel | None
    lesson: LessonCard | None
    points: Markers
    flags: Ints | None
    values: RowValues | None
    field: Outlines | None
    status: Status


class Step(TypedDict):
    """What one request did to the scene."""

    op: str
    gesture: NotRequired[str | int | None]
    refused: NotRequired[bool]
    patch: Patch


class Refusal(TypedDict):
    asker: str
    text: str


class TooMany(TypedDict):
    """The request is to come again with a sample's size in this field."""

    text: str
    field: str
    room: int


class Events(TypedDict, total=False):
    error: str
    refused: Refusal
    notice: str  # of points that Undo would bring back
    remark: str
    download: tuple[str, str]  # a file's name and text
    qr: Code
    received: str  # a file's digest
    too_many: TooMany


class Frame(Events, total=False):
    ack: int  # the last message that it answers
    steps: Sequence[Step]
    patch: Patch  # of the sections
