"""Lines other than the optimum: how good one is, and all those that make no error."""

import math
from dataclasses import dataclass

import numpy as np

from svm_core.analysis.plane.lines import Line
from svm_core.arrays import Floats, Ints
from svm_core.model.fit import predict
from svm_core.model.rounding import without_noise

MAX_STEPS = 100


@dataclass(frozen=True, eq=False)
class Trial:
    """A line tried on labelled points."""

    line: Line
    distances: Floats  # negative on the wrong side
    misclassified: Ints

    @classmethod
    def of(cls, line: Line, X: Floats, y: Floats) -> "Trial":
        values = without_noise(line.values(X))
        return cls(line, y * values / line.norm, np.flatnonzero(predict(values) != y))

    @classmethod
    def either_way(cls, line: Line, X: Floats, y: Floats) -> "Trial":
        """A drawn line does not say which side is positive, so it gets the better choice."""
        both = cls.of(line, X, y), cls.of(line.scaled(-1), X, y)
        return min(both, key=lambda trial: (trial.errors, -trial.distances.sum()))

    @property
    def errors(self) -> int:
        return len(self.misclassified)

    @property
    def margin(self) -> float:
        """The distance to the nearest point; negative if one is on the wrong side."""
        return float(self.distances.min())

    def objective(self, C: float) -> float:
        """The least ½‖w‖² + C Σξ of all the (w, b) that give this line."""
        if math.isinf(C):
            return 0.5 / self.margin / self.margin if self.margin > 0 else math.inf
        # As ‖w‖ grows, points lose their slack, farthest first, each at ‖w‖ = 1/distance.
        # Between two such kinks the objective is a parabola.
        clearing = np.sort(self.distances[self.distances > 0])[::-1]
        vertices = C * (self.distances.sum() - np.append(0.0, np.cumsum(clearing)))
        norm = max(0.0, float(np.minimum(vertices, np.append(1 / clearing, np.inf)).max()))
        return 0.5 * norm * norm + C * float(np.maximum(0.0, 1 - norm * self.distances).sum())


@dataclass(frozen=True, eq=False)
class Cloud:
    """Lines that make no training error."""

    lines: list[Line]
    turns: Floats  # each one's angle from the widest, in radians
    margins: Floats
    limits: tuple[float, float]  # no line separates beyond these turns


def separators(X: Floats, y: Floats, widest: Line, count: int) -> Cloud:
    """``count`` lines spread over all that separate the classes. ``widest`` has the best margin.

    They are placed, not drawn by rejection, so a thin gap gets as many as a wide one, and the
    cloud follows a dragged point smoothly.
    """
    ahead = widest.w / widest.norm
    frame = np.array([ahead, [-ahead[1], ahead[0]]])
    positive, negative = (frame @ (X[y == sign] - X[0]).T for sign in (1, -1))
    low, high = (_last_turn(positive, negative, side) for side in (-1, 1))
    turns = low + (high - low) * (np.arange(count) + 0.5) / count
    normals = np.column_stack([np.cos(turns), np.sin(turns)])
    near, far = (normals @ negative).max(axis=1), (normals @ positive).min(axis=1)
    # Multiples of the golden ratio fill the gap evenly, in an order unrelated to the turn.
    shares = 0.02 + 0.96 * (np.arange(count) * (math.sqrt(5) - 1) / 2 % 1)
    offsets = near + shares * (far - near)
    lines = [Line(w, -float(b + w @ X[0])) for w, b in zip(normals @ frame, offsets, strict=True)]
    return Cloud(lines, turns, np.minimum(offsets - near, far - offsets), (low, high))


def _last_turn(positive: Floats, negative: Floats, side: int) -> float:
    """How far the normal can turn to one side: back off until no pair is in the wrong order."""
    turn = side * math.pi / 2
    for _ in range(MAX_STEPS):
        normal = np.array([math.cos(turn), math.sin(turn)])
        pair = positive[:, (normal @ positive).argmin()] - negative[:, (normal @ negative).argmax()]
        level = math.atan2(pair[1], pair[0]) + side * math.pi / 2
        if side * level >= side * turn:
            break
        turn = level
    return turn
