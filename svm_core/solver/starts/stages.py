"""Accelerator: reach a large C by solving roughly for smaller ones, each the start of the next."""

import math
from collections.abc import Iterator
from itertools import pairwise

from svm_core.solver.matrix.tiles import MANY_FEATURES
from svm_core.solver.reductions import total_size
from svm_core.solver.run import Run

FIRST_C = 100.0  # the most for a first stage, where the kernel's values and the targets reach 1
WIDE_RELIEF = 100.0  # among many features few alphas grow large, so a stage seldom pays
GROWTH = 10.0
MAX_STAGES = 11
ROUGHLY = 1.0  # the KKT violation at which a stage ends


def raise_in_stages(run: Run) -> Iterator[None]:
    """For a problem at beta = 0, whose totals are 0."""
    problem, dual = run.problem, run.problem.dual
    stiffness = (
        problem.cap * total_size(dual.diagonal) / len(dual.beta) / (problem.spread or math.inf)
    )
    if not problem.explicit and problem.X.shape[1] >= MANY_FEATURES:
        stiffness /= WIDE_RELIEF
    if problem.boundless or stiffness <= FIRST_C:
        return
    stages = min(MAX_STAGES, math.ceil(math.log(stiffness / FIRST_C, GROWTH)))
    for share, next_share in pairwise(GROWTH**-n for n in range(stages, -1, -1)):
        problem.set_box(share)
        yield from run.climb(ROUGHLY)
        if not dual.beta[(dual.beta == dual.low) | (dual.beta == dual.high)].any():
            break  # a larger C would change nothing
        problem.rescale(share, next_share)
    problem.set_box(1.0)
