"""Everything that the canvas and the read-out show of a snapshot, as sections of a frame."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from svm_core.analysis.plane.regions import UNSURE
from svm_core.arrays import Floats, Ints
from svm_core.model.fit import BOUND, FREE, Fit
from svm_core.model.predictor import Predictor
from svm_core.render.captions import machine_names
from svm_core.render.field_section import AT_REST, MOVING, drawn_regions, field_section
from svm_core.render.read_out import at_rest, read_out
from svm_core.render.tally import Tally
from svm_core.scene.snapshot import Snapshot
from svm_core.solver.jit import jit

# A row's byte, as plot/rings.js reads it: its status in the low two bits, then these.
WRONG, RING_STEP, RING_LEVELS = 4, 8, 15
MAX_SIZED_RINGS = 300  # more are drawn alike, so that their bytes seldom change
POINT_SIZES = ((40, 15), (120, 12), (400, 9), (1000, 7), (5000, 5))  # at most so many: pixels


def point_size(snapshot: Snapshot) -> float:
    """In pixels; smaller as the canvas fills, and on a phone."""
    count = len(snapshot.scene.data) * max(1.0, 420 / min(snapshot.pixels)) ** 2
    return next((size for most, size in POINT_SIZES if count <= most), 3)


class Painter:
    """One visitor's picture. It works nothing out again that cannot have changed."""

    def __init__(self) -> None:
        self._fitted: tuple[Any, ...] = ()
        self._framed: tuple[Any, ...] = ()
        self._sections: dict[str, Any] = {}
        self._tally: Tally | None = None
        self._unsure = False
        self._resting: dict[str, Any] = {}

    def sections(
        self, snapshot: Snapshot, *, shown: Fit | None = None, moving: bool = False
    ) -> dict[str, Any]:
        """``shown`` is a fit that a view draws in place of the chosen machine's."""
        projection, sections = snapshot.scene.projection, self._sections
        predictor = _drawn_predictor(snapshot, shown)
        chosen = _chosen_machine(snapshot, shown)
        fitted = (snapshot.training, shown, chosen)
        if fitted != self._fitted:
            self._fitted, self._framed = fitted, ()
            self._tally = (
                Tally.of(snapshot, predictor) if predictor and snapshot.training.counted else None
            )
            sections["flags"] = self._tally and _flags(snapshot, self._tally, chosen)
            sections["values"] = None
        if self._tally and not moving and sections["values"] is None:
            sections["values"] = _values(snapshot, self._tally, chosen)

        box, detail = snapshot.canvas_box, MOVING if moving else AT_REST
        # A picture that is exact already stays so while the hand moves something else.
        if (box, projection, detail) != self._framed != (box, projection, AT_REST):
            self._framed = box, projection, detail
            drawn = drawn_regions(snapshot, predictor, box, detail, chosen) if predictor else None
            sections["field"] = drawn and field_section(drawn, detail)
            self._unsure = drawn is not None and drawn.has(UNSURE)
        status = read_out(snapshot, self._tally, chosen=chosen, shown=shown, unsure=self._unsure)
        if not (moving and self._resting):
            self._resting = at_rest(snapshot, status)
        return {**sections, "status": status | self._resting}


def _drawn_predictor(snapshot: Snapshot, shown: Fit | None) -> Predictor | None:
    """None if a machine has no boundary to show, for then no region is known."""
    predictor = snapshot.predictor
    if predictor is None:
        return None
    if shown:
        machines = list(predictor.machines)
        machines[snapshot.machine_index] = replace(machines[snapshot.machine_index], fit=shown)
        return replace(predictor, machines=tuple(machines))
    return predictor if all(each.fit.has_function for each in predictor.machines) else None


def _chosen_machine(snapshot: Snapshot, shown: Fit | None) -> int | None:
    """The one whose margins and rings show. Of several, none does until it is asked for."""
    several = snapshot.predictor is not None and len(snapshot.predictor.machines) > 1
    asked = snapshot.scene.projection.machine is not None or shown or snapshot.shows_scores
    return snapshot.machine_index if asked or not several else None


def _flags(snapshot: Snapshot, tally: Tally, chosen: int | None) -> np.ndarray:
    """One byte for each row of the scene. A ring's area grows with alpha."""
    predictor, training = tally.predictor, snapshot.training.train.indices
    flags = np.zeros(len(snapshot.scene.data), dtype=np.uint8)
    if chosen is None:
        flags[training] = predictor.status
    else:
        machine = predictor.machines[chosen]
        fit, rows = machine.fit, training.take(machine.rows)
        _mark_support(flags, rows, fit.support, fit.alpha, fit.caps)
    _mark_wrong(flags, training, tally.train.wrong)
    _mark_wrong(flags, snapshot.training.test.indices, tally.test.wrong)
    return flags


@jit(allocates=False)
def _mark_support(
    flags: np.ndarray, rows: Ints, support: Ints, alpha: Floats, caps: Floats
) -> None:
    largest = 0.0
    for n in support:
        largest = max(largest, alpha[n])
    levels = RING_LEVELS if len(support) <= MAX_SIZED_RINGS else 0
    for n in support:
        level = round(levels * math.sqrt(alpha[n] / largest))
        flags[rows[n]] = (FREE if alpha[n] < caps[n] else BOUND) + RING_STEP * level


@jit(allocates=False)
def _mark_wrong(flags: np.ndarray, rows: Ints, wrong: Ints) -> None:
    for n in wrong:
        flags[rows[n]] |= WRONG


def _values(snapshot: Snapshot, tally: Tally, chosen: int | None) -> dict[str, Any]:
    """For the hover card: each row's alpha and f in its ``owner``, with NaN where it has none.

    That is the chosen machine or, if none is, the one in which the row's alpha is largest.
    """
    training, machines = snapshot.training, tally.predictor.machines
    alpha, f = np.full((2, len(snapshot.scene.data)), np.nan, dtype=np.float32)
    owner = np.full(len(f), snapshot.machine_index, dtype=np.uint8)
    with np.errstate(over="ignore"):
        for index in range(len(machines)) if chosen is None else [chosen]:
            fit, rows = machines[index].fit, training.train.indices[machines[index].rows]
            larger = ~(alpha[rows] >= fit.alpha.astype(np.float32))
            rows = rows[larger]
            alpha[rows], f[rows], owner[rows] = fit.alpha[larger], fit.values[larger], index
        if len(training.test) and machines[snapshot.machine_index] is snapshot.machine:
            f[training.test.indices] = training.test_decisions[:, snapshot.machine_index]
    values = {
        "alpha": alpha,
        "f": f,
        "owner": owner,
        "positives": [machine.positive for machine in machines],
        "machines": machine_names(snapshot),
    }
    if len(machines) > 1:
        values["predicted"] = predicted = np.zeros(len(f), dtype=np.uint8)
        predicted[training.train.indices] = tally.predictor.predicted
        predicted[training.test.indices] = tally.test_predicted
    return values
