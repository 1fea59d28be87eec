"""The functions f of one machine or many, from their support vectors alone."""

from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.caching import cached_property
from svm_core.model import rounding
from svm_core.model.kernels import Kernel, Linear
from svm_core.solver.matrix.rows import Terms
from svm_core.solver.matrix.tiles import Tiles, tiles_for
from svm_core.solver.program import SLICE


@dataclass(frozen=True, eq=False)
class Expansion:
    """Each kernel value is computed once, for all the machines that use it, as in LIBSVM."""

    kernel: Kernel
    vectors: Floats
    starts: Ints  # machine m has the terms from starts[m] to starts[m + 1]
    columns: Ints  # each term's row of ``vectors``; they rise within a machine
    coefficients: Floats
    intercepts: Floats
    weights: Floats | None  # (machines, features), where the kernel's features are explicit

    @cached_property
    def _tiles(self) -> Tiles:
        return tiles_for(self.kernel, self.vectors)

    @cached_property
    def _terms(self) -> Terms:
        """Copies, since arrays of another type or flag would compile the loops again."""
        starts, columns = (np.array(each, dtype=np.int64) for each in (self.starts, self.columns))
        return Terms(starts, columns, np.array(self.coefficients, dtype=float))

    @cached_property
    def _faint(self) -> Floats:
        """For each machine, the size of f below which its sign needs a second look."""
        alpha = np.append(0.0, np.abs(self.coefficients).cumsum())
        return rounding.FAINT * np.minimum(1.0, np.diff(alpha[self.starts]))[:, None]

    @property
    def rows_per_slice(self) -> int:
        """How many rows a caller that must pause may ask about at once."""
        if self.weights is not None:
            return 1 + SLICE // (self.weights.size + 10 * len(self.intercepts))
        work = len(self.vectors) * self._tiles.cost + len(self.columns) / 4
        return 1 + int(SLICE // (work + 10 * len(self.intercepts)))

    def decisions(self, Z: Floats) -> Floats:
        """(rows, machines). However small, f has its true sign, or is 0 if that is rounding."""
        with np.errstate(all="ignore"):
            values = self._sums(Z)
            values += self.intercepts[:, None]
            faint = np.abs(values) < self._faint
            for machine in np.flatnonzero(faint.any(axis=1)).tolist():
                values[machine, faint[machine]] = self._with_care(machine, Z[faint[machine]])
        return values.T

    def _sums(self, Z: Floats) -> Floats:
        if len(self.vectors) == 0:  # with no boundary, the features may well overflow
            return np.zeros((len(self.intercepts), len(Z)))
        if self.weights is None:
            return self._tiles.sums(Z, self._terms)
        return self.weights @ self._features(Z)

    def _features(self, Z: Floats) -> Floats:
        return Z.T if isinstance(self.kernel, Linear) else self.kernel.feature_map(Z)

    def _with_care(self, machine: int, Z: Floats) -> Floats:
        intercept = float(self.intercepts[machine])
        if self.weights is not None:
            return rounding.certain_sums(self._features(Z).T * self.weights[machine], intercept)
        own = slice(*self.starts[machine : machine + 2])
        centres, coefficients = self.vectors[self.columns[own]], self.coefficients[own]
        return rounding.certain_expansion(self.kernel, Z, centres, coefficients, intercept)
