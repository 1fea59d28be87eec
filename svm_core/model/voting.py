"""How the decisions of several two-class machines choose one of many classes.

One against one follows LIBSVM (Chang and Lin, 2011, section 7): each pair's machine casts a vote,
and the first of the classes with the most votes wins. Decisions have a column for each pair, in
the order (0, 1), (0, 2), … (1, 2), …, and f ≥ 0 votes for the later class.
"""

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.solver.jit import jit


@jit(allocates=False)
def _count(decisions: Floats, votes: Floats, sums: Floats) -> None:
    machine = 0
    for earlier in range(len(votes)):
        for later in range(earlier + 1, len(votes)):
            values, machine = decisions[machine], machine + 1
            for side, sign in ((later, 1.0), (earlier, -1.0)):
                won, total = votes[side], sums[side]
                for n in range(len(values)):
                    won[n] += 1.0 if (values[n] >= 0.0) == (sign > 0.0) else 0.0
                    total[n] += sign * values[n]


def count(decisions: Floats, classes: int) -> tuple[Floats, Floats]:
    """(rows, classes) twice: how many pairs each class has won, and its summed decisions."""
    votes, sums = np.zeros((2, classes, len(decisions)))
    _count(np.require(decisions.T, float, ["C", "W"]), votes, sums)
    return votes.T, sums.T


def vote_scores(decisions: Floats, classes: int) -> Floats:
    """The votes, ranked within less than a third of a vote by the summed decisions, as SVC does."""
    votes, sums = count(decisions, classes)
    return np.asarray(votes + sums / (3 * (np.abs(sums) + 1)))


def winners(scores: Floats) -> tuple[Ints, Bools]:
    """Each row's first highest column, and whether another is as high."""
    level = scores == scores.max(axis=1, keepdims=True)
    return scores.argmax(axis=1), np.count_nonzero(level, axis=1) > 1
