"""A search: every cell of a grid of settings, scored on every split of the rows.

It fills in a ledger of losses: NaN until a fit has run, and infinite if it was refused or did not
converge. It skips what is filled in, so it can be stopped and resumed.
"""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product

import numpy as np

from svm_core.analysis.evaluation.grids import Axis, count_cells
from svm_core.analysis.evaluation.validation import Folds, Splits, Trial, Validator
from svm_core.arrays import Floats, Ints
from svm_core.model.predictor import Predictor
from svm_core.model.spec import Spec
from svm_core.solver.cores import all_cores, spread

Cell = tuple[int, ...]  # an index along each axis
HELD, SEEN = range(2)  # the rows that a loss is of
ENOUGH_LINES = 8  # to keep the cores busy
COARSE = 3  # values along each axis, in the first pass


class Search:
    """``losses`` names some of the task's; by default, its first."""

    def __init__(
        self,
        spec: Spec,
        splits: Splits,
        axes: Sequence[Axis] = (),
        *,
        losses: Sequence[str] = (),
        scores_seen: bool = False,
    ) -> None:
        self.spec, self.splits, self.axes = spec, splits, tuple(axes)
        self.losses = tuple(losses or list(spec.task.losses)[:1])
        self.shape = tuple(len(axis.values) for axis in axes)
        self.ledger = np.full((*self.shape, len(splits), 1 + scores_seen, len(self.losses)), np.nan)
        self._specs: dict[Cell, Spec] = {}

    def values_at(self, cell: Cell) -> dict[str, float]:
        return {axis.name: axis.values[at] for axis, at in zip(self.axes, cell, strict=True)}

    @property
    def fits(self) -> int:
        return count_cells(self.axes) * len(self.splits)

    @property
    def done(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.ledger[..., HELD, 0])))

    def jobs(self) -> Iterator[Iterator[None]]:
        """What is left to do. The jobs may run in any order or at once, with the same result.

        Each walks along one line of cells, so that every fit starts from its neighbour's, and
        yields after each fit or slice of one.
        """
        validator, lines = Validator(self.splits, patient=False), list(self._lines())
        if validator.leaves_one_out:  # there, a fit's neighbour is the same cell's whole fit
            lines = [[cell] for line in lines for cell in line]
        # A line's splits share their kernel values, so they part only where lines are few.
        together = validator.leaves_one_out or len(lines) >= ENOUGH_LINES
        for line in lines:
            waiting = np.isnan([self.ledger[cell][:, HELD, 0] for cell in line]).any(axis=0)
            if indices := np.flatnonzero(waiting).tolist():
                for some in [indices] if together else ([index] for index in indices):
                    yield self._fill(validator, line, some)

    def steps(self) -> Iterator[None]:
        """One job after another. To stop, stop asking."""
        return chain.from_iterable(self.jobs())

    def run(self, go_on: Callable[[], bool] = lambda: True) -> None:
        """On all the cores that the caller allows. ``go_on`` is asked before every step."""

        def finish(job: Iterator[None]) -> None:
            while go_on() and next(job, True) is None:
                pass

        with all_cores():
            list(spread(finish, self.jobs()))

    def _lines(self) -> Iterator[list[Cell]]:
        """A few cells from all over the grid, and then the rest, the widest gaps first."""
        if not self.axes:
            yield [()]
            return
        names = [axis.name for axis in self.axes]
        along = next((names.index(name) for name in ("C", "nu") if name in names), 0)
        orders = [_widest_gap_first(size) for size in self.shape]
        coarse = [order[:COARSE] for order in orders]
        seen: set[Cell] = set()
        for indices in (coarse, orders) if math.prod(self.shape) > 2 * COARSE**2 else (orders,):
            for others in product(*indices[:along], *indices[along + 1 :]):
                cells = [(*others[:along], at, *others[along:]) for at in sorted(indices[along])]
                if line := [cell for cell in cells if cell not in seen]:
                    seen.update(line)
                    yield line

    def _fill(self, validator: Validator, line: list[Cell], indices: list[int]) -> Iterator[None]:
        for trial in validator.trials([self._spec_at(cell) for cell in line], indices):
            if trial:
                entry = self.ledger[line[trial.spec_index]][trial.split_index]
                if len(entry) > SEEN:
                    entry[SEEN] = yield from self._losses(trial, trial.split.seen)
                entry[HELD] = yield from self._losses(trial, trial.split.held)
            yield None

    def _spec_at(self, cell: Cell) -> Spec:
        if cell not in self._specs:
            self._specs[cell] = self.spec.changed(**self.values_at(cell))
        return self._specs[cell]

    def _losses(self, trial: Trial, rows: Ints) -> Generator[None, None, list[float]]:
        task, fitted, target = self.spec.task, trial.fitted, trial.split.sample.target[rows]
        if not (trial.converged and len(rows)):
            return [math.inf] * len(self.losses)
        predicted, decisions = yield from trial.predict(rows)
        if len(self.losses) > 1 and isinstance(fitted, Predictor) and decisions is not None:
            with np.errstate(all="ignore"):  # a polynomial may overflow away from its points
                measured = task.measure(target, predicted, fitted.rank(decisions), fitted.classes)
        else:
            measured = {self.losses[0]: task.score(target, predicted).loss}
        found = (measured.get(name, math.nan) for name in self.losses)
        return [math.inf if math.isnan(loss) else loss for loss in found]

    def table(self, loss: str = "", rows: int = HELD) -> "Table":
        """Over the splits, as far as the search has come."""
        each = self.ledger[..., rows, self.losses.index(loss) if loss else 0].copy()
        if not isinstance(self.splits, Folds):
            return Table(each.mean(axis=-1), np.full(self.shape, np.nan))
        return over_folds(each, self.splits, squared=self.spec.task.has_target)


@dataclass(frozen=True, eq=False)
class Table:
    """Each cell's loss, and how far to trust it."""

    loss: Floats
    spread: Floats  # over folds, the standard error; NaN where there is none


def over_folds(each: Floats, folds: Folds, *, squared: bool) -> Table:
    """The loss of all the held-out predictions together. An RMSE pools by its square.

    Repeats deal the same rows again, so they steady the standard error but do not shrink it.
    """
    with np.errstate(all="ignore"):
        terms = each**2 if squared else each
        mean = np.average(terms, axis=-1, weights=folds.sizes)
        error = terms.std(axis=-1, ddof=1) / math.sqrt(folds.count)
        if squared:  # the root's slope carries the error over
            mean, error = np.sqrt(mean), np.where(mean > 0, error / (2 * np.sqrt(mean)), 0.0)
    return Table(np.asarray(mean), np.asarray(error))


def _widest_gap_first(count: int) -> list[int]:
    """Each index is the furthest from those before it, and from just outside either end."""
    order: list[int] = []
    for _ in range(count):
        taken = np.array([-1, count, *order])
        order.append(int(np.abs(np.arange(count)[:, None] - taken).min(axis=1).argmax()))
    return order
