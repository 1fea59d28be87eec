"""f over a grid on the canvas, which may be a slice through many features."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svm_core.analysis.plane import bells
from svm_core.arrays import Floats
from svm_core.caching import cached_property
from svm_core.model.fit import Fit
from svm_core.model.kernels import RBF, Linear, Polynomial
from svm_core.model.rounding import ROUNDING

Box = tuple[float, float, float, float]  # left, right, bottom, top
DIRECT_PASSES = 16_000_000  # over one kernel value: what a picture may spend, given no short cut
MAX_SIZE = 512  # nodes a side
FEW_TERMS = 400_000  # nodes times support vectors, up to which plain loops beat BLAS
CHUNK = 2048  # support vectors at a time, which bounds the memory
INTERPOLATION_ERROR = 1e-9  # at most, as a share of the size of f
NODES_PER_UNIT = 9.2  # of half a side, in units of σ√2: what that error takes
SMALL_SUM = 1e-130  # factors held at bells.LEAST_EXPONENT could add up to a part of this


@dataclass(frozen=True, eq=False)
class Plane:
    """A box on the canvas, and the map from its places to the inputs that a fit takes."""

    box: Box
    embed: Callable[[Floats], Floats] = np.asarray

    @cached_property
    def axes(self) -> Floats | None:
        """Three rows: the inputs at the centre, and their change to the right and the top edge.

        None if the map is not affine, as it is not with features such as x₁².
        """
        left, right, bottom, top = self.box
        if self.embed is np.asarray:
            half_width, half_height = (right - left) / 2, (top - bottom) / 2
            centre = left + half_width, bottom + half_height
            return np.array([centre, (half_width, 0.0), (0.0, half_height)])
        shares = np.array([[0.5, 0.5], [1.0, 0.5], [0.5, 1.0], [0.2, 0.1]])
        places = shares * (right - left, top - bottom) + (left, bottom)
        centre, at_right, at_top, elsewhere = self.embed(places)
        across, up = at_right - centre, at_top - centre
        bend = np.abs(centre - 0.6 * across - 0.8 * up - elsewhere)
        allowed = 1e-9 * np.abs(across + up) + ROUNDING * np.abs(centre)
        return np.array([centre, across, up]) if (bend <= allowed).all() else None

    def inputs(self, xs: Floats, ys: Floats) -> Floats:
        """At the nodes of a grid whose coordinates run from −1 to 1 over the box."""
        left, right, bottom, top = self.box
        xs, ys = left + (right - left) * (xs + 1) / 2, bottom + (top - bottom) * (ys + 1) / 2
        return self.embed(_nodes(xs, ys))


@dataclass(frozen=True, eq=False)
class Field:
    """Square grids, with a row for each y."""

    values: Floats  # f
    # Has f's sign, or 0 where that is rounding, and is nearly linear where it crosses 0.
    sides: Floats


def grid_axes(box: Box, size: int) -> tuple[Floats, Floats]:
    return np.linspace(box[0], box[1], size), np.linspace(box[2], box[3], size)


def sample(function: Callable[[Floats], Floats], xs: Floats, ys: Floats) -> Floats:
    """A function of (N, 2) points on the grid, a row for each y."""
    return function(_nodes(xs, ys)).reshape(len(ys), len(xs))


def grid_size(fit: Fit, plane: Plane, least: int = 128) -> int:
    """Enough nodes a side for a smooth picture, as far as they can be afforded."""
    if isinstance(fit.kernel, RBF) and plane.axes is not None:
        _, across, up = plane.axes.tolist()
        bandwidths = 2 * max(*across, *up) / fit.kernel.sigma
        may_underflow = fit.intercept == 0 and bandwidths > math.sqrt(-math.log(SMALL_SUM))
        affordable = _affordable(fit.kernel.cost * (1 + len(fit.support)))
        most = min(4 * least, affordable if may_underflow else MAX_SIZE)
        # In steps, so that the arrays kept for each size are of use in the next frame.
        return min(max(least, 16 * math.ceil(min(bandwidths, MAX_SIZE) / 4)), most, MAX_SIZE)
    if _degree(fit) and plane.axes is not None:
        return least
    columns = fit.X.shape[1]
    values = 1 + len(fit.support) if fit.weights is None else 1  # of the kernel, at each node
    return min(least, _affordable(fit.kernel.cost_on(columns) * values + 4 * columns))


def _affordable(passes: int) -> int:
    """Nodes a side, if each takes so many passes."""
    return max(48, math.isqrt(DIRECT_PASSES // passes))


def decision_field(fit: Fit, plane: Plane, size: int) -> Field:
    """f on size × size evenly spaced nodes."""
    even = _even(size)
    if plane.axes is not None and isinstance(fit.kernel, RBF) and len(fit.support):
        return _Gaussians(fit, fit.kernel, plane.axes).field(size)
    degree = _degree(fit)
    if plane.axes is not None and 0 < degree < size - 1:
        # On a plane, f is a polynomial, which a few of its values fix.
        nodes, spread = _chebyshev(degree + 1, size)
        known = fit.decision(plane.inputs(nodes, nodes)).reshape(degree + 1, degree + 1)
        values = spread @ known @ spread.T
        doubtful = ~(np.abs(values) > INTERPOLATION_ERROR * np.abs(known).max())
        if doubtful.any():
            values[doubtful] = fit.decision(plane.inputs(even, even)[doubtful.ravel()])
    else:
        values = fit.decision(plane.inputs(even, even)).reshape(size, size)
        values = np.nan_to_num(values, posinf=1e100, neginf=-1e100)  # undefined is undecided
    return Field(values, values)


class _Gaussians:
    """An RBF fit on a plane. The kernel separates by axis, so a grid is a matrix product."""

    def __init__(self, fit: Fit, kernel: RBF, axes: Floats) -> None:
        self.fit, self.coefficients = fit, fit.coefficients.take(fit.support)
        unit = math.sqrt(kernel.gamma)  # in which k = exp(−distance²)
        self.places, *self.half_widths = bells.project(fit.X.take(fit.support, axis=0), axes, unit)
        # A centre's squared distance from the plane only scales its Gaussian.
        self.depths = self.places[2]

    def field(self, size: int) -> Field:
        fit, even = self.fit, _even(size)
        # Far from the centres f is b, so b must stand well clear of the interpolation's error.
        if abs(fit.intercept) <= 1e3 * INTERPOLATION_ERROR * math.sqrt(abs(fit.norm_squared)):
            return self._faint_field(even)
        if len(self.coefficients) * size * size <= FEW_TERMS:
            xs, ys = (half * even for half in self.half_widths)
            values = bells.grid(xs, ys, self.places, self.coefficients, fit.intercept)
            return Field(values, values)
        weights = self.coefficients * np.exp(-self.depths)
        # Where σ spans many cells, a few Chebyshev nodes carry all of f.
        count = int(min(size, 12 + NODES_PER_UNIT * max(self.half_widths)))
        if count < 0.75 * size:
            nodes, spread = _chebyshev(count, size)
            values = spread @ (self._sum(nodes, weights) + fit.intercept) @ spread.T
        else:
            values = self._sum(even, weights) + fit.intercept
        return Field(values, values)

    def _faint_field(self, nodes: Floats) -> Field:
        """f = P − N, the sums of its positive and of its negative terms. Its sign is that of
        log P − log N, which neither underflows nor changes a millionfold from node to node.
        """
        positive, negative = (self._log_sum(nodes, sign) for sign in (1, -1))
        sides = positive - negative
        sides[np.abs(sides) <= ROUNDING * (2 + np.abs(positive))] = 0.0
        return Field(np.exp(positive) - np.exp(negative), sides)

    def _log_sum(self, nodes: Floats, sign: int) -> Floats:
        """The logarithm of the sum of the terms that have this sign."""
        chosen = sign * self.coefficients > 0
        constant = max(0.0, sign * self.fit.intercept)
        if not chosen.any():
            return np.full((len(nodes), len(nodes)), math.log(constant or SMALL_SUM))
        logs = np.log(np.abs(self.coefficients)) - self.depths
        largest = logs[chosen].max()
        sums = self._sum(nodes, np.where(chosen, np.exp(np.minimum(logs - largest, 0)), 0.0))
        result: Floats = np.log(sums) + largest
        if constant:
            return np.logaddexp(result, math.log(constant))
        xs, ys = (half * nodes for half in self.half_widths)
        centres = np.array([*self.places[:2, chosen], logs[chosen]])
        bells.log_sums(xs, ys, centres, sums < SMALL_SUM, result)
        return result

    def _sum(self, nodes: Floats, weights: Floats) -> Floats:
        total = np.zeros((len(nodes), len(nodes)))
        for first in range(0, len(weights), CHUNK):
            chunk = slice(first, first + CHUNK)
            across = bells.profiles(self.half_widths[0] * nodes, self.places[0, chunk])
            up = bells.profiles(self.half_widths[1] * nodes, self.places[1, chunk])
            total += (up * weights[chunk]) @ across.T
        return total


def _degree(fit: Fit) -> int:
    """Of f as a polynomial in its inputs; 0 if it is none."""
    if isinstance(fit.kernel, Polynomial):
        return fit.kernel.degree
    return 1 if isinstance(fit.kernel, Linear) else 0


def _nodes(xs: Floats, ys: Floats) -> Floats:
    nodes = np.empty((len(ys), len(xs), 2))
    nodes[:, :, 0], nodes[:, :, 1] = xs, ys[:, None]
    return nodes.reshape(-1, 2)


@lru_cache(maxsize=32)
def _even(size: int) -> Floats:
    return np.linspace(-1, 1, size)


@lru_cache(maxsize=32)
def _chebyshev(count: int, size: int) -> tuple[Floats, Floats]:
    """Nodes in [−1, 1], and the matrix that interpolates from them to an even grid."""
    nodes = np.polynomial.chebyshev.chebpts1(count)
    at_nodes = np.polynomial.chebyshev.chebvander(nodes, count - 1)
    at_grid = np.polynomial.chebyshev.chebvander(_even(size), count - 1)
    return nodes, at_grid @ np.linalg.inv(at_nodes)
