"""A fit as a pin that the scene keeps."""

import math
from dataclasses import replace

import numpy as np

from svm_core.analysis.plane import contours
from svm_core.analysis.plane.field import Box
from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.model import metrics
from svm_core.model.formulations import CSVC
from svm_core.model.predictor import Predictor
from svm_core.model.tasks import Target
from svm_core.render.captions import model_caption
from svm_core.render.field_section import AT_REST, drawn_regions
from svm_core.render.searching import digest
from svm_core.scene import pins
from svm_core.scene.pins import MAX_PINS, MAX_ROC_VERTICES, MAX_VERTICES, Curves, Figures, Pin
from svm_core.scene.scene import Scene
from svm_core.scene.schema import MAX_NAME
from svm_core.scene.snapshot import Snapshot
from svm_core.scene.training import Rows

# The boundary reaches twice as far as the canvas, for whoever opens its link on a wider screen.
WIDER = np.array([(-0.5, -0.5), (1.5, 1.5)])
DETAIL = replace(AT_REST, nodes=256, junction_nodes=384)
DIGEST_LENGTH = 8
RATES = np.linspace(0, 1, 201)  # of false positives, at which several ROC curves are averaged


def pinned(snapshot: Snapshot) -> Scene:
    """The scene, with its fit as one more pin."""
    scene, predictor = snapshot.scene, snapshot.predictor
    if predictor is None or not predictor.converged:
        raise InputError("There is no finished fit to pin.")
    if len(scene.pins) == MAX_PINS:
        raise InputError(f"At most {MAX_PINS} fits can be pinned. Remove one in the Compare view.")
    pin = Pin(
        label=model_caption(snapshot).removeprefix(f"{CSVC.title}, ")[:MAX_NAME],
        axes=(scene.projection.across, scene.projection.up),
        curves=() if snapshot.shows_scores else _boundary(snapshot, predictor),
        letter=pins.next_letter(scene.pins),
        look=None,
        figures=_figures(snapshot, predictor),
    )
    return replace(scene, pins=pins.with_drawn((*scene.pins, pin), len(scene.pins), drawn=True))


def rows_digest(snapshot: Snapshot, rows: Rows) -> str:
    """Swapping the axes reorders the features, and leaves the data as it is."""
    columns = np.take(snapshot.scene.inputs, snapshot.training.coding.source)
    in_order = replace(rows, X=rows.X[:, np.argsort(columns, kind="stable")])
    return digest(in_order)[:DIGEST_LENGTH]


def _figures(snapshot: Snapshot, predictor: Predictor) -> Figures:
    training, task = snapshot.training, predictor.spec.task

    def scored(rows: Rows, predicted: Target) -> pins.Scored:
        loss = task.score(rows.target, predicted).loss
        return pins.Scored(len(rows), rows_digest(snapshot, rows), loss if loss < 1e60 else None)

    figures = Figures(
        settings=snapshot.scene.settings,
        features=len(snapshot.scene.inputs),
        support=len(predictor.support),
        training=scored(training.train, predictor.predicted),
        test=scored(training.test, training.test_predicted) if len(training.test) else None,
    )
    if not task.has_classes:
        return figures
    if figures.test:
        truth, decisions = training.test.target, training.test_decisions
    elif len(predictor.machines) == 1:
        truth, decisions = training.train.target, predictor.machines[0].fit.values[:, None]
    else:  # every machine at every row is a long wait for a number that flatters
        return figures
    labels, ranks = truth.astype(np.int64), predictor.rank(np.nan_to_num(decisions))
    if math.isnan(auc := metrics.mean_auc(labels, ranks, predictor.classes)):
        return figures
    return replace(figures, auc=min(auc, 1.0), roc=_roc(labels, ranks, predictor.classes))


def _roc(truth: Ints, ranks: Floats, classes: Ints) -> tuple[tuple[float, float], ...]:
    """The positive class's curve or, of many, the mean of each one's against the rest."""
    curves = [
        metrics.curve(truth == label, column)
        for label, column in zip(classes, ranks.T, strict=True)
        if label in truth
    ]
    line = np.column_stack([curves[-1].false_alarms, curves[-1].recall])
    if len(classes) > 2:
        recalls = [np.interp(RATES, curve.false_alarms, curve.recall) for curve in curves]
        line = np.vstack([(0.0, 0.0), np.column_stack([RATES, np.mean(recalls, axis=0)])])
    tolerance = 1e-3
    while len(kept := contours.simplified(line, tolerance)) > MAX_ROC_VERTICES:
        tolerance *= 1.5
    return tuple((x, y) for x, y in kept[~np.isnan(kept[:, 0])].round(3).tolist())


def _boundary(snapshot: Snapshot, predictor: Predictor) -> Curves:
    """Nothing, if it is out of sight or has too many pieces."""
    left, right, bottom, top = contours.placed(WIDER, snapshot.canvas_box).T.ravel().tolist()
    box = left, right, bottom, top
    line = drawn_regions(snapshot, predictor, box, DETAIL, machine=None).unit_boundary
    for tolerance in 2e-4 * 2.0 ** np.arange(5):
        curves = _curves(contours.placed(contours.simplified(line, tolerance), box), box)
        if sum(map(len, curves)) <= 2 * MAX_VERTICES:
            return curves
    return ()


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
