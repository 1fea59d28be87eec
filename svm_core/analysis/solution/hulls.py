"""Reduced convex hulls in the plane, and the closest points of two of them.

A reduced hull holds every Σ μₙ xₙ with Σ μₙ = 1 and 0 ≤ μₙ ≤ cap; cap 1 gives the convex hull.
Its farthest place in any direction is known: fill the weights to the cap, farthest point first.
Both the outline and the closest points ask nothing else of it.
"""

import math
from dataclasses import dataclass

import numpy as np

from svm_core.analysis.plane.lines import Line
from svm_core.arrays import Floats, Ints
from svm_core.caching import cached_property

ROUNDING = 1e-12  # as a share of the data's size
MAX_STEPS = 100  # both searches end by themselves long before


@dataclass(frozen=True, eq=False)
class Hull:
    """A cap below 1/N would leave nothing, so the hull stops shrinking at the mean."""

    points: Floats
    cap: float = 1.0

    @cached_property
    def shares(self) -> Floats:
        """The weights of a corner: the cap as often as it fits, then what is left."""
        cap = max(self.cap, 1 / len(self.points))
        shares = np.full(min(len(self.points), math.ceil(1 / cap - ROUNDING)), cap)
        shares[-1] = 1 - cap * (len(shares) - 1)
        return shares

    def farthest(self, directions: Floats) -> Ints:
        """For each direction, the rows that take ``shares`` at the corner that lies that way."""
        heights, count = directions @ self.points.T, len(self.shares)
        if count == 1:  # several times quicker than a partition
            return np.asarray(heights.argmax(axis=1))[:, None]
        return np.argpartition(-heights, count - 1, axis=1)[:, :count]

    def corners(self, directions: Floats) -> Floats:
        return self.shares @ self.points.take(self.farthest(directions), axis=0)

    def weights(self, direction: Floats) -> Floats:
        """Each point's weight at the corner that lies that way."""
        weights = np.zeros(len(self.points))
        weights[self.farthest(direction[None])[0]] = self.shares
        return weights

    def outline(self, tolerance: float = ROUNDING) -> Floats:
        """The corners, anticlockwise: two for a segment, one for a point.

        Each edge is pushed out to the corner beyond it, until none would move by more than
        ``tolerance`` times the points' range along the axes.
        """
        origin = self.points[0]
        span = np.array([np.ptp(column) or 1.0 for column in self.points.T])
        unit = Hull((self.points - origin) / span, self.cap)
        angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
        normals = np.column_stack([np.cos(angles), np.sin(angles)])
        found = unit.corners(normals)
        corners, facing = [found], [angles]
        starts, ends = found, np.roll(found, -1, axis=0)
        for _ in range(MAX_STEPS):
            normals = (ends - starts)[:, ::-1] * [1.0, -1.0]
            found, lengths = unit.corners(normals), np.hypot(*normals.T)
            beyond = ((found - starts) * normals).sum(axis=1) > tolerance * lengths
            beyond &= lengths > tolerance
            if not beyond.any():
                break
            found, normals = found[beyond], normals[beyond]
            corners.append(found)
            facing.append(np.arctan2(normals[:, 1], normals[:, 0]) % (2 * np.pi))
            starts, ends = np.vstack([starts[beyond], found]), np.vstack([found, ends[beyond]])
        ring = np.vstack(corners)[np.argsort(np.concatenate(facing))]
        distinct = np.abs(ring - np.roll(ring, 1, axis=0)).max(axis=1) > ROUNDING
        outline: Floats = origin + span * (ring[distinct] if distinct.any() else ring[:1])
        return outline


@dataclass(frozen=True, eq=False)
class Bridge:
    """The shortest segment between two hulls, from d in the negative to c in the positive."""

    c: Floats
    d: Floats
    difference: Floats  # c − d, without the rounding of that subtraction
    weights: Floats  # of every point, in c or in d

    @property
    def length(self) -> float:
        return math.hypot(*self.difference)

    @property
    def bisector(self) -> Line:
        """Scaled so that f(c) = 1 and f(d) = −1: w = 2(c − d)/‖c − d‖²."""
        w = 2 * (self.difference / self.length) / self.length
        return Line(w, -float(w @ (self.c + self.d)) / 2)


def closest_points(X: Floats, y: Floats, cap: float = 1.0) -> Bridge | None:
    """Of the two classes' reduced hulls; None if they touch or overlap.

    The differences c − d fill a convex polygon. This is the walk of Gilbert, Johnson and Keerthi
    to its place nearest the origin: hold two corners, and trade one for a corner farther that way.
    """
    positive = y > 0
    centred = X - X[0]
    size = float(np.abs(centred).max()) or 1.0
    signed = centred * (y / size)[:, None]  # so that weights @ signed is c − d
    hulls = [(rows, Hull(signed[rows], cap)) for rows in map(np.flatnonzero, (positive, ~positive))]

    def corner(direction: Floats) -> tuple[Floats, Floats]:
        weights = np.empty(len(y))
        for rows, hull in hulls:
            weights[rows] = hull.weights(direction)
        return weights @ signed, weights

    first = second = corner(-signed.sum(axis=0))
    nearest, share = first[0], 0.0
    for _ in range(MAX_STEPS):
        distance = math.hypot(*nearest)
        if distance <= ROUNDING:
            return None
        new = corner(-nearest)
        if (nearest - new[0]) @ nearest <= 1e-3 * ROUNDING * distance:
            break
        trades = [(old, *_nearest_between(old[0], new[0])) for old in (first, second)]
        kept, place, along = min(trades, key=lambda trade: math.hypot(*trade[1]))
        if math.hypot(*place) >= distance:  # the origin is inside, or only rounding is left
            break
        first, second, nearest, share = kept, new, place, along
    if corner(-nearest)[0] @ nearest <= 0:  # the proof of a gap: no difference points backwards
        return None
    weights = first[1] + share * (second[1] - first[1])
    return Bridge((weights * positive) @ X, (weights * ~positive) @ X, size * nearest, weights)


def _nearest_between(start: Floats, end: Floats) -> tuple[Floats, float]:
    """The segment's place nearest the origin, and its share of the way along."""
    edge = end - start
    squared = float(edge @ edge)
    share = -float(start @ edge) / squared if squared else 0.0
    if not 0 < share < 1:
        return (start, 0.0) if share <= 0 else (end, 1.0)
    # From the normal, which keeps its direction exact however near the origin the segment is.
    normal = np.array([edge[1], -edge[0]])
    return normal * (start @ normal / squared), share


def matching_cap(alpha: Floats, C: float) -> float:
    """The cap at which c − d is parallel to the w of these multipliers.

    Each class holds half of Σα, so 2α/Σα are hull weights, and α ≤ C caps them.
    """
    return min(1.0, 2 * C / float(alpha.sum()))
