"""Pieces that several views share."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from svm_core.numerics import Floats, Ints
from svm_core.numerics.field import Box
from svm_core.numerics.fit import Fit, Outcome
from svm_core.numerics.kernels import Linear
from svm_core.numerics.lines import Line
from svm_core.numerics.losses import is_flat
from svm_core.scene.model import Scene
from svm_core.ui import theme
from svm_core.ui.blocks import Axis, Block, Buttons, Note, figure
from svm_core.ui.marks import Mark, path, segments
from svm_core.ui.snapshot import Snapshot
from svm_core.ui.view import Options, View

# Fixed, so that a dragged point travels and the chart stands still.
LOWEST, HIGHEST = -3.0, 4.0
MARGIN_AXIS = Axis("y f(x)", LOWEST - 0.2, HIGHEST + 0.2)


class PlaneView(View):
    """A view that draws straight lines on the canvas, which only the linear kernel has."""

    def act(self, snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
        if action == "use_linear":
            scene = snapshot.scene
            return replace(scene, settings=replace(scene.settings, kernel=Linear.name))
        return super().act(snapshot, options, action, value)


def is_linear(snapshot: Snapshot) -> bool:
    return snapshot.scene.settings.kernel == Linear.name


def linear_only(why: str) -> list[Block]:
    """For a PlaneView, which answers the button."""
    return [Note(why), Buttons([("use_linear", "Switch to the linear kernel")])]


def boundary(snapshot: Snapshot) -> Line | None:
    """The SVM's boundary, if it has one and that is a straight line."""
    fit = snapshot.fit
    if fit is None or fit.weights is None or not is_linear(snapshot) or is_flat(fit):
        return None
    return Line(fit.weights, fit.intercept)


def at_optimum(fit: Fit, text: str) -> Note:
    """A claim about the optimum or, in its place, why this fit may not be the optimum."""
    return Note(text) if fit.outcome is Outcome.SOLVED else Note(fit.message, "warning")


def units_remark(snapshot: Snapshot) -> str:
    """Why lengths and right angles may not look as the figures say."""
    if snapshot.scene.settings.standardize:
        return "Figures are in standardised units, so right angles may look skewed."
    return "" if snapshot.scene.equal_axes else "The axes' scales differ, which skews right angles."


def remarks(*sentences: str) -> list[Block]:
    """Small print. It goes last, so that its coming and going moves nothing else."""
    text = " ".join(filter(None, sentences))
    return [Note(text)] if text else []


def thinned(rows: Ints, limit: int) -> Ints:
    """At most ``limit`` of the rows, evenly spread."""
    return rows if len(rows) <= limit else rows[np.arange(limit) * len(rows) // limit]


def part_remark(what: str, shown: int, total: int) -> str:
    return f"{what} {shown:,} of {total:,} points." if shown < total else ""


def on_margin_axis(margins: Floats) -> tuple[Floats, str]:
    """The values of y f(x) held within MARGIN_AXIS, and a remark if that moved any."""
    held = np.clip(margins, LOWEST, HIGHEST)
    moved = (np.abs(held - margins) > 1e-3).any()
    return held, "Points beyond the chart wait at its edge." if moved else ""


def round_up(value: float) -> float:
    """The least of 1, 2, 5, 10, 20 ... (or their tenths) that reaches a positive value."""
    decade = 10.0 ** math.floor(math.log10(value))
    return next(step * decade for step in (1, 2, 5, 10) if step * decade >= value * (1 - 1e-6))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def coordinates(name: str, vector: Floats) -> dict[str, float]:
    """name1 and name2, without a part that is only the other's rounding."""
    clean = np.where(np.abs(vector) > 1e-7 * np.abs(vector).max(), vector, 0.0)
    return {f"{name}{axis}": part for axis, part in enumerate(clean.tolist(), 1)}


def pair(vector: Floats) -> str:
    first, second = coordinates("x", vector).values()
    return f"({figure(first, 3)}, {figure(second, 3)})"


def sign(label: float) -> str:
    return "+1" if label > 0 else "−1"


def rules(lines: Iterable[Line], box: Box, **properties: Any) -> Mark:
    """Straight lines across the canvas."""
    ends = np.vstack([np.empty((0, 2)), *(line.chord(box) for line in lines)])
    return segments(ends[::2], ends[1::2], **properties)


def tags(places: Floats, texts: list[str], color: str = theme.INK, **properties: Any) -> Mark:
    """Short words above and to the right of places, legible over whatever is there."""
    style = {
        "x_offset": 10,
        "y_offset": -9,
        "text_font_size": "13px",
        "text_font_style": "bold",
        "background_fill_color": "white",
    }
    return path("Text", places, text=texts, text_color=color, **style | properties)
