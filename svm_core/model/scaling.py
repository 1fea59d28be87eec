"""Standardising, as scikit-learn's StandardScaler does it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svm_core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Scaling:
    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, X: Floats) -> "Scaling":
        if len(X) == 0:
            return cls.identity(X.shape[1])
        spread = _spread(X)
        return cls(X.mean(axis=0), np.where(spread > 0, spread, 1.0))

    @classmethod
    @lru_cache(maxsize=8)
    def identity(cls, columns: int = 2) -> "Scaling":
        return cls(np.zeros(columns), np.ones(columns))

    def apply(self, X: Floats) -> Floats:
        return (X - self.mean) / self.spread

    def undo(self, X: Floats) -> Floats:
        return X * self.spread + self.mean


def _spread(X: Floats) -> Floats:
    """Each column's standard deviation: 0 where it is only the rounding of a constant's mean."""
    spread = X.std(axis=0)
    return np.where(spread > len(X) * np.finfo(float).eps * np.abs(X.mean(axis=0)), spread, 0.0)


def scales_differ(X: Floats) -> bool:
    """Whether one column spreads over ten times as far as another that varies."""
    spread = _spread(X) if len(X) else np.zeros(0)
    varying = spread[spread > 0]
    return len(varying) > 1 and bool(varying.max() > 10 * varying.min())
