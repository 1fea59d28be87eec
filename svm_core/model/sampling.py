"""Samples of the rows that hardly change when a point is added, so that live views hold still."""

import numpy as np

from svm_core.arrays import Floats, Ints


def stable_order(count: int) -> Ints:
    """A shuffle of the rows in which adding one at the end leaves the others in their order."""
    return np.argsort(np.random.default_rng(0).random(count))


def stratified_sample(y: Floats, size: int, least: int = 1) -> Ints:
    """At most ``size`` sorted rows in the classes' shares, but ``least`` of each if it has them."""
    if len(y) <= size:
        return np.arange(len(y))
    order = stable_order(len(y))
    rare, common = sorted((order[y[order] > 0], order[y[order] < 0]), key=len)
    taken = min(len(rare), max(least, round(size * len(rare) / len(y))))
    return np.sort(np.concatenate([rare[:taken], common[: size - taken]]))
