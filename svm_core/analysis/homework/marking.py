"""Marks an answer to a C-SVM by the KKT conditions, so that every optimum passes.

Rounded numbers satisfy no equation. So if some optimum rounds to them, it first takes their place;
that is all that the solver's fit is used for.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from svm_core.analysis.homework.algebra import feature_space
from svm_core.analysis.homework.bounded import bounded_least_squares
from svm_core.analysis.homework.typed import Typed, with_room
from svm_core.arrays import Bools, Floats
from svm_core.caching import cached_property
from svm_core.model.fit import Fit
from svm_core.model.kernels import Linear, Mapped

TOLERANCE = 1e-6  # in f
ROUNDING = 1e-12  # of a sum, as a share of its terms' sizes
DUST = 1e-7  # of the largest alpha


class Condition(Enum):
    NEGATIVE = auto()  # alpha >= 0
    OVER_CAP = auto()  # alpha <= C
    BALANCE = auto()  # Σ alpha y = 0
    HARD_MARGIN = auto()  # y f >= 1
    IDLE_INSIDE = auto()  # alpha = 0 needs y f >= 1
    FREE_OFF = auto()  # 0 < alpha < C needs y f = 1
    SUPPORT_OUTSIDE = auto()  # alpha > 0 needs y f <= 1
    UNMARKED_INSIDE = auto()
    MARKED_OUTSIDE = auto()
    MARKED_WEIGHTLESS = auto()
    UNMARKED_NEEDED = auto()  # it has, or must have, alpha > 0
    # w = Σ alpha y x, where only w was given:
    NEEDS_NEGATIVE = auto()
    NEEDS_OVER_CAP = auto()
    NO_ALPHA = auto()


@dataclass(frozen=True)
class Fault:
    condition: Condition
    row: int | None = None
    value: float = 0.0  # the alpha, y f or sum that breaks it


@dataclass(frozen=True, eq=False)
class Answer:
    """Either w and b, or alpha with or without b."""

    marked: Bools
    w: Sequence[Typed] = ()
    alpha: Sequence[Typed] = ()
    b: Typed | None = None


@dataclass(frozen=True)
class Marks:
    faults: Sequence[Fault]
    b: float  # the one that the conditions were tried with


def mark_answer(answer: Answer, fit: Fit) -> Marks:
    """A point on the margin may be marked even if its alpha is 0, as some books do."""
    sheet = _Sheet(fit, answer)
    marks = sheet.mark_w() if answer.w else sheet.mark_alpha()
    weightless = _faults(Condition.MARKED_WEIGHTLESS, answer.marked & ~sheet.counted, fit.caps)
    return Marks([*marks.faults, *weightless], marks.b)


def optimal_w(fit: Fit) -> tuple[Floats, Floats]:
    """The points' features by coordinate, and w among them. The kernel has a ``feature_space``."""
    space = feature_space(fit.kernel, fit.X.shape[1])
    assert space is not None
    features = space.feature_map(fit.X)
    own = isinstance(fit.kernel, Linear | Mapped) and fit.weights is not None
    return features, np.asarray(fit.weights if own else features @ fit.coefficients)


def _faults(condition: Condition, where: Bools, values: Floats) -> list[Fault]:
    return [Fault(condition, row, float(values[row])) for row in np.flatnonzero(where).tolist()]


class _Sheet:
    def __init__(self, fit: Fit, answer: Answer) -> None:
        self.fit, self.answer, self.y, self.caps = fit, answer, fit.y, fit.caps
        self.counted = fit.caps > 0
        self.b, self.b_room = (float(x[0]) for x in with_room([answer.b or Typed(0)], least_size=1))

    # Given w and b.

    def mark_w(self) -> Marks:
        fit, (features, optimal) = self.fit, optimal_w(self.fit)
        w, room = with_room(self.answer.w)
        b, doubt = self.b, room @ np.abs(features) + self.b_room
        reach = np.ptp(features, axis=1).max() or 1.0
        if fit.converged and (np.abs(w - optimal) <= room + TOLERANCE / reach).all():
            w, doubt = optimal, 0 * doubt + self.b_room
            b = self._nearest_b(fit.alpha, w @ features)
        margins = self.y * (w @ features + b)
        # Name what rounding cannot explain, if there is any such thing.
        faults = (
            self._mark_faults(margins, TOLERANCE + doubt)
            or self._mark_faults(margins, TOLERANCE)
            or self._stationarity_faults(w, features, margins)
        )
        return Marks(faults, b)

    def _mark_faults(self, margins: Floats, tolerance: Floats | float) -> list[Fault]:
        marked, hard = self.answer.marked, np.isinf(self.caps)
        inside = self.counted & (margins < 1 - tolerance)
        outside = self.counted & (margins > 1 + tolerance)
        return [
            *_faults(Condition.HARD_MARGIN, inside & hard, margins),
            *_faults(Condition.UNMARKED_INSIDE, inside & ~hard & ~marked, margins),
            *_faults(Condition.MARKED_OUTSIDE, outside & marked, margins),
        ]

    def _stationarity_faults(self, w: Floats, features: Floats, margins: Floats) -> list[Fault]:
        """Some alpha must give w: C inside the margin, 0 outside it, and between on it."""
        marked, equations = self.answer.marked, _Stationarity(features, self.y, w)
        low, high = self._alpha_range(margins)
        if equations.solve(low, np.where(marked, high, 0.0)) is not None:
            return []
        if (alpha := equations.solve(low, high)) is not None:
            return _faults(Condition.UNMARKED_NEEDED, ~marked & (alpha > DUST * alpha.max()), alpha)
        open_ended = marked & (low < high)
        floor = np.where(open_ended, -np.inf, low)
        alpha = equations.solve(floor, np.where(open_ended, np.inf, low))
        if alpha is None:
            return [Fault(Condition.NO_ALPHA)]
        return [
            *_faults(Condition.NEEDS_NEGATIVE, alpha < -DUST * np.abs(alpha).max(), alpha),
            *_faults(Condition.NEEDS_OVER_CAP, alpha > self.caps, alpha),
        ] or [Fault(Condition.NO_ALPHA)]

    def _alpha_range(self, margins: Floats) -> tuple[Floats, Floats]:
        """What complementary slackness allows."""
        low = np.where(margins < 1 - TOLERANCE, self.caps, 0.0)
        return low, np.where(margins > 1 + TOLERANCE, 0.0, self.caps)

    # Given alpha.

    def mark_alpha(self) -> Marks:
        alpha, room = with_room(self.answer.alpha)
        room[alpha == 0] *= self.answer.marked[alpha == 0]
        if (optimum := self._optimum_within(alpha - room, alpha + room)) is not None:
            # Trust the solver's f, whose sums have not been through the typed digits.
            return self._mark_exact(optimum, self.fit.values - self.fit.intercept, 0 * room)
        sums = self.gram @ (alpha * self.y)
        beyond_rounding = self._mark_exact(alpha, sums, room)
        return (
            beyond_rounding if beyond_rounding.faults else self._mark_exact(alpha, sums, 0 * room)
        )

    @cached_property
    def gram(self) -> Floats:
        return self.fit.kernel.gram(self.fit.X, self.fit.X)

    def _optimum_within(self, least: Floats, most: Floats) -> Floats | None:
        """All optima share w, and so differ only in how the points on the margin make it up."""
        fit = self.fit
        low, high = self._alpha_range(fit.margins)
        grace = DUST * np.abs(most)
        low, high = np.maximum(low, least - grace), np.minimum(high, most + grace)
        if not fit.converged or (low > high).any():
            return None
        features = fit.kernel.features(fit.X)
        if features is None:
            strengths, directions = np.linalg.eigh(self.gram)
            features = (directions * np.sqrt(np.maximum(strengths, 0))).T
        return _Stationarity(features, self.y, features @ fit.coefficients).solve(low, high)

    def _mark_exact(self, alpha: Floats, sums: Floats, room: Floats) -> Marks:
        """``sums`` is f without b."""
        y, caps = self.y, self.caps
        grace = room + DUST * np.abs(alpha).max()
        b = self._nearest_b(alpha, sums)
        faults = [
            *_faults(Condition.NEGATIVE, alpha < -grace, alpha),
            *_faults(Condition.OVER_CAP, alpha > caps + grace, alpha),
        ]
        if abs(alpha @ y) > grace.sum():
            faults.append(Fault(Condition.BALANCE, value=float(alpha @ y)))
        if faults:  # f means nothing yet
            return Marks(faults, b)
        margins = y * (sums + b)
        tolerance = TOLERANCE + 2 * np.abs(self.gram) @ room + (self.b_room if room.any() else 0)
        inside, outside = margins < 1 - tolerance, margins > 1 + tolerance
        support, bound = alpha > grace, alpha >= caps - grace
        idle, marked = self.counted & (alpha <= grace - room), self.answer.marked
        faults = [
            *_faults(Condition.IDLE_INSIDE, idle & inside, margins),
            *_faults(Condition.FREE_OFF, ~idle & ~bound & inside, margins),
            *_faults(Condition.SUPPORT_OUTSIDE, support & outside, margins),
        ] or [
            *_faults(Condition.UNMARKED_NEEDED, support & ~marked, alpha),
            *_faults(Condition.MARKED_OUTSIDE, marked & self.counted & outside, margins),
        ]
        return Marks(faults, b)

    def _nearest_b(self, alpha: Floats, sums: Floats) -> float:
        """The typed b, moved within its rounding to suit the conditions. If none, what suits."""
        dust = DUST * np.abs(alpha).max()
        levels = self.y - sums  # the b that would put each point on its margin
        outside, inside = alpha < self.caps - dust, alpha > dust
        low = levels[np.where(self.y > 0, outside, inside)].max(initial=-np.inf)
        high = levels[np.where(self.y > 0, inside, outside)].min(initial=np.inf)
        if self.answer.b is not None:
            nearest = min(max(self.b, low), high)
            return float(nearest if abs(nearest - self.b) <= self.b_room + TOLERANCE else self.b)
        if (outside & inside).any():  # as by hand: from the first free point
            return float(levels[outside & inside][0])
        ends = [end for end in (low, high) if np.isfinite(end)]
        return float(np.mean(ends or [0.0]))


class _Stationarity:
    """Σ alpha y φ = w and Σ alpha y = 0, scaled so that a residual is a change in f."""

    def __init__(self, features: Floats, y: Floats, w: Floats) -> None:
        centred = features - features.mean(axis=1, keepdims=True)
        radius = float(np.linalg.norm(centred, axis=0).max()) or 1.0
        self.A = radius * np.vstack([centred, np.full(len(y), radius)]) * y
        self.target = radius * np.append(w, 0.0)

    def solve(self, low: Floats, high: Floats) -> Floats | None:
        if np.isposinf(low).any():
            return None
        alpha = bounded_least_squares(self.A, self.target, low, high)
        sizes = np.abs(self.A) @ np.abs(alpha)
        allowed = TOLERANCE * max(1.0, np.abs(self.target).max()) + ROUNDING * sizes
        return alpha if (np.abs(self.A @ alpha - self.target) <= allowed).all() else None
