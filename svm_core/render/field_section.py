"""The fit on the canvas, as outlines from which plot/field.js makes both shading and lines."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_core.analysis.plane import contours
from svm_core.analysis.plane.field import Box
from svm_core.analysis.plane.regions import OUTSIDE, UNSURE, Regions, plane_of, regions
from svm_core.arrays import Floats
from svm_core.model.fit import Fit
from svm_core.model.formulations import Ability
from svm_core.model.kernels import RBF
from svm_core.model.predictor import Predictor
from svm_core.scene.snapshot import Snapshot

# An outline travels in steps of its box's side, with the one number above them for a break.
STEPS, BREAK = 65534, 65535
CURVE_SAMPLES = 4  # for each node that a grid would have


@dataclass(frozen=True)
class Detail:
    nodes: int  # a side, at least
    junction_nodes: int  # with many classes, whose lines meet only to within a cell
    tolerance: float  # of a line, as a share of the box's side
    dtype: type


AT_REST = Detail(nodes=128, junction_nodes=224, tolerance=contours.TOLERANCE, dtype=np.float32)
MOVING = Detail(nodes=64, junction_nodes=72, tolerance=6e-4, dtype=np.uint16)  # half a pixel


def drawn_regions(
    snapshot: Snapshot, predictor: Predictor, box: Box, detail: Detail, machine: int | None
) -> Regions:
    """``machine`` is the one whose margins show."""
    if snapshot.shows_scores:
        return _in_scores(predictor, snapshot.machine_index, box)
    if predictor.spec.task.has_target:
        return _tube(snapshot, predictor, box, detail)
    return regions(
        predictor,
        box,
        None if snapshot.planar else snapshot.embed,
        least=detail.nodes if len(predictor.machines) == 1 else detail.junction_nodes,
        tolerance=detail.tolerance,
        margins_of=machine if predictor.spec.formulation.can(Ability.MARGINS) else None,
    )


def field_section(drawn: Regions, detail: Detail) -> dict[str, Any]:
    def packed(curve: Floats) -> Any:
        steps = np.fmin(curve * STEPS, BREAK)  # fmin takes the number in place of NaN
        return (np.rint(steps) if detail.dtype is np.uint16 else steps).astype(detail.dtype)

    return {
        "box": drawn.box,
        "rest": drawn.rest,
        "labels": list(drawn.outlines),
        "outlines": [packed(curve) for curve in drawn.outlines.values()],
        "lines": None if drawn.lines is None else packed(drawn.lines),
        "margins": [packed(curve) for curve in drawn.margins],
        "divide": None if drawn.divide is None else packed(drawn.divide),
    }


def _tube(snapshot: Snapshot, predictor: Predictor, box: Box, detail: Detail) -> Regions:
    """Regression's curve, with the target up the canvas."""
    fit, plane = predictor.machines[0].fit, plane_of(predictor, box, snapshot.embed)
    across = np.linspace(-1, 1, CURVE_SAMPLES * detail.nodes)
    if isinstance(fit.kernel, RBF) and plane.axes is not None:
        centre, reach, _ = plane.axes
        if np.abs(reach).max() > len(across) / 8 * fit.kernel.sigma:  # a peak could fall between
            peaks = (fit.X[fit.support[: len(across)]] - centre) @ reach / (reach @ reach)
            across = np.union1d(across, peaks[np.abs(peaks) < 1])
    with np.errstate(all="ignore"):
        values = fit.decision(plane.inputs(across, np.zeros(1)))
    return _round_curve((across + 1) / 2, values, fit, box, detail.tolerance)


def _round_curve(across: Floats, values: Floats, fit: Fit, box: Box, tolerance: float) -> Regions:
    def curve(offset: float) -> Floats:
        heights = (values + offset - box[2]) / (box[3] - box[2])
        vertices = np.column_stack([across, np.fmin(np.fmax(heights, 0), 1)])
        return contours.simplified(vertices, tolerance)

    epsilon = fit.formulation.tube(fit)
    margins = [np.vstack([(0, 1), curve(offset), (1, 1), (0, 1)]) for offset in (-epsilon, epsilon)]
    return Regions(box, OUTSIDE, {}, lines=curve(0), margins=margins)


def _in_scores(predictor: Predictor, index: int, box: Box) -> Regions:
    """Where f itself runs across the canvas, every line is straight."""
    machine, (left, right, _, _) = predictor.machines[index], box
    if predictor.spec.task.has_target:
        across = np.linspace(0, 1, CURVE_SAMPLES * AT_REST.nodes)
        values = left + across * (right - left)
        return _round_curve(across, values, machine.fit, box, AT_REST.tolerance)

    def beyond(level: float) -> Floats:
        x = min(max((level - left) / (right - left), 0.0), 1.0)
        return np.array([(x, 0), (1, 0), (1, 1), (x, 1), (x, 0)])

    if machine.fit.flat and machine.fit.constant == 0:
        return Regions(box, UNSURE, {})
    if not predictor.spec.formulation.can(Ability.MARGINS):
        return Regions(box, OUTSIDE, {1: beyond(0)})
    rest = OUTSIDE if machine.negative is None else machine.negative
    margins = [] if machine.fit.flat else [beyond(-1), beyond(1)]
    return Regions(box, rest, {machine.positive: beyond(0)}, margins=margins)
