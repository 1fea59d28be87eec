"""Accelerator: reach a large C by solving roughly for smaller ones, each the start of the next."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from svm_core.model.fit import Fit
from svm_core.solver.run import Run

FIRST_C = 100.0  # the most for a first stage, where the kernel's values reach 1
GROWTH = 10.0
MAX_STAGES = 11
ROUGHLY = 1.0  # the KKT violation at which a stage ends


def raise_in_stages(run: Run) -> Iterator[Fit]:
    problem = run.problem
    if not FIRST_C < problem.C * problem.largest_entry < math.inf:
        return
    stages = min(
        MAX_STAGES, math.ceil(math.log(problem.C * problem.largest_entry / FIRST_C, GROWTH))
    )
    for cap, next_cap in pairwise(problem.C / GROWTH**n for n in range(stages, -1, -1)):
        problem.set_box(cap)
        yield from run.climb(ROUGHLY)
        if np.abs(problem.dual.beta).max() < cap:  # a larger C would change nothing
            break
        problem.rescale(cap, next_cap)
    problem.set_box(problem.C)
