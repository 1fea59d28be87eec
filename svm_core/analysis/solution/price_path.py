"""How the solution changes along C."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from svm_core.analysis.solution.losses import margin_of
from svm_core.arrays import Floats
from svm_core.model.formulations import CSVC
from svm_core.model.kernels import PARAMETERS, Kernel
from svm_core.model.training import fit_steps

PRICES = np.geomspace(PARAMETERS["C"].low, PARAMETERS["C"].high, 31)
BUDGET = 3_000_000_000  # for each C, in the solver's units of work
PATIENCE = 1_000  # up to this many points the whole path is quick, and parts would only flicker


@dataclass(frozen=True, eq=False)
class PricePath:
    C: Floats
    margin: Floats
    support: Floats
    finished: bool  # if C then falls short of PRICES, the next fit did not converge


def price_path(
    X: Floats, y: Floats, kernel: Kernel, sample_weight: Floats | None = None
) -> Iterator[PricePath | None]:
    """Solve at each of PRICES, from the solution before. None only marks a slice of work."""
    rows: list[tuple[float, float, int]] = []

    def so_far(finished: bool) -> PricePath:
        prices, margins, counts = np.array(rows, dtype=float).reshape(-1, 3).T
        return PricePath(prices, margins, counts, finished)

    start = None
    for C in PRICES.tolist():
        steps = fit_steps(
            CSVC(C), kernel, X, y, sample_weight=sample_weight, start=start, budget=BUDGET
        )
        for fit in steps:  # noqa: B007
            yield None
        if not fit.converged:
            break
        start = fit
        rows.append((C, margin_of(fit), len(fit.support)))
        if len(y) > PATIENCE:
            yield so_far(finished=False)
    yield so_far(finished=True)
