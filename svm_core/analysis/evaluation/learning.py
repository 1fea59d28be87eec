"""A learning curve: the loss on training rows and on others, as the training rows grow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from svm_core.analysis.evaluation.search import Search, Table
from svm_core.analysis.evaluation.validation import Folds, Split
from svm_core.model.sampling import stratified_sample
from svm_core.model.tasks import Task

MAX_SIZES = 8
ROUND_SIZES = [step * 10**power for power in range(7) for step in (5, 10, 20)]


@dataclass(frozen=True, eq=False)
class Growing:
    """``count`` splits for each size of training set, the smallest first."""

    sizes: Sequence[int]
    count: int
    make: Callable[[int, int], Split]  # from a size, and a number below ``count``

    def __len__(self) -> int:
        return len(self.sizes) * self.count

    def __getitem__(self, index: int) -> Split:
        return self.make(self.sizes[index // self.count], index % self.count)

    def curve(self, search: Search, loss: str, rows: int) -> Table:
        """At each size, the splits' mean loss and their standard deviation."""
        each = search.ledger[:, rows, search.losses.index(loss)].reshape(-1, self.count)
        with np.errstate(all="ignore"):
            return Table(each.mean(axis=1), each.std(axis=1, ddof=1))


def sizes_up_to(largest: int, least: int, *wanted: int) -> list[int]:
    """Round numbers, but for those that would crowd the largest size or a wanted one."""
    fixed = {largest, *wanted}
    between = [
        size
        for size in ROUND_SIZES
        if least <= size < largest and all(abs(np.log(size / each)) > 0.25 for each in fixed)
    ]
    return sorted({*between[len(fixed) - MAX_SIZES :], *fixed})


def within_folds(task: Task, folds: Folds) -> Growing:
    """Each fold is predicted from ever more of the other rows."""
    sample = folds.sample
    strata = task.strata(sample.target)

    def make(size: int, index: int) -> Split:
        split = folds[index]
        seen = split.seen
        return Split.of(sample[seen[stratified_sample(strata[seen], size)]], sample[split.held])

    largest, least = len(sample) - int(folds.sizes.max()), 2 * len(np.unique(strata))
    return Growing(sizes_up_to(largest, least), len(folds), make)
