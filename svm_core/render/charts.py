"""Axes and samples that several charts share."""

import math

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.render import theme
from svm_core.render.blocks import Axis
from svm_core.render.marks import Mark, path
from svm_core.scene.snapshot import Snapshot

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


def side_color(snapshot: Snapshot, sign: float) -> str:
    """The colour of the chosen machine's positive or negative side. "The rest" is grey."""
    machine = snapshot.machine
    if machine is None or not snapshot.training.spec.task.has_classes:
        return theme.CLASSES[1 if sign > 0 else 0].color
    label = machine.positive if sign > 0 else machine.negative
    return theme.MUTED if label is None else theme.CLASSES[label].color


def class_dots(snapshot: Snapshot, rows: Ints, places: Floats, size: float = 9) -> list[Mark]:
    """Rows of the chosen machine at ``places``, each in its class's colour and shape."""
    labels = snapshot.labels[rows]
    return [
        path(
            "Scatter",
            places[labels == label],
            points=rows[labels == label],
            marker=style.marker,
            size=size * style.scale,
            fill_color=style.color,
            line_color=None,
        )
        for label, style in enumerate(theme.CLASSES[: len(snapshot.scene.data.class_names)])
    ]


def uncrowded(snapshot: Snapshot, rows: Ints, width: float, height: float) -> Ints:
    """Those of the machine's rows, in order, whose labels of this size in pixels stay apart."""
    left, right, bottom, top = snapshot.box
    pixels = snapshot.spots[rows] * snapshot.pixels / [right - left, top - bottom]
    kept: list[int] = []
    for n, pixel in enumerate(pixels):
        if not (np.abs(pixels[kept] - pixel) < [width, height]).all(axis=1).any():
            kept.append(n)
    return rows[kept]
