"""Homework problems: a few whole-numbered points whose solution is unique and neat.

Many small sets of support vectors are drawn at random, and each is solved as the linear system that
it would be by hand. The first with neat fractions is kept, and points beyond its margin are added.
Every inequality of the KKT conditions is strict, which makes α and b unique.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np

from svm_core.analysis.homework.algebra import kernel_value
from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.formula.exact import Inexact, fraction
from svm_core.model.kernels import Kernel

GRID = np.array(list(product(range(-3, 4), repeat=2)), dtype=float)
POINTS = 7
DRAWS = 3000
# How many support vectors are on the margin and how many have α = C, the more instructive first.
SHAPES = ((3, 1), (2, 1), (3, 0), (2, 2), (2, 0))
NEAT = (12, 40, 240)  # common denominators of α and b, tried in turn
ROOM = 6  # places beyond each margin, so that two seeds with one core still differ
CLEAR = 1e-3  # how strict an inequality must be


@dataclass(frozen=True, eq=False)
class _Candidates:
    """A row for each."""

    support: Ints  # in GRID
    y: Floats
    f: Floats  # on all of GRID
    denominators: Ints


def exercise(seed: int, kernel: Kernel, C: float) -> tuple[Floats, Ints]:
    """The points, and their classes 0 and 1."""
    kernel = kernel.on(GRID)
    if not (kernel.convex and _has_fractions(kernel)):
        raise InputError(
            "An exercise needs a kernel whose values are fractions, such as the linear or a "
            "polynomial one."
        )
    random = np.random.RandomState(seed)  # whose numbers no release of NumPy changes
    gram = kernel.gram(GRID, GRID)
    shapes = [shape for shape in SHAPES if math.inf > C or shape[1] == 0]
    drawn = [_draw(random, gram, C, *shape) for shape in shapes]
    for limit, candidates in product(NEAT, drawn):
        for n in np.flatnonzero(candidates.denominators <= limit)[:1]:
            return _completed(random, candidates.support[n], candidates.y[n], candidates.f[n])
    raise InputError("No exercise has a neat solution under this kernel and C. Try a larger C.")


def _has_fractions(kernel: Kernel) -> bool:
    try:
        fraction(kernel_value(kernel, [Fraction(1), Fraction(2)], [Fraction(3), Fraction(-1)]))
    except Inexact:
        return False
    return True


def _draw(
    random: np.random.RandomState, gram: Floats, C: float, free: int, bound: int
) -> _Candidates:
    support = random.randint(len(GRID), size=(DRAWS, free + bound))
    y = 2.0 * random.randint(2, size=support.shape) - 1
    K = gram[support[:, :, None], support[:, None, :]]
    fixed = y[:, free:] * (C if bound else 0.0)
    # The unknowns are α y of the free points, and b.
    system = np.ones((DRAWS, free + 1, free + 1))
    system[:, :free, :free], system[:, free, free] = K[:, :free, :free], 0.0
    rest = y[:, :free] - (K[:, :free, free:] * fixed[:, None]).sum(axis=2)
    sides = np.column_stack([rest, -fixed.sum(axis=1)])
    with np.errstate(all="ignore"):
        kept = np.linalg.cond(system, 1) < 1e9
    kept &= (np.diff(np.sort(support), axis=1) > 0).all(axis=1)
    solved = np.linalg.solve(system[kept], sides[kept, :, None])[:, :, 0]
    support, y, alpha = support[kept], y[kept], solved[:, :free] * y[kept, :free]
    coefficients = np.hstack([solved[:, :free], fixed[kept]])
    f = np.einsum("ns,nsg->ng", coefficients, gram[support]) + solved[:, free:]
    margins = y * np.take_along_axis(f, support, axis=1)
    kept = ((alpha > CLEAR) & (alpha < C - CLEAR)).all(axis=1)
    kept &= (margins[:, free:] < 1 - CLEAR).all(axis=1)
    kept &= np.minimum((f > 1 + CLEAR).sum(axis=1), (f < -1 - CLEAR).sum(axis=1)) >= ROOM
    return _Candidates(support[kept], y[kept], f[kept], _denominators(solved[kept]))


def _denominators(numbers: Floats) -> Ints:
    """Each row's least common one, or more than any of NEAT. Large numerators count against it."""
    multiples = numbers[:, None, :] * np.arange(1, NEAT[-1] + 1)[:, None]
    whole = np.asarray((np.abs(multiples - multiples.round()) < 1e-8).all(axis=2))
    common = np.where(whole.any(axis=1), whole.argmax(axis=1) + 1, NEAT[-1] + 1)
    weight = np.ceil(np.abs(numbers).max(axis=1) / 5).clip(1, NEAT[-1] + 1)
    return np.asarray(common * weight, dtype=np.int64)


def _completed(
    random: np.random.RandomState, support: Ints, y: Floats, f: Floats
) -> tuple[Floats, Ints]:
    """With points beyond the margin, given in turn to the smaller class, and all shuffled."""
    signs = dict(zip(support.tolist(), y.tolist(), strict=True))
    while len(signs) < POINTS:
        smaller = -1.0 if sum(signs.values()) > 0 else 1.0
        open_places = [n for n in random.permutation(len(GRID)).tolist() if n not in signs]
        beyond = [n for n in open_places if abs(f[n]) > 1 + CLEAR]
        if not beyond:
            break
        place = max(beyond, key=lambda n: smaller * f[n] > 0)
        signs[place] = math.copysign(1, f[place])
    order = random.permutation(list(signs))
    return GRID[order], np.array([signs[n] > 0 for n in order.tolist()], dtype=np.int64)
