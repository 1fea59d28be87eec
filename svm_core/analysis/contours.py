"""Curves of equal f, from its values on a grid."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from svm_core.analysis.field import Box
from svm_core.arrays import Floats
from svm_core.solver.jit import jit

NO_MASK: Any = None
TOLERANCE = 0.02  # of a grid cell: a fraction of a pixel


@lru_cache(maxsize=4)
def _nodes(size: int) -> tuple[Floats, ...]:
    """Grid coordinates, with a border that lies one cell outside the box."""
    return tuple(np.meshgrid(np.arange(-1.0, size + 1), np.arange(-1.0, size + 1)))


@jit()
def thin(curve: Floats, tolerance: float) -> np.ndarray:
    """Which vertices to keep so that none lies further than ``tolerance`` from the curve."""
    kept, anchor = np.full(len(curve), True), 0
    for end in range(2, len(curve)):
        dx, dy = curve[end, 0] - curve[anchor, 0], curve[end, 1] - curve[anchor, 1]
        length, straight = dx * dx + dy * dy, True
        for n in range(anchor + 1, end):  # NaN fails these tests, so breaks stay
            x, y = curve[n, 0] - curve[anchor, 0], curve[n, 1] - curve[anchor, 1]
            straight &= (x * dy - y * dx) ** 2 < tolerance**2 * length
            straight &= 0.0 <= x * dx + y * dy <= length
        if straight:
            kept[end - 1] = False
        else:
            anchor = end - 1
    return kept


def outlines(values: Floats, box: Box, levels: Sequence[float]) -> list[Floats]:
    """For each level, closed curves round where the values reach it, as (N, 2) split by NaN rows.

    The curves close along the box's edge, so they serve both as lines and as areas.
    """
    size = len(values)
    padded = np.full((size + 2, size + 2), -1e300)
    padded[1:-1, 1:-1] = np.minimum(np.fmax(values, -1e100), 1e100)  # also replaces NaN
    # contourpy's factory function spends longer on checks and masks than on the contours.
    xs, ys = _nodes(size)
    generator = SerialContourGenerator(
        xs, ys, padded, NO_MASK, corner_mask=False, quad_as_tri=False, z_interp=ZInterp.Linear,
        line_type=LineType.ChunkCombinedNan, fill_type=FillType.OuterOffset,
    )  # fmt: skip
    corner, cell = np.array(box[::2]), np.array([box[1] - box[0], box[3] - box[2]]) / (size - 1)
    curves = []
    for level in levels:
        # Just off the level, so that a plateau exactly on it does not draw its rounding noise.
        cells = generator.lines(level + (1e-9 if level > 0 else -1e-9))[0][0]
        cells = np.empty((0, 2)) if cells is None else np.array(cells, dtype=float)
        curves.append(corner + cell * cells[thin(cells, TOLERANCE)])
    return curves
