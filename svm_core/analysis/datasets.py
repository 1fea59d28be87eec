"""Generated data sets. The same name, size, noise and seed always give the same points."""

from collections.abc import Callable

import numpy as np

from svm_core.arrays import Floats

# Labels and a random source -> the noiseless points.
Shape = Callable[[Floats, np.random.RandomState], Floats]

EIGHT = [(3, 1, 1), (3, -1, 1), (6, 1, 1), (6, -1, 1)]
EIGHT += [(1, 0, -1), (0, 1, -1), (0, -1, -1), (-1, 0, -1)]
LINE = [(x, 0, 1 if abs(x) <= 2 else -1) for x in range(-4, 5)]
FIXED = {"eight": EIGHT, "nine": [*EIGHT, (4.5, 0, -1)], "line": LINE}


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blobs(distance: float) -> Shape:
    return lambda y, _: np.outer(y, [0.4 * distance, 0.3 * distance])


def _xor(y: Floats, random: np.random.RandomState) -> Floats:
    side = random.choice([-1.0, 1.0], len(y))
    return np.column_stack([1.2 * side, 1.2 * side * y])


def _rings(y: Floats, random: np.random.RandomState) -> Floats:
    return _polar(np.where(y > 0, 0.8, 2.0), random.uniform(0, 2 * np.pi, len(y)))


def _moons(y: Floats, random: np.random.RandomState) -> Floats:
    arc = _polar(np.ones(len(y)), random.uniform(0, np.pi, len(y)))
    return 1.6 * y[:, None] * (arc - [0.5, 0.25])


def _spiral(y: Floats, random: np.random.RandomState) -> Floats:
    along = np.sqrt(random.uniform(0.01, 1, len(y)))
    return _polar(2.6 * y * along, 3 * np.pi * along)


def _three(labels: Floats, _: np.random.RandomState) -> Floats:
    return _polar(np.full(len(labels), 1.4), np.pi / 2 + 2 * np.pi / 3 * labels)


def _wave(y: Floats, random: np.random.RandomState) -> Floats:
    across = random.uniform(-3.5, 3.5, len(y))
    return np.column_stack([across, 1.4 * np.sin(1.3 * across) + 0.2 * across])


# The shape, and the share of points that are positive.
SHAPES: dict[str, tuple[Shape, float]] = {
    "blobs": (_blobs(3.2), 0.5),
    "overlap": (_blobs(1.6), 0.5),
    "xor": (_xor, 0.5),
    "rings": (_rings, 0.5),
    "moons": (_moons, 0.5),
    "spiral": (_spiral, 0.5),
    "imbalanced": (_blobs(1.6), 0.06),
    "three": (_three, 1 / 3),
    "wave": (_wave, 1.0),
}


def generate(name: str, count: int, noise: float, seed: int) -> tuple[Floats, Floats]:
    """Points, rounded so that links stay short, and labels. Fixed sets ignore the arguments."""
    if name in FIXED:
        table = np.array(FIXED[name], dtype=float)
        return table[:, :2].copy(), table[:, 2].copy()
    shape, share = SHAPES[name]
    random = np.random.RandomState(seed)  # NumPy promises that this stream never changes
    y = np.where(np.arange(count) < max(1, round(share * count)), 1.0, -1.0)
    if name == "three":  # its labels are class indices
        y = np.floor(3 * np.arange(count) / count)
    spread = [0.0, noise] if name == "wave" else noise  # regression's noise is in the target
    return np.round(shape(y, random) + random.normal(0, spread, (count, 2)), 4), y
