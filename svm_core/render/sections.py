"""The shapes of what is drawn for the page. Its JavaScript's types are generated from them."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

from svm_core.analysis.plane.field import Box
from svm_core.arrays import Floats, Ints
from svm_core.render.blocks import Block
from svm_core.render.marks import Mark


class Status(TypedDict):
    state: str
    tone: str
    message: str
    facts: Sequence[tuple[str, str]]
    details: Sequence[tuple[str, str]]
    model: str
    task: str
    epsilon: float | None
    points: int
    classes: int
    features: int
    machines: Sequence[str]
    support: int
    weighted: bool
    errors: int
    test_points: int
    test_errors: int
    axes: Sequence[str | None]
    equation: str
    label: str
    caption: str
    suggest_scaling: bool


class Outlines(TypedDict):
    box: Box
    rest: int
    labels: Sequence[int]
    outlines: Sequence[Floats]
    lines: Floats | None
    margins: Sequence[Floats]
    divide: Floats | None


class RowValues(TypedDict):
    alpha: Floats
    f: Floats
    owner: Ints
    positives: Sequence[int]
    machines: Sequence[str]
    predicted: NotRequired[Ints]


class LessonCard(TypedDict):
    slug: str
    title: str
    heading: str
    page: int
    last: int
    blocks: Sequence[Block]
    source: str
    choices: Sequence[str]
    controls: Sequence[str]
    chosen: int | None
    answer: int | None


class OpenView(TypedDict):
    slug: str
    blocks: Sequence[Block]
    overlay: Sequence[Mark]
    caption: str


class Markers(TypedDict):
    size: float
    places: Floats | None  # in the score picture, where they are the fit's
