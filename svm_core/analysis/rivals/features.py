"""The scene's kernel as explicit features, on which every rival is a linear method."""

from collections.abc import Callable, Generator
from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.model.kernels import RBF, Kernel
from svm_core.model.sampling import stable_order

MAX_FEATURES = 1500  # and so points, where a kernel has no shorter feature map
SLICE = 100_000_000  # multiply-adds in matrix products, between two yields
RESIDUE = 1e-12  # of the largest k(x, x): what the factor may leave of the Gram matrix


@dataclass(frozen=True, eq=False)
class Features:
    """φ(z) = factor⁻¹ basis(z)."""

    train: Floats  # (points, features)
    basis: Callable[[Floats], Floats]
    factor: Floats | None = None
    landmarks: Ints | None = None  # the rows to mark on the canvas

    def function(self, weights: Floats) -> Callable[[Floats], Floats]:
        """⟨weights, φ(z)⟩ at each row of its argument."""
        mix = weights if self.factor is None else np.linalg.solve(self.factor.T, weights)
        return lambda Z: self.basis(Z) @ mix


Finding = Generator[None, None, Features]


def exact(kernel: Kernel, X: Floats, rank: int) -> Finding:
    """The kernel's own map if it is short, and otherwise a factor of the Gram matrix."""
    own = kernel.features(X)
    if own is not None and len(own) <= MAX_FEATURES:
        return Features(np.array(own.T, order="C"), lambda Z: kernel.feature_map(Z).T)
    if len(X) > MAX_FEATURES:
        raise InputError(f"With this kernel, a rival takes at most {MAX_FEATURES:,} points.")
    rows, factor = yield from _cholesky(kernel.matrix(X, X))
    return Features(factor, _against(kernel, X[rows]), factor[rows])


def nystrom(kernel: Kernel, X: Floats, rank: int) -> Finding:
    """The same from a few landmarks, to which a higher rank only adds (Williams and Seeger)."""
    landmarks = stable_order(len(X))[:rank]
    rows, factor = yield from _cholesky(kernel.matrix(X[landmarks], X[landmarks]))
    basis = _against(kernel, X[landmarks[rows]])
    train = np.linalg.solve(factor[rows], basis(X).T).T.astype(float)
    return Features(train, basis, factor[rows], landmarks)


def fourier(kernel: Kernel, X: Floats, rank: int) -> Finding:
    """φ(x) = √(2/rank) cos(⟨ω, x⟩ + phase) with ω ~ N(0, 1/σ²), so that E ⟨φ(x), φ(z)⟩ = k."""
    if not isinstance(kernel, RBF):
        raise InputError("Fourier features imitate only the RBF kernel.")
    # Separate streams, so that a higher rank only adds waves.
    frequencies = np.random.default_rng(1).normal(size=(rank, X.shape[1])).T / kernel.sigma
    phases = np.random.default_rng(2).uniform(0, 2 * np.pi, rank)

    def waves(Z: Floats) -> Floats:
        return np.sqrt(2 / rank) * np.cos(Z @ frequencies + phases)  # type: ignore[no-any-return]

    yield from ()
    return Features(waves(X), waves)


def _against(kernel: Kernel, centres: Floats) -> Callable[[Floats], Floats]:
    return lambda Z: kernel.matrix(centres, Z).T


def _cholesky(gram: Floats) -> Generator[None, None, tuple[Ints, Floats]]:
    """The pivots, and F with F F' = gram. It stops at the numerical rank (Fine and Scheinberg)."""
    residue, columns = gram.diagonal().copy(), np.empty_like(gram)
    least, work = RESIDUE * residue.max(), 0
    pivots: list[int] = []
    while residue[pivot := int(residue.argmax())] > max(least, 0.0):
        done = columns[: len(pivots)]
        column = (gram[pivot] - done[:, pivot] @ done) / np.sqrt(residue[pivot])
        column[pivots] = 0.0
        columns[len(pivots)] = column
        pivots.append(pivot)
        residue -= column**2
        residue[pivot] = 0.0
        if (work := work + 4 * done.size) > SLICE:  # a matrix times a vector is the slower kind
            work = 0
            yield
    if not pivots:
        raise InputError("This kernel is 0 at every point, so it has no features.")
    return np.array(pivots), np.array(columns[: len(pivots)].T, order="C")
