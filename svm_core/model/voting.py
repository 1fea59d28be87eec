"""How the decisions of several two-class machines choose one of many classes.

One against one follows LIBSVM (Chang and Lin, 2011, section 7): each pair's machine casts a vote,
and the first of the classes with the most votes wins. Decisions have a column for each pair, in
the order (0, 1), (0, 2), … (1, 2), …, and f ≥ 0 votes for the later class.
"""

from itertools import combinations

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.model.fit import predict


def votes(decisions: Floats, classes: int) -> Ints:
    """(rows, classes): how many pairs each class has won."""
    later_wins = np.ascontiguousarray(predict(decisions).T > 0)
    counts = np.zeros((classes, len(decisions)), dtype=np.int64)
    for (earlier, later), won in zip(combinations(range(classes), 2), later_wins, strict=True):
        counts[later] += won
        counts[earlier] += ~won
    return counts.T


def vote_scores(decisions: Floats, classes: int) -> Floats:
    """The votes, ranked within less than a third of a vote by the summed decisions, as SVC does."""
    sums = np.zeros((classes, len(decisions)))
    for (earlier, later), values in zip(combinations(range(classes), 2), decisions.T, strict=True):
        sums[later] += values
        sums[earlier] -= values
    return np.asarray(votes(decisions, classes) + (sums / (3 * (np.abs(sums) + 1))).T)


def winners(scores: Floats | Ints) -> tuple[Ints, Bools]:
    """Each row's first highest column, and whether another is as high."""
    level = scores == scores.max(axis=1, keepdims=True)
    return scores.argmax(axis=1), np.count_nonzero(level, axis=1) > 1
