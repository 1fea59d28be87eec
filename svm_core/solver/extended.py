"""K beta in extended precision, for when float64's rounding would spoil the gap.

It is some fifty times slower, so each function pauses often, and gives None for too large a job.
"""

from collections.abc import Generator

import numpy as np

from svm_core.arrays import Floats
from svm_core.solver.matrix.tiles import Kernel, spans

EXTENDED_EPSILON = float(np.finfo(np.longdouble).eps)
MAX_WORK, SLICE_WORK = 20_000_000, 300_000  # kernel values times features


def by_kernel(
    kernel: Kernel, Z: Floats, centres: Floats, beta: Floats
) -> Generator[None, None, Floats | None]:
    """Σ beta k(centres, z) at each row of Z."""
    row_work = 1 + len(beta) * max(2, Z.shape[1] // 4) * kernel.cost // 4
    if len(Z) * row_work > MAX_WORK:
        return None
    Z, centres, beta, sums = map(_widened, (Z, centres, beta, np.zeros(len(Z))))
    for some in spans(len(Z), 1 + SLICE_WORK // row_work):
        if some.start:
            yield None
        sums[some] = kernel.gram(Z[some], centres) @ beta
    return sums


def by_weights(
    kernel: Kernel, X: Floats, centre: Floats, beta: Floats
) -> Generator[None, None, tuple[Floats, Floats] | None]:
    """w = Σ beta (φ(x) − centre), and its product with each row's centred features."""
    if 2 * len(X) * len(centre) > MAX_WORK:
        return None

    def features(some: slice) -> Floats:
        found = kernel.features(_widened(X[some]))
        assert found is not None
        return found - centre[:, None]

    pieces = list(spans(len(X), 1 + SLICE_WORK // len(centre)))
    weights, sums = _widened(np.zeros(len(centre))), _widened(np.zeros(len(X)))
    for some in pieces:
        weights += features(some) @ beta[some]
        if len(pieces) > 1:
            yield None
    for some in pieces:
        sums[some] = weights @ features(some)
        if len(pieces) > 1:
            yield None
    return weights, sums


def _widened(values: Floats) -> Floats:
    return values.astype(np.longdouble)
