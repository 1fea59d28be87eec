"""A fit's boundary as a ghost that the scene keeps."""

from dataclasses import replace

import numpy as np

from svm_core.analysis.plane import contours
from svm_core.analysis.plane.field import Box
from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.model.formulations import CSVC
from svm_core.render.captions import model_name
from svm_core.render.field_section import AT_REST, drawn_regions
from svm_core.scene.pins import MAX_PINS, MAX_VERTICES, Curves, Pin
from svm_core.scene.scene import Scene
from svm_core.scene.schema import MAX_NAME
from svm_core.scene.snapshot import Snapshot

# The ghost reaches twice as far as the canvas, for whoever opens its link on a wider screen.
WIDER = np.array([(-0.5, -0.5), (1.5, 1.5)])
DETAIL = replace(AT_REST, nodes=256, junction_nodes=384)


def pinned(snapshot: Snapshot) -> Scene:
    """The scene, with its fit as one more ghost."""
    scene, predictor = snapshot.scene, snapshot.predictor
    if snapshot.shows_scores:
        raise InputError("In the score picture every fit has the same boundary. Pin it in a slice.")
    if predictor is None or not predictor.converged:
        raise InputError("There is no finished fit to pin.")
    # Those on other axes cannot be seen, and so cannot be removed; they make room.
    shown = tuple(pin for pin in scene.pins if list(pin.axes) == scene.axes)
    kept = scene.pins if len(scene.pins) < MAX_PINS else shown
    if len(kept) == MAX_PINS:
        raise InputError(f"At most {MAX_PINS} fits can be pinned. Remove one in the legend.")
    left, right, bottom, top = contours.placed(WIDER, snapshot.canvas_box).T.ravel().tolist()
    box = left, right, bottom, top
    line = drawn_regions(snapshot, predictor, box, DETAIL, machine=None).unit_boundary
    for tolerance in 2e-4 * 2.0 ** np.arange(5):
        curves = _curves(contours.placed(contours.simplified(line, tolerance), box), box)
        if not curves:
            raise InputError("This fit has no boundary in view to pin.")
        if sum(map(len, curves)) <= 2 * MAX_VERTICES:
            label = model_name(scene.settings).removeprefix(f"{CSVC.title}, ")[:MAX_NAME]
            axes = scene.projection.across, scene.projection.up
            return replace(scene, pins=(*kept, Pin(label, axes, curves)))
    raise InputError("This boundary has too many pieces to pin.")


def _curves(line: Floats, box: Box) -> Curves:
    """The line's pieces, with no more digits than show, which keeps links short."""
    digits = [5 - int(np.log10(span)) for span in (box[1] - box[0], box[3] - box[2])]
    pieces = np.split(line, np.flatnonzero(np.isnan(line[:, 0])))
    vertices = (piece[~np.isnan(piece[:, 0])].tolist() for piece in pieces)
    return tuple(
        tuple(round(value, digits[axis]) for vertex in piece for axis, value in enumerate(vertex))
        for piece in vertices
        if len(piece) > 1
    )
