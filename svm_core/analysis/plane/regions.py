"""What a model predicts over a box, as outlines in the unit square."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from svm_core.analysis.plane import contours
from svm_core.analysis.plane.field import (
    INTERPOLATION_ERROR,
    Box,
    Field,
    Plane,
    decision_field,
    grid_size,
)
from svm_core.arrays import Bools, Floats, Ints
from svm_core.model.fit import Fit
from svm_core.model.kernels import Linear
from svm_core.model.predictor import Predictor
from svm_core.model.rounding import FAINT

Embed = Callable[[Floats], Floats]  # from places in the box to inputs in the data's units
# Labels of regions, beside the class indices. One-class predicts 1 inside, and OUTSIDE.
OUTSIDE, TIED, UNSURE = -1, -2, -3


@dataclass(frozen=True, eq=False)
class Regions:
    box: Box
    rest: int  # the label of whatever no outline holds
    outlines: dict[int, Floats]  # by label; each fills by the even-odd rule
    lines: Floats | None = None  # the boundary, if that is not simply every outline
    margins: Sequence[Floats] = ()  # outlines of where one machine's f reaches −1, and +1
    divide: Floats | None = None  # and where it reaches 0, if there are other machines

    @property
    def unit_boundary(self) -> Floats:
        lines = contours.joined(list(self.outlines.values())) if self.lines is None else self.lines
        return contours.without_edges(lines)

    @property
    def boundary(self) -> Floats:
        """In the box's own units."""
        return contours.placed(self.unit_boundary, self.box)

    def has(self, label: int) -> bool:
        return label == self.rest or label in self.outlines


def plane_of(predictor: Predictor, box: Box, embed: Embed | None = None) -> Plane:
    inputs = embed or np.asarray
    if predictor.spec.scaler or predictor.scaling.unseen:
        return Plane(box, lambda places: predictor.scaling.apply(inputs(places)))
    return Plane(box, inputs)


@np.errstate(all="ignore")  # a polynomial may overflow away from its points
def regions(
    predictor: Predictor,
    box: Box,
    embed: Embed | None = None,
    *,
    least: int = 128,
    tolerance: float = contours.TOLERANCE,
    margins_of: int | None = None,
) -> Regions:
    """Of a classifier or a one-class model, from a grid of at least ``least`` nodes a side."""
    plane = plane_of(predictor, box, embed)
    fits = [machine.fit for machine in predictor.machines]
    size = _size(fits, plane, least)
    fields = [decision_field(fit, plane, size) for fit in fits]

    def finished(cells: Floats) -> Floats:
        return contours.simplified(cells / (size - 1), tolerance)

    margins: list[Floats] = []
    divide = None
    with_margins = margins_of is not None and not fits[margins_of].flat
    if len(fits) == 1:
        rest, positive = predictor.classes.tolist() or (OUTSIDE, 1)
        zero, *margins = _level_curves(fields[0], with_margins)
        traced, unsure = {positive: zero}, fields[0].sides == 0
    else:
        rest, traced, unsure = _by_tally(predictor, fields)
        if margins_of is not None and with_margins:
            zero, *margins = _level_curves(fields[margins_of], with_margins)
            divide = finished(zero)
    lines = None
    if np.count_nonzero(unsure) and (unsure := _areas(unsure)).any():
        lines = finished(_clear_of(unsure, contours.joined(list(traced.values()))))
        margins = [_clear_of(unsure, cells) for cells in margins]
        (traced[UNSURE],) = contours.trace(unsure.astype(float), [0.01])
    return Regions(
        box=box,
        rest=rest,
        outlines={label: finished(cells) for label, cells in traced.items() if len(cells)},
        lines=lines,
        margins=[finished(cells) for cells in margins],
        divide=divide,
    )


@np.errstate(all="ignore")
def level_line(
    predictor: Predictor, machine: int, box: Box, level: float, embed: Embed | None = None
) -> Floats:
    """Where one machine's f equals ``level``, in the box's units."""
    plane, fit = plane_of(predictor, box, embed), predictor.machines[machine].fit
    size = _size([fit], plane, least=128)
    field = decision_field(fit, plane, size)
    (cells,) = contours.trace(field.values if level else field.sides, [level])
    line = contours.simplified(_clear_of(_areas(field.sides == 0), cells) / (size - 1))
    return contours.placed(contours.without_edges(line), box)


def _size(fits: Sequence[Fit], plane: Plane, least: int) -> int:
    if len(fits) == 1 and isinstance(fits[0].kernel, Linear) and plane.axes is not None:
        return 2  # the corners fix a straight line
    size = min(grid_size(fit, plane, least) for fit in fits)
    return size if len(fits) == 1 else min(size, 3 * least // 2)  # each machine costs a field


def _level_curves(field: Field, with_margins: bool) -> list[Floats]:
    """Round where f reaches 0, and then −1 and +1."""
    # Just beyond ±1, so that a plateau on a margin does not draw its rounding.
    margins = [-1 - FAINT, 1 + FAINT] if with_margins else []
    if field.sides is field.values:
        return contours.trace(field.values, [0.0, *margins])
    return contours.trace(field.sides, [0.0]) + contours.trace(field.values, margins)


def _by_tally(predictor: Predictor, fields: list[Field]) -> tuple[int, dict[int, Floats], Bools]:
    """Outline each label's nodes, then slide each vertex to where the prediction changes."""
    size = len(fields[0].values)
    by_vote = predictor.spec.multi_class == "ovo"
    decisions = np.array([(each.sides if by_vote else each.values).ravel() for each in fields])
    labels, tied = predictor.tally(decisions.T)
    if by_vote:
        unsure = np.zeros(len(labels), dtype=bool)
        if not decisions.all():
            unsure = labels != predictor.tally(np.where(decisions == 0, -1.0, decisions).T)[0]
        labels = np.where(tied, TIED, labels)
    else:
        norm = max(abs(machine.fit.norm_squared) for machine in predictor.machines) ** 0.5
        close = decisions >= decisions.max(axis=0) - INTERPOLATION_ERROR * (10 * norm + 1e-3)
        unsure = close.sum(axis=0) > 1
    present = (np.flatnonzero(np.bincount(labels - TIED)) + TIED).tolist()
    grid = labels.reshape(size, size)
    traced = {}
    for label in present[1:]:
        (cells,) = contours.trace(grid == label, [0.5])
        ends = np.nan_to_num(np.array([np.floor(cells + 0.25), np.ceil(cells - 0.25)]))
        near, far = (ends @ (1, size)).astype(np.int64)
        crossing = _vote_crossing if by_vote else _score_crossing
        share = crossing(
            predictor, decisions[:, near], decisions[:, far], labels[near], labels[far]
        )
        slid = ends[0] + np.fmin(np.fmax(share, 0), 1)[:, None] * (ends[1] - ends[0])
        traced[label] = np.where(np.isnan(cells), np.nan, slid)
    return present[0], traced, unsure.reshape(size, size)


def _vote_crossing(predictor: Predictor, near: Floats, far: Floats, *labels: Ints) -> Floats:
    """How far along each edge the vote changes that has most to do with its ends' labels."""
    pairs = np.array([(machine.positive, machine.negative) for machine in predictor.machines])
    concern = 1 + sum((pairs[:, :, None] == each).sum(axis=1) for each in labels)
    deciding = np.where((near >= 0) != (far >= 0), concern, 0).argmax(axis=0)
    shares: Floats = (near / (near - far))[deciding, np.arange(len(deciding))]
    return shares


def _score_crossing(predictor: Predictor, near: Floats, far: Floats, *labels: Ints) -> Floats:
    """How far along each edge one end's winner is overtaken by the other's."""
    first, second = (predictor.classes.searchsorted(each) for each in labels)
    edges = np.arange(len(first))
    lead, lag = (scores[first, edges] - scores[second, edges] for scores in (near, far))
    shares: Floats = lead / (lead - lag)
    return shares


def _areas(nodes: Bools) -> Bools:
    """The nodes that are corners of a whole cell of them. Any other just lies on a line."""
    areas = np.zeros_like(nodes)
    cells = nodes[1:, 1:] & nodes[1:, :-1] & nodes[:-1, 1:] & nodes[:-1, :-1]
    for rows in (slice(1, None), slice(-1)):
        for columns in (slice(1, None), slice(-1)):
            areas[rows, columns] |= cells
    return areas


def _clear_of(nodes: Bools, cells: Floats) -> Floats:
    """The curve, broken wherever it comes within a cell of these nodes."""
    around = np.pad(nodes, 1)
    near = around[1:-1, 1:-1] | around[2:, 1:-1] | around[:-2, 1:-1]
    near = near | around[1:-1, 2:] | around[1:-1, :-2]
    columns, rows = np.rint(np.nan_to_num(cells)).astype(np.int64).T
    kept = np.where(near[rows, columns, None], np.nan, cells)
    gaps = np.isnan(kept[:, 0])
    return kept[~(gaps & np.roll(gaps, 1))]
