"""Least squares within bounds, for a few dozen unknowns."""

import numpy as np

from svm_core.arrays import Floats

NO_PULL = 1e-13  # of the largest that the target could exert


def bounded_least_squares(A: Floats, target: Floats, low: Floats, high: Floats) -> Floats:
    """The x in [low, high] that brings A x nearest the target. Bounds may be infinite.

    An active-set method (Stark and Parker 1995): free the variable that pulls hardest, then go
    towards the optimum over the free ones, fixing each that meets a bound on the way.
    """
    x = np.clip(0.0, low, high)
    free = np.zeros(len(x), dtype=bool)
    least_pull = NO_PULL * np.abs(A).max(initial=0) * np.abs(target - A @ x).max(initial=0)
    for _ in range(10 * len(x)):
        pull = (target - A @ x) @ A
        pull[free | np.where(pull > 0, x >= high, x <= low)] = 0.0
        if np.abs(pull).max() <= least_pull:
            break
        free[np.abs(pull).argmax()] = True
        while free.any():
            step = np.zeros(len(x))
            step[free] = np.linalg.lstsq(A[:, free], target - A @ x, rcond=1e-11)[0]
            wall = np.where(step > 0, high, low)
            reach = np.divide(wall - x, step, out=np.full(len(x), np.inf), where=step != 0)
            first = reach.argmin()
            x = np.clip(x + min(1.0, reach[first]) * step, low, high)
            if reach[first] >= 1:
                break
            x[first], free[first] = wall[first], False
    return np.asarray(x)
