"""The best possible classifier for a generated data set, from the densities that it is drawn from.

Each class is a noiseless shape plus round Gaussian noise, so its density is the mean of Gaussians
along that shape. The Bayes rule predicts the class with the greatest share times density.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import cast

import numpy as np
from contourpy import contour_generator

from svm_core.analysis import datasets
from svm_core.arrays import Floats

LEAST_NOISE = 0.05  # with less, the classes all but never meet, and the grid is too coarse
CENTRES, NODES = 400, 301  # along each shape, and along each side of the grid
SHAPES_REACH = 6.0  # every shape, and the canvas as it opens, lies within this of the origin
TAIL = 5  # standard deviations of noise


@dataclass(frozen=True, eq=False)
class Bayes:
    boundary: Floats  # (N, 2), split by NaN rows
    error: float


class _Evenly:
    """Stands in for a shape's random source, with evenly spaced draws."""

    def uniform(self, low: float, high: float, size: int) -> Floats:
        return low + (high - low) * (np.arange(size) + 0.5) / size

    def choice(self, values: list[float], size: int) -> Floats:
        return np.resize(values, size)


@lru_cache(maxsize=16)
def bayes_rule(name: str, count: int, noise: float) -> Bayes:
    """``count`` fixes the classes' shares. The noise is at least LEAST_NOISE."""
    shape = datasets.SHAPES[name][0]
    labels, sizes = np.unique(datasets.generate(name, count, 0, 0)[1], return_counts=True)
    nodes = np.linspace(-1, 1, NODES) * (SHAPES_REACH + TAIL * noise)
    cell = (nodes[1] - nodes[0]) / noise

    def chances(label: float) -> Floats:
        """Of falling in each node's cell. A round Gaussian is a product of two along the axes."""
        centres = shape(np.full(CENTRES, label), cast(np.random.RandomState, _Evenly()))
        across, up = np.exp(-0.5 * ((centres.T[:, :, None] - nodes) / noise) ** 2)
        return np.asarray(up.T @ across * cell**2 / (2 * np.pi * CENTRES))

    joint = np.array([size / count * chances(y) for y, size in zip(labels, sizes, strict=True)])
    return Bayes(_boundary(joint, nodes), float((joint.sum(axis=0) - joint.max(axis=0)).sum()))


def _boundary(joint: Floats, nodes: Floats) -> Floats:
    logs = np.log(np.where(joint > 1e-300, joint, np.nan))  # no line where rounding would decide
    best, pieces = joint.argmax(axis=0), [np.empty((0, 2))]
    for first, second in combinations(range(len(joint)), 2):
        lead = np.where((best == first) | (best == second), logs[first] - logs[second], np.nan)
        for line in contour_generator(nodes, nodes, lead, line_type="Separate").lines(0.0):
            pieces += [np.asarray(line), np.full((1, 2), np.nan)]
    return np.concatenate(pieces)
