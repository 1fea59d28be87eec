"""Regions as marks, for a view's own small pictures."""

import numpy as np

from svm_core.analysis.plane import contours
from svm_core.analysis.plane.field import Box
from svm_core.analysis.plane.regions import Regions
from svm_core.render import theme
from svm_core.render.marks import Mark, path

SQUARE = np.array([(0.0, 0.0), (1, 0), (1, 1), (0, 1)])


def region_marks(regions: Regions, into: Box | None = None, line_width: float = 1.5) -> list[Mark]:
    """Tinted regions and their boundary, moved from their own box into another."""
    box = into or regions.box
    marks = [
        path(
            "Patch",
            contours.placed(outline, box),
            fill_color=theme.CLASSES[label].tint if label >= 0 else theme.NO_CLASS,
            line_color=None,
        )
        for label, outline in ((regions.rest, SQUARE), *regions.outlines.items())
    ]
    boundary = contours.placed(regions.unit_boundary, box)
    return [*marks, path("Line", boundary, line_color=theme.INK, line_width=line_width)]
