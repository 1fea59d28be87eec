"""Straight lines in the plane."""

import math
from dataclasses import dataclass

import numpy as np

from svm_core.analysis.plane.field import Box
from svm_core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Line:
    """Where f(x) = ⟨w, x⟩ + b is 0. w is not zero."""

    w: Floats
    b: float

    @classmethod
    def through(cls, start: Floats, end: Floats) -> "Line":
        """With ‖w‖ = 1. Upright if the two places are one."""
        across, up = end - start
        length = math.hypot(across, up)
        w = np.array([up, -across]) / length if length else np.array([1.0, 0.0])
        return cls(w, -float(w @ start))

    @property
    def norm(self) -> float:
        return math.hypot(*self.w)

    def scaled(self, factor: float) -> "Line":
        return Line(factor * self.w, factor * self.b)

    def level(self, value: float) -> "Line":
        """The parallel line where f = value."""
        return Line(self.w, self.b - value)

    def values(self, X: Floats) -> Floats:
        return X @ self.w + self.b

    def distances(self, X: Floats) -> Floats:
        """Positive on the side to which w points."""
        return self.values(X) / self.norm

    def feet(self, X: Floats, level: Floats | float = 0.0) -> Floats:
        """For each row, the nearest place where f = level."""
        return X - np.outer((self.values(X) - level) / self.norm, self.w / self.norm)

    def chord(self, box: Box) -> Floats:
        """The two ends of the part inside the box; no rows if the line misses it."""
        left, right, bottom, top = box
        corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
        across, up = self.w.tolist()
        heights = [across * x + up * y + self.b for x, y in corners]
        ends = []
        for n in range(4):
            if (heights[n - 1] < 0) != (heights[n] < 0):
                share = heights[n] / (heights[n] - heights[n - 1])
                (x, y), (x_before, y_before) = corners[n], corners[n - 1]
                ends.append((x + share * (x_before - x), y + share * (y_before - y)))
        return np.array(ends).reshape(-1, 2)
