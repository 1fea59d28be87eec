"""Curves of equal f, from its values on a grid. A curve is (N, 2), split by NaN rows."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from svm_core.analysis.plane.field import Box
from svm_core.arrays import Floats
from svm_core.solver.jit import jit

NO_MASK: Any = None
TOLERANCE = 1.5e-4  # of the box's side: a tenth of a pixel
ON_EDGE = 1e-9  # of the box's side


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
        for n in range(end - 1, anchor, -1):  # NaN fails these tests, so breaks stay
            x, y = curve[n, 0] - curve[anchor, 0], curve[n, 1] - curve[anchor, 1]
            aside = x * dy - y * dx
            straight = aside**2 < tolerance**2 * length and 0.0 <= x * dx + y * dy <= length
            same_line = aside == 0.0 and n == end - 1  # which the rest have passed already
            if same_line or not straight:
                break
        if straight:
            kept[end - 1] = False
        else:
            anchor = end - 1
    return kept


@jit()
def _bordered(values: Floats) -> Floats:
    """Finite, and inside a border that lies far below them all."""
    size = len(values)
    padded = np.empty((size + 2, size + 2))
    for row in range(size + 2):
        for column in range(size + 2):
            padded[row, column] = -1e300
    for row in range(size):
        for column in range(size):
            value = values[row, column]
            padded[row + 1, column + 1] = min(value, 1e100) if value > -1e100 else -1e100  # or NaN
    return padded


def trace(values: Floats, levels: Sequence[float]) -> list[Floats]:
    """For each level, closed curves round where the values reach it, as (column, row).

    The curves close along the grid's edge, so they serve both as lines and as areas.
    """
    size = len(values)
    padded = _bordered(np.array(values, dtype=float, order="C"))
    # contourpy's factory function spends longer on checks and masks than on the contours.
    xs, ys = _nodes(size)
    generator = SerialContourGenerator(
        xs, ys, padded, NO_MASK, corner_mask=False, quad_as_tri=False, z_interp=ZInterp.Linear,
        line_type=LineType.ChunkCombinedNan, fill_type=FillType.OuterOffset,
    )  # fmt: skip
    # contourpy looks for values above a level, and one on it must count too.
    found = [generator.lines(math.nextafter(level, -math.inf))[0][0] for level in levels]
    return [np.empty((0, 2)) if cells is None else np.asarray(cells, float) for cells in found]


def simplified(curve: Floats, tolerance: float = TOLERANCE) -> Floats:
    return curve.compress(thin(curve, tolerance), axis=0)


def placed(curve: Floats, box: Box) -> Floats:
    """From the unit square to a box."""
    left, right, bottom, top = box
    return curve * (right - left, top - bottom) + (left, bottom)


def without_edges(curve: Floats) -> Floats:
    """An outline in the unit square as a line: without what runs along the square's edge."""
    edges = np.hstack([curve < ON_EDGE, curve > 1 - ON_EDGE])
    along = (edges[:-1] & edges[1:]).any(axis=1)
    return np.insert(curve, 1 + np.flatnonzero(along), np.nan, axis=0)


def joined(curves: Sequence[Floats]) -> Floats:
    gap = np.full((1, 2), np.nan)
    return np.vstack([gap, *(part for curve in curves for part in (curve, gap))])[1:-1]


def outlines(values: Floats, box: Box, levels: Sequence[float]) -> list[Floats]:
    """``trace``, in the box that the grid covers."""
    return [placed(simplified(cells / (len(values) - 1)), box) for cells in trace(values, levels)]
