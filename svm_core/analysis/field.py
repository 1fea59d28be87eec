"""f over a grid."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from svm_core.arrays import Floats
from svm_core.model.fit import Fit
from svm_core.model.kernels import RBF
from svm_core.solver import rows

Box = tuple[float, float, float, float]  # left, right, bottom, top
DIRECT_EVALUATIONS = 4_000_000  # what one picture may spend where the kernel offers no short cut
CHUNK = 2048  # support vectors at a time, which bounds the memory


def grid_axes(box: Box, size: int) -> tuple[Floats, Floats]:
    return np.linspace(box[0], box[1], size), np.linspace(box[2], box[3], size)


def sample(function: Callable[[Floats], Floats], xs: Floats, ys: Floats) -> Floats:
    """A function of (N, 2) points on the grid, a row for each y."""
    points = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
    return function(points).reshape(len(ys), len(xs))


def grid_size(fit: Fit, box: Box) -> int:
    """Enough nodes a side for a smooth picture, as far as they can be afforded."""
    if isinstance(fit.kernel, RBF):
        width = max(box[1] - box[0], box[3] - box[2])
        return int(np.clip(4 * width / fit.kernel.sigma, 128, 512))
    if fit.weights is not None:
        return 128
    return int(np.clip(math.sqrt(DIRECT_EVALUATIONS / (1 + len(fit.support))), 48, 128))


def decision_grid(fit: Fit, box: Box, size: int) -> Floats:
    """f on size × size evenly spaced nodes, a row for each y."""
    if isinstance(fit.kernel, RBF):
        return _gaussian_grid(fit, fit.kernel, box, size)
    xs, ys = grid_axes(box, size)
    if fit.weights is None:
        return sample(fit.decision, xs, ys)
    # A monomial at (x, y) is its value at (x, 1) times its value at (1, y), over that at (1, 1).
    ones = np.ones(size)
    probes = np.column_stack([np.r_[xs, ones, 1.0], np.r_[ones, ys, 1.0]])
    features = fit.kernel.feature_map(probes)
    weights = fit.weights / np.where(features[:, -1] == 0, 1.0, features[:, -1])
    return (features[:, size:-1].T * weights) @ features[:, :size] + fit.intercept


def _gaussian_grid(fit: Fit, kernel: RBF, box: Box, size: int) -> Floats:
    """The kernel separates by axis, so the grid is a matrix product.

    Where σ spans many cells, a few Chebyshev nodes carry all of f, and the rest is interpolated.
    """
    half_widths = 0.5 * np.array([box[1] - box[0], box[3] - box[2]])
    count = int(min(size, 12 + 6.5 * half_widths.max() / kernel.sigma))
    nodes, spread = (
        _chebyshev(count, size) if 2 * count < size else (np.linspace(-1, 1, size), None)
    )
    centres = fit.X[fit.support] - (np.array([box[0], box[2]]) + half_widths)
    weights = (fit.alpha * fit.y)[fit.support]
    values = np.full((len(nodes), len(nodes)), fit.intercept)
    for first in range(0, len(weights), CHUNK):
        chunk = slice(first, first + CHUNK)
        across, up = (
            rows.matrix(kernel.form, half_widths[d] * nodes[:, None], centres[chunk, d, None])
            for d in (0, 1)
        )
        values += (up * weights[chunk]) @ across.T
    return values if spread is None else spread @ values @ spread.T


@lru_cache(maxsize=32)
def _chebyshev(count: int, size: int) -> tuple[Floats, Floats]:
    """Nodes in [−1, 1], and the matrix that interpolates from them to an even grid."""
    nodes = np.polynomial.chebyshev.chebpts1(count)
    at_nodes = np.polynomial.chebyshev.chebvander(nodes, count - 1)
    at_grid = np.polynomial.chebyshev.chebvander(np.linspace(-1, 1, size), count - 1)
    return nodes, at_grid @ np.linalg.inv(at_nodes)
