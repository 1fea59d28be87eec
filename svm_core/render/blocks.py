"""What a side panel is made of. sidebar/blocks.js shows each kind, and all text as text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from svm_core.arrays import Ints
from svm_core.render.marks import Mark


class Block:
    pass


@dataclass(frozen=True)
class Fold(Block):
    """Blocks that most people can do without. It is closed until someone opens it."""

    title: str
    blocks: Sequence[Block]
    gist: str = ""  # beside the title, also while it is closed


@dataclass(frozen=True)
class Note(Block):
    text: str
    tone: Literal["plain", "heading", "warning"] = "plain"


@dataclass(frozen=True)
class Formula(Block):
    tex: str


@dataclass(frozen=True)
class Facts(Block):
    """Names and values, as tiles."""

    rows: Sequence[tuple[str, str]]
    stale: bool = False  # dims what a study worked out for an earlier scene


@dataclass(frozen=True, eq=False)
class Table(Block):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    points: Ints | None = None  # each row's point, for highlighting
    stale: bool = False


@dataclass(frozen=True)
class Axis:
    """A range that changes costs a new layout, so keep to round numbers."""

    label: str | None  # None: the axis is not drawn
    low: float
    high: float
    log: bool = False


@dataclass(frozen=True, eq=False)
class Chart(Block):
    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    height: int = 200
    action: str | None = None  # a click calls the view's `act` with this and the place [x, y]
    # For a matrix over points: the scene row of each unit cell along either axis, from 0.
    cells: Ints | None = None
    stale: bool = False
    dragged: bool = False  # the action follows the pointer for as long as it is down
    caption: Sequence[str] | None = None  # of the exported figure, in place of the present fit's


@dataclass(frozen=True)
class Progress(Block):
    label: str
    share: float


@dataclass(frozen=True)
class Slider(Block):
    option: str
    label: str
    value: float
    low: float
    high: float
    log: bool = False
    step: float | None = None


@dataclass(frozen=True)
class Player(Block):
    """Rewind, back, play, pause and step through an option's values 0 to ``last``."""

    option: str
    label: str
    value: int
    last: int


@dataclass(frozen=True)
class Toggle(Block):
    option: str
    label: str
    value: bool


@dataclass(frozen=True)
class Select(Block):
    option: str
    label: str
    value: Any
    choices: Sequence[tuple[Any, str]]  # value, text


@dataclass(frozen=True)
class Buttons(Block):
    """A row of buttons. Each calls the view's `act` with its action."""

    actions: Sequence[tuple[str, str]]  # action, text


@dataclass(frozen=True)
class Field(Block):
    """A line to type in. The view's `act` gets the option's name and the text, and checks it."""

    option: str
    label: str
    value: str
    placeholder: str = ""


@dataclass(frozen=True)
class TestFileButton(Block):
    """Lets the visitor pick a file of test points."""

    label: str


def figure(value: float, digits: int = 4) -> str:
    """A number for people: few digits, a true minus sign, and never NaN."""
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if 10**digits <= abs(value) < 1e9:
        return f"{value:,.0f}".replace("-", "−")
    shown = f"{0.0 if abs(value) < 1e-11 else value:.{digits}g}"
    return shown.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")
