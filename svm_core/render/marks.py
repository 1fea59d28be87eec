"""Marks: Bokeh glyphs described as plain data, which plot/sketch.js paints on a Bokeh plot.

Having no models for them spares the server and the browser their cost on every frame.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.model.scaling import Scaling
from svm_core.render import theme

AXIS_OF = {"x": 0, "x0": 0, "x1": 0, "y": 1, "y0": 1, "y1": 1}


@dataclass(frozen=True, eq=False)
class Mark:
    glyph: str
    data: dict[str, Any]
    style: dict[str, Any]
    label: str | None
    points: Ints | None
    handle: str | None


def mark(
    glyph: str,
    *,
    label: str | None = None,
    points: Ints | None = None,
    handle: str | None = None,
    **properties: Any,
) -> Mark:
    """A Bokeh glyph, Scatter, Line, Patch, Segment, Quad or Text, with those of its
    properties that plot/sketch.js knows.

    Arrays and lists are data, one entry per item. The rest is style. NaN rows split a Line or a
    Patch.
    ``label`` puts the mark in the legend. ``points`` gives each x, y its row in the scene, so
    that pointing at one highlights the other. ``handle`` names the option that dragging this
    one-item mark on the canvas sets.
    """
    data = {key: value for key, value in properties.items() if isinstance(value, np.ndarray | list)}
    style = {key: value for key, value in properties.items() if key not in data}
    return Mark(glyph, data, style, label, points, handle)


def path(glyph: str, vertices: Floats, **properties: Any) -> Mark:
    """A mark through the rows of an (N, 2) array."""
    return mark(glyph, x=vertices[:, 0], y=vertices[:, 1], **properties)


def segments(starts: Floats, ends: Floats, **properties: Any) -> Mark:
    return mark(
        "Segment", x0=starts[:, 0], y0=starts[:, 1], x1=ends[:, 0], y1=ends[:, 1], **properties
    )


def heat_map(
    values: Floats,
    box: tuple[float, float, float, float],
    palette: tuple[str, ...],
    low: float,
    high: float,
) -> Mark:
    """Row 0 is at the bottom. NaN is left blank. The palette has at most 255 colours."""
    share = (values - low) / ((high - low) or 1.0)
    shades = np.nan_to_num(np.clip(share * len(palette), 0, len(palette) - 1), nan=255)
    left, right, bottom, top = box
    return mark(
        "Image",
        image=shades.astype(np.uint8),
        x=[left],
        y=[bottom],
        dw=[right - left],
        dh=[top - bottom],
        palette=palette,
    )


def in_file_units(drawn: Mark, scaling: Scaling) -> Mark:
    """A mark made in the solver's coordinates, moved to those of the canvas."""
    moved = {
        key: np.asarray(drawn.data[key]) * scaling.spread[axis] + scaling.mean[axis]
        for key, axis in AXIS_OF.items()
        if key in drawn.data
    }
    return replace(drawn, data={**drawn.data, **moved})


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
