"""The two columns on which a data set shows best."""

import numpy as np

from svm_core.arrays import Floats, Ints

_ROWS = 2000  # Enough to judge by.
_FEW_VALUES = 4


def best_plane(X: Floats, target: Ints | Floats, is_regression: bool) -> list[int]:
    """The column that tells most about the target, and the one that adds most to it.

    Each column is cut at its quantiles, and scored by how much of the target's variance the
    cells explain; for classes that is the fall in Gini impurity. Unlike a difference of means,
    it also finds a class in the middle of another. Columns with few values draw as stripes, and
    come last.
    """
    step = -(-len(X) // _ROWS) or 1
    rows = np.random.default_rng(0).permutation(len(X))[::step] if step > 1 else slice(None)
    X, target = X[rows], target[rows]
    if X.shape[1] < 2 or len(X) < 2:
        return list(range(min(2, X.shape[1])))
    parts = target[:, None] if is_regression else target[:, None] == np.unique(target)
    parts = parts / (abs(parts).max() or 1)
    parts = parts - parts.mean(axis=0)
    count = int(np.clip(len(X) ** (1 / 3), 2, 8))
    ordered = np.sort(X, axis=0)
    cuts = ordered[np.arange(1, count) * len(X) // count - 1]
    bins = (X[:, None, :] > cuts).sum(axis=1)
    n_values = 1 + (ordered[1:] > ordered[:-1]).sum(axis=0)

    def ranked(cells: Ints) -> Ints:
        explained = _explained(cells, count * count, parts).round(9)
        return np.lexsort((-explained, n_values <= _FEW_VALUES, n_values < 2))

    first = int(ranked(bins)[0])
    second = next(int(i) for i in ranked(bins + count * bins[:, [first]]) if i != first)
    return [first, second]


def _explained(cells: Ints, count: int, parts: Floats) -> Floats:
    """For each column of `cells`, the sum of squares between its cells."""
    width = cells.shape[1]
    index = (cells + count * np.arange(width)).ravel()
    sizes = np.bincount(index, minlength=count * width).clip(min=1)
    squares = sum(np.bincount(index, part.repeat(width), len(sizes)) ** 2 for part in parts.T)
    explained: Floats = (squares / sizes).reshape(width, count).sum(axis=1)
    return explained
