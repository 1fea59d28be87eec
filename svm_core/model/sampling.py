"""Seeded samples, splits and folds that keep the classes' shares.

They hardly change when a point is added, so that live views hold still.
"""

import numpy as np

from svm_core.arrays import Bools, Floats, Ints


def stable_order(count: int, seed: int = 0) -> Ints:
    """A shuffle of the rows in which adding one at the end leaves the others in their order."""
    return np.argsort(np.random.default_rng(seed).random(count))


def stratified_sample(labels: Floats | Ints, size: int, least: int = 1) -> Ints:
    """At most ``size`` sorted rows in the classes' shares, but ``least`` of each if it has them."""
    if len(labels) <= size:
        return np.arange(len(labels))
    return _draw(labels, size, seed=0, least=least, spared=0)


def held_out(labels: Floats | Ints, fraction: float, seed: int = 0) -> Bools:
    """Which rows to test on. Every class keeps a row to train on."""
    held = np.zeros(len(labels), dtype=bool)
    if fraction > 0 and len(labels):
        size = max(1, round(fraction * len(labels)))
        held[_draw(labels, size, seed, least=1, spared=1)] = True
    return held


def folds(labels: Floats | Ints, count: int, seed: int = 0) -> Ints:
    """Each row's fold: one class after another is dealt out like cards.

    A numeric target is dealt in its order, so that each fold covers its range.
    """
    order = stable_order(len(labels), seed)
    dealt = np.empty(len(labels), dtype=np.int64)
    dealt[order[np.argsort(labels[order], kind="stable")]] = np.arange(len(labels)) % count
    return dealt


def _draw(labels: Floats | Ints, size: int, seed: int, least: int, spared: int) -> Ints:
    """The rarest class draws first, and the commoner ones make up for its rounding."""
    order = stable_order(len(labels), seed)
    shuffled = labels[order]
    classes = sorted((order[shuffled == label] for label in np.unique(labels)[::-1]), key=len)
    drawn, room, pool = [], size, len(labels)
    for members in classes:
        share = max(least, round(room * len(members) / pool))
        taken = min(share, len(members) - spared, room)
        drawn.append(members[:taken])
        room, pool = room - taken, pool - len(members)
    return np.sort(np.concatenate(drawn))
