"""Categories as the 0/1 columns that a model takes.

Before coding, a category is one column whose cells are indices into its levels.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.caching import cached_property
from svm_core.errors import InputError
from svm_core.tables.limits import LOCAL_LIMITS
from svm_core.tables.text import counted, listed, printable

GAP = "(missing)"  # The level of a row that has none.
_NO_LEVEL = 2**31  # The code of that level where it is not listed. It sorts last.

Levels = tuple[tuple[str, ...], ...]  # For each column; () for one of numbers.


@dataclass(frozen=True)
class Coding:
    """Two levels give one 0/1 column, and more give one for each. Only training rows count."""

    columns: tuple[str, ...]
    levels: Levels
    seen: tuple[tuple[int, ...], ...]  # For each column, the levels that the training rows have.

    @classmethod
    def of(cls, X: Floats, names: Sequence[str], levels: Sequence[Sequence[str]] = ()) -> "Coding":
        every = tuple(map(tuple, levels)) or ((),) * len(names)
        seen = tuple(
            tuple(np.unique(_codes(X[:, i], own)).tolist()) if own else ()
            for i, own in enumerate(every)
        )
        return cls(tuple(names), every, seen)

    @cached_property
    def parts(self) -> tuple[tuple[int, int | None], ...]:
        """For each coded column: the column that it comes from, and the level that it marks."""
        parts: list[tuple[int, int | None]] = []
        for column, seen in enumerate(self.seen):
            marked = seen[1:] if len(seen) == 2 else seen or (0,)
            parts += [(column, level if self.levels[column] else None) for level in marked]
        return tuple(parts)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(
            self.columns[column]
            + ("" if level is None else f"={_name(self.levels[column], level)}")
            for column, level in self.parts
        )

    @cached_property
    def source(self) -> Ints:
        return np.array([column for column, _ in self.parts], dtype=np.int64)

    @cached_property
    def indicators(self) -> tuple[int, ...]:
        """The coded columns that are 0/1."""
        if not any(self.levels):
            return ()
        return tuple(i for i, (_, level) in enumerate(self.parts) if level is not None)

    def apply(self, X: Floats) -> Floats:
        """A level that training lacks gives zeros. Numbers pass through, and so do their gaps."""
        if not self.indicators:
            return X
        if len(X) * len(self.parts) > LOCAL_LIMITS.cells:
            raise InputError(
                "With a column for each level, the categories take more than "
                f"{LOCAL_LIMITS.cells:,} cells. Leave some out."
            )
        coded = X.take(self.source, axis=1)
        for i in self.indicators:
            column, level = self.parts[i]
            coded[:, i] = _codes(X[:, column], self.levels[column]) == level
        return coded

    def unseen(self, X: Floats, levels: Levels = ()) -> str:
        """A sentence on the levels of X that training lacks. `levels` may extend the known ones."""
        found, rows = [], np.zeros(len(X), bool)
        for column, own in enumerate(levels or self.levels):
            if own:
                codes = _codes(X[:, column], own)
                is_new = ~np.isin(codes, self.seen[column])
                rows |= is_new
                name = printable(self.columns[column])
                found += [f"{name}={_name(own, code)}" for code in np.unique(codes[is_new])]
        if not found:
            return ""
        return (
            f"No training row has {listed(found)}, so in {counted(int(rows.sum()), 'row')} "
            "that category is coded as zeros."
        )


def _codes(cells: Floats, levels: tuple[str, ...]) -> Ints:
    """A gap may be NaN, or the level that is named so."""
    gap = levels.index(GAP) if GAP in levels else _NO_LEVEL
    return np.where(np.isnan(cells), gap, cells).astype(np.int64)


def _name(levels: tuple[str, ...], code: int) -> str:
    return GAP if code == _NO_LEVEL else levels[code]
