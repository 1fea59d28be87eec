"""What is learnt from the training rows before a fit: values for gaps, and a scale."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from svm_core.arrays import Floats


@dataclass(frozen=True)
class Scaler:
    """A way to put columns on one scale."""

    adjective: str
    units: str  # as in "Values are in … units"
    twin: str  # scikit-learn's, as source code
    measure: Callable[[Floats], tuple[Floats, Floats]]  # each column's centre and spread


def _deviation(X: Floats) -> Floats:
    """Each column's standard deviation: 0 where it is only the rounding of a constant's mean."""
    spread = X.std(axis=0)
    return np.where(spread > len(X) * np.finfo(float).eps * np.abs(X.mean(axis=0)), spread, 0.0)


def _mean_and_deviation(X: Floats) -> tuple[Floats, Floats]:
    return X.mean(axis=0), _deviation(X)


def _middle_and_half_range(X: Floats) -> tuple[Floats, Floats]:
    """A constant column goes to −1, as in MinMaxScaler."""
    width = np.ptp(X, axis=0)
    half = np.where(width > 0, width, 1.0) / 2
    return X.min(axis=0) + half, half


STANDARD = Scaler("standardised", "standardised", "StandardScaler()", _mean_and_deviation)
MIN_MAX = Scaler("scaled to [−1, 1]", "scaled", "MinMaxScaler((-1, 1))", _middle_and_half_range)


@dataclass(frozen=True, eq=False)
class Scaling:
    """From the data's units to the solver's."""

    mean: Floats  # what goes to 0
    spread: Floats
    moves: bool = True  # False: the mean is 0 and the spread 1
    fill: Floats | None = None  # what stands for a gap, NaN, in each column
    unseen: tuple[int, ...] = ()  # a category's levels that no training row has, which count as 0

    @classmethod
    def of(
        cls,
        X: Floats,
        scaler: Scaler | None = STANDARD,
        *,
        fill_gaps: bool = False,
        indicators: Sequence[int] = (),
    ) -> "Scaling":
        """``indicators`` are the 0/1 columns of categories, which keep their scale."""
        scaling, kept = cls.identity(X.shape[1]), list(indicators)
        if fill_gaps:
            known = np.count_nonzero(~np.isnan(X), axis=0)
            scaling = replace(scaling, fill=np.nansum(X, axis=0) / np.maximum(known, 1))
        if len(X) == 0:
            return scaling
        if kept and (unseen := [column for column in kept if not X[:, column].any()]):
            scaling = replace(scaling, unseen=tuple(unseen))
        if scaler is None:
            return scaling
        mean, spread = scaler.measure(scaling.apply(X))
        mean[kept], spread[kept] = 0.0, 1.0
        return replace(scaling, mean=mean, spread=np.where(spread > 0, spread, 1.0), moves=True)

    @classmethod
    @lru_cache(maxsize=8)
    def identity(cls, columns: int = 2) -> "Scaling":
        return cls(np.zeros(columns), np.ones(columns), moves=False)

    def apply(self, X: Floats) -> Floats:
        """X itself, if there is nothing to do."""
        if self.fill is not None:
            X = np.where(np.isnan(X), self.fill, X)
        if self.unseen:
            X = X.copy()
            X[..., self.unseen] = 0.0
        return (X - self.mean) / self.spread if self.moves else X

    def undo(self, X: Floats) -> Floats:
        return X * self.spread + self.mean


def scales_differ(X: Floats, indicators: Sequence[int] = ()) -> bool:
    """Whether one column spreads over ten times as far as another, so that scaling would help."""
    if len(X) == 0:
        return False
    spread = _deviation(Scaling.of(X, None, fill_gaps=True).apply(X))
    # A rare level has a small spread, but is as far from the other levels as a common one.
    spread[list(indicators)] = 0.5
    varying = spread[spread > 0]
    return len(varying) > 1 and bool(varying.max() > 10 * varying.min())
