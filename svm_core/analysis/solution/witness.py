"""A few points that prove that a function is no kernel."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.model.kernels import Kernel, Unproven
from svm_core.model.kernels.standing import noise, tested_rows

FEW = 16  # from this many points down, each is tried for removal
PLAIN = 1e-3  # of the largest entry: an eigenvalue that four digits of the matrix still show


@dataclass(frozen=True, eq=False)
class Witness:
    rows: Ints
    gram: Floats  # among them
    eigenvalue: float | None  # the negative one; None if the matrix is not symmetric


def witness_steps(kernel: Kernel, X: Floats) -> Iterator[Witness | None]:
    """None after each slice of work, and last the witness, if there is one."""
    rows = tested_rows(kernel, X)
    given = kernel.as_given if isinstance(kernel, Unproven) else kernel.matrix
    gram = given(X[rows], X[rows])
    yield None
    if not np.abs(gram).max() < 1e150:
        return
    floor, skew = noise(gram), np.abs(gram - gram.T)
    if skew.max() > floor:
        pair = np.sort(np.unravel_index(skew.argmax(), skew.shape))
        yield Witness(rows[pair], gram[np.ix_(pair, pair)], None)
        return
    for chosen in _starts(gram):
        if _lowest(gram, chosen) < -floor:
            while (fewer := _without_some(gram, chosen, floor)) is not None:
                chosen = fewer
                yield None
            yield Witness(rows[chosen], gram[np.ix_(chosen, chosen)], _lowest(gram, chosen))
            return
        yield None


def _starts(gram: Floats) -> Iterator[Ints]:
    """The worst point, the worst pair, and then ever more of the points."""
    own, count = gram.diagonal(), len(gram)
    yield np.array([own.argmin()])
    lowest = np.add.outer(own, own) / 2 - np.hypot(np.subtract.outer(own, own) / 2, gram)
    if lowest.min() < -PLAIN * np.abs(gram).max():
        yield np.unique(np.unravel_index(lowest.argmin(), lowest.shape))
    for size in (FEW, 4 * FEW, 16 * FEW, count):
        yield np.unique(np.linspace(0, count - 1, size).round().astype(np.int64))


def _lowest(gram: Floats, chosen: Ints) -> float:
    return float(np.linalg.eigvalsh(gram[np.ix_(chosen, chosen)])[0])


def _without_some(gram: Floats, chosen: Ints, floor: float) -> Ints | None:
    """Fewer points that still prove it, and plainly so if these do."""
    among = gram[np.ix_(chosen, chosen)]
    values, vectors = np.linalg.eigh(among)
    plain = PLAIN * np.abs(among).max()
    if len(chosen) > FEW:
        by_weight = chosen[np.argsort(-np.abs(vectors[:, 0]))]
        options = [np.sort(by_weight[: len(chosen) * 3 // 4]), chosen[::2]]
    else:
        options = [np.delete(chosen, n) for n in range(len(chosen)) if len(chosen) > 1]
    best = min(options, key=lambda option: _lowest(gram, option), default=None)
    least = max(floor, plain) if values[0] < -plain else floor
    return best if best is not None and _lowest(gram, best) < -least else None
