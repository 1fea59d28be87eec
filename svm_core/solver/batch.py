"""Many small programs, each on two classes of one set of points: the machines of one against one.

Each kernel value is computed once, and one compiled call takes many programs from their start to
their certificate, since Python would cost more than such a program does.
"""

from collections.abc import Generator, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver import certificate
from svm_core.solver.ascent import variables
from svm_core.solver.ascent.dual import Dual, RowCache, dual_of
from svm_core.solver.ascent.feasibility import feasible_start
from svm_core.solver.ascent.pairs import extremes
from svm_core.solver.ascent.subproblem import ascend, work_limit
from svm_core.solver.ascent.tidying import tidy
from svm_core.solver.jit import inner, jit, plain
from svm_core.solver.matrix import rows
from svm_core.solver.matrix.cache import SHARE, KernelCache
from svm_core.solver.matrix.tiles import Kernel, LoopTiles, Place, tiles_for
from svm_core.solver.program import EPSILON, SLICE, Program, Solution

# Points of a pair. Beyond these, rows on demand beat a pair's whole matrix.
MAX_POINTS, MAX_CHEAP_POINTS = 2000, 500
JOB_ENTRIES, JOB_PROGRAMS = 2_000_000, 50
NEWTON_SHARE = 1


class Blocks(NamedTuple):
    """Of the matrix of the points in their classes' order."""

    X: Floats
    order: Ints  # each point's row of X
    starts: Ints  # each class's first point
    squares: Floats  # each class against itself, one after another
    square_starts: Ints
    strip: Floats  # one class, against some later ones
    own: int  # that class
    first: int  # the first of those


class Stack(NamedTuple):
    """Programs side by side. The k-th is on the classes ``own`` and ``first`` + k."""

    places: Ints  # each variable's point in the classes' order; they rise within a group
    linear: Floats
    low: Floats
    high: Floats
    beta: Floats  # the start, and then the solution
    edges: Ints  # (programs, groups + 1)
    totals: Floats  # (programs, groups)


@inner(allocates=False)
def _copy(target: Floats, source: Floats) -> None:
    for n in range(len(target)):
        target[n] = source[n]


@inner(allocates=False)
def _assemble(blocks: Blocks, other: int, own_first: bool, K: Floats) -> None:
    """The matrix of the class ``own`` and another, in that order or the reverse."""
    starts, own, strip = blocks.starts, blocks.own, blocks.strip
    height, width = starts[own + 1] - starts[own], starts[other + 1] - starts[other]
    here, there = (0, height) if own_first else (width, 0)
    across = starts[other] - starts[blocks.first]
    for label, at, size in ((own, here, height), (other, there, width)):
        square = blocks.squares[blocks.square_starts[label] :]
        for k in range(size):
            _copy(K[at + k][at : at + size], square[k * size :])
    for k in range(height):
        _copy(K[here + k][there : there + width], strip[k][across:])
    for k in range(width):
        row, column = K[there + k][here : here + height], np.uint64(across + k)
        for n in range(height):
            row[n] = strip[n, column]


@inner()
def _multiply(K: Floats, beta: Floats) -> Floats:
    used, factors, count = np.empty(len(beta), np.int64), np.empty(len(beta)), 0
    for n in range(len(beta)):
        used[count], factors[count] = n, beta[n]
        count += beta[n] != 0.0
    sums = np.zeros(len(beta))
    rows.add_chosen(sums, factors[:count], K, used)
    return sums


@inner()
def _settle(dual: Dual, near: Ints, bounds: Floats, totals: Floats) -> None:
    """Put these variables on their bounds, and let a free one make up each group's total."""
    _, low, high, beta, _, edges, _ = dual
    for k in range(len(near)):
        beta[near[k]] = bounds[k]
    for group in range(len(totals)):
        excess = certificate.excess(beta[edges[group] : edges[group + 1]], totals[group])
        for n in range(edges[group], edges[group + 1]):
            if low[n] < min(beta[n], beta[n] - excess) and max(beta[n], beta[n] - excess) < high[n]:
                beta[n] -= excess
                break


@jit()
def _solve(
    blocks: Blocks, stack: Stack, tolerance: float, rounding: float, sums: Floats, found: Floats
) -> None:
    """Fill in beta, K beta, and for each program: its certificate, drift, steps and biases."""
    # As literals, these would compile their callees again.
    share, afresh = int(np.int64(NEWTON_SHARE)), int(np.int64(0))
    largest_count = 0
    for k in range(len(stack.edges)):
        largest_count = max(largest_count, stack.edges[k, -1] - stack.edges[k, 0])
    memory, every = np.empty(largest_count**2), np.empty(largest_count, np.int64)
    for n in range(largest_count):
        every[n] = n
    for k in range(len(stack.edges)):
        first, end = stack.edges[k, 0], stack.edges[k, -1]
        count, biases, totals = end - first, found[k][5:], stack.totals[k]
        K, own = memory[: count * count].reshape(count, count), every[:count]
        _assemble(blocks, blocks.first + k, stack.places[first] == blocks.starts[blocks.own], K)
        linear, low, high = stack.linear[first:end], stack.low[first:end], stack.high[first:end]
        edges, diagonal = np.empty(len(biases) + 1, np.int64), np.empty(count)
        for group in range(len(edges)):
            edges[group] = stack.edges[k, group] - first
        for n in range(count):
            diagonal[n] = K[n, n]
        table, largest, _, spread = variables.new_table(own, linear, low, high, diagonal, diagonal)
        dual, start = dual_of(table, edges, biases), stack.beta[first:end]
        _copy(dual.beta, start)
        rows.add_scaled(dual.gradient, -1.0, _multiply(K, start))

        cache = RowCache(rows.Form(0, 1.0, 0.0, 1), K, K, own, own, own)
        steps, since_newton, limit = 0, 0, work_limit(count, count, count)
        for _ in range(1 if spread else 2):  # with no linear term, the first sets the unit
            extremes(dual)
            certificate.survey(dual)
            unit = certificate.unit_of(spread, biases)
            effort = ascend(dual, cache, tolerance * unit, limit, since_newton, share)
            steps, since_newton = steps + effort.steps, effort.since_newton
        ceiling = 10 * unit / max(largest, 1e-300)
        point_of = np.empty(count, np.int64)
        for n in range(count):
            point_of[n] = blocks.order[stack.places[first + n]]
        near, bounds = tidy(dual, linear, blocks.X, point_of, ceiling)
        _settle(dual, near, bounds, totals)

        f, drift = _multiply(K, dual.beta), 0.0
        for n in range(count):
            start[n], sums[first + n], dual.gradient[n] = dual.beta[n], f[n], linear[n] - f[n]
            drift += rounding * largest * abs(dual.beta[n])
        certificate.survey(dual)
        error, least = np.empty(count), certificate.last_roundings(spread, biases, afresh)
        for n in range(count):
            error[n] = drift + least
        stated = certificate.Statement(linear, low, high, totals)
        found[k, 0], found[k, 1], found[k, 2] = certificate.certify(dual, stated, f, error)
        found[k, 3], found[k, 4] = drift, steps


class Job(NamedTuple):
    """Some pairs that have their first class in common."""

    own: int
    others: range
    first: int  # the first pair's place in (0, 1), (0, 2), … (1, 2), …
    entries: int  # of the pairs' matrices


class Batch:
    """``classes`` has the rows of X in each class."""

    def __init__(self, kernel: Kernel, X: Floats, classes: Sequence[Ints]) -> None:
        self.kernel, self.X, self.classes = kernel, plain(X), classes
        self.order, sizes = np.concatenate(classes), np.array([len(own) for own in classes])
        self.starts, self.square_starts = (np.append(0, n.cumsum()) for n in (sizes, sizes**2))
        self.place = np.zeros(len(X), np.int64)
        self.place[self.order] = np.arange(len(self.order))
        self.tiles, self.features = tiles_for(kernel, X), kernel.features(X)
        most = MAX_CHEAP_POINTS if isinstance(self.tiles, LoopTiles) else MAX_POINTS
        self.suits = np.sort(sizes)[-2:].sum() <= most and 8 * self.square_starts[-1] <= SHARE
        self.jobs = list(_jobs(sizes.tolist()))
        self._kept: dict[object, Floats] = {}
        self._keeps_strips = False

    def open(self, cache: KernelCache | None) -> Generator[None, None, None]:
        """Get the blocks that several jobs need. In a shared cache, the others are kept too."""
        size = 4 * (len(self.order) ** 2 + int(self.square_starts[-1]))
        if cache and size <= cache.share:
            layout, self._keeps_strips = (self.order.tobytes(), self.starts.tobytes()), True
            self._kept = cache.borrow(self.kernel, self.X, layout, size, dict)
            cache.give_back(self._kept)  # they never change, so several fits may read them
        if "squares" in self._kept:
            return
        squares, work = np.empty(self.square_starts[-1]), 0.0
        for own, first in zip(self.classes, self.square_starts, strict=False):
            table = squares[first : first + len(own) ** 2].reshape(len(own), -1)
            self.tiles.square(own, table)
            if (work := work + table.size * self.tiles.cost) > SLICE:
                yield None
                work = 0.0
        self._kept["squares"] = squares

    def _blocks(self, job: Job) -> Blocks:
        if (strip := self._kept.get(job)) is None:
            down = self.classes[job.own]
            across = self.order[self.starts[job.others.start] : self.starts[job.others.stop]]
            strip = np.empty((len(down), len(across)))
            self.tiles.fill_rows(down, across, Place(strip, np.arange(len(down))), np.float64)
            if self._keeps_strips:
                self._kept[job] = strip
        squares = self._kept["squares"], self.square_starts
        return Blocks(self.X, self.order, self.starts, *squares, strip, job.own, job.others.start)

    def solve(
        self, job: Job, points: Sequence[Ints], programs: Sequence[Program], tolerance: float
    ) -> Iterator[Solution]:
        """One ascent for each program, on those rows of X. The gap says how far it got.

        Each point has one variable, and no class is divided among groups. The call does the
        compiled work, and leaves the Python for each solution to whichever thread reads them.
        """
        ends = np.cumsum([0, *map(len, points)])
        edges = np.array([program.edges for program in programs]) + ends[:-1, None]
        where = np.concatenate([program.rows for program in programs])
        where += ends[:-1].repeat(np.diff(ends))
        places = self.place[np.concatenate(points)[where]]
        groups = np.arange(edges[:, 1:].size).repeat(np.diff(edges).ravel())
        order = (groups * len(self.order) + places).argsort()
        where, beta = where[order], np.zeros(ends[-1])
        if any(programs[0].totals):
            beta = np.concatenate([feasible_start(program) for program in programs])[order]
        stack = Stack(
            places=places[order],
            linear=np.concatenate([program.linear for program in programs])[order],
            low=np.concatenate([program.low for program in programs])[order],
            high=np.concatenate([program.high for program in programs])[order],
            beta=beta,
            edges=edges,
            totals=np.array([program.totals for program in programs], dtype=float),
        )
        sums, found = np.empty(ends[-1]), np.zeros((len(programs), 4 + edges.shape[1]))
        # Explicit features go through w, which is rounded once more.
        rounding = self.tiles.rounding + (0 if self.features is None else 2 * EPSILON)
        _solve(self._blocks(job), stack, tolerance, rounding, sums, found)

        coefficients, values = np.empty((2, ends[-1]))
        intercepts = found[:, 5:].mean(axis=1)
        coefficients[where], values[where] = stack.beta, sums + intercepts.repeat(np.diff(ends))

        def solution(own: Ints, span: tuple[int, int], numbers: list[float], b: float) -> Solution:
            norm_squared, dual, gap, drift, steps, *biases = numbers
            beta = coefficients[span[0] : span[1]]
            return Solution(
                coefficients=beta,
                intercept=b,
                values=values[span[0] : span[1]],
                weights=None if self.features is None else self.features[:, own] @ beta,
                norm_squared=norm_squared,
                primal=dual + gap,
                dual=dual,
                drift=drift,
                iterations=int(steps),
                biases=tuple(biases),
            )

        return map(solution, points, pairwise(ends.tolist()), found.tolist(), intercepts.tolist())


def _jobs(sizes: list[int]) -> Iterator[Job]:
    first = 0
    for own in range(len(sizes)):
        start, entries = own + 1, 0
        for other in range(own + 1, len(sizes)):
            entries += (sizes[own] + sizes[other]) ** 2
            if entries > JOB_ENTRIES or other + 1 in (start + JOB_PROGRAMS, len(sizes)):
                yield Job(own, range(start, other + 1), first, entries)
                first, start, entries = first + other + 1 - start, other + 1, 0
