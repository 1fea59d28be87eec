"""Axes and samples that several charts share."""

import math

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.render.blocks import Axis

# Fixed, so that a dragged point travels and the chart stands still.
LOWEST, HIGHEST = -3.0, 4.0
MARGIN_AXIS = Axis("y f(x)", LOWEST - 0.2, HIGHEST + 0.2)


def on_margin_axis(margins: Floats) -> tuple[Floats, str]:
    """The values of y f(x) held within MARGIN_AXIS, and a remark if that moved any."""
    held = np.clip(margins, LOWEST, HIGHEST)
    moved = (np.abs(held - margins) > 1e-3).any()
    return held, "Points beyond the chart wait at its edge." if moved else ""


def round_up(value: float) -> float:
    """The least of 1, 2, 5, 10, 20 ... (or their tenths) that reaches a positive value."""
    decade = 10.0 ** math.floor(math.log10(value))
    return next(step * decade for step in (1, 2, 5, 10) if step * decade >= value * (1 - 1e-6))


def thinned(rows: Ints, limit: int) -> Ints:
    """At most ``limit`` of the rows, evenly spread."""
    return rows if len(rows) <= limit else rows[np.arange(limit) * len(rows) // limit]
