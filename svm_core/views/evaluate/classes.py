"""A classifier's confusion matrix, and one machine's ROC and precision-recall curves."""

from collections.abc import Sequence

import numpy as np

from svm_core.analysis.plane.regions import level_line
from svm_core.arrays import Bools, Floats
from svm_core.model import metrics
from svm_core.model.metrics import Curve
from svm_core.render import charts, theme
from svm_core.render.blocks import Axis, Block, Chart, Facts, Note, Slider, figure
from svm_core.render.marks import Mark, path
from svm_core.render.phrases import percent
from svm_core.render.scores import confusion_tables
from svm_core.render.view import Drawing, Options
from svm_core.scene.snapshot import Snapshot

# Each axis's number, and its title.
CURVES = {
    "roc": {"false_alarms": "false positive rate", "recall": "true positive rate"},
    "precision_recall": {"recall": "recall", "precision": "precision"},
}
MAX_VERTICES = 400
MAX_THRESHOLD = 1e50
LEAST_REACH = 2.0  # of the slider, either way


def draw(snapshot: Snapshot, options: Options, on_test: bool) -> Drawing:
    training, predictor, names = snapshot.training, snapshot.predictor, snapshot.side_names()
    assert predictor is not None
    threshold = options.number("threshold", 0.0, -MAX_THRESHOLD, MAX_THRESHOLD)
    single = len(predictor.machines) == 1
    truth = (training.test if on_test else training.train).target.astype(np.int64)
    predicted = training.test_predicted if on_test else predictor.predicted
    if single and threshold:
        values = training.test_decisions[:, 0] if on_test else predictor.machines[0].fit.values
        predicted = predictor.classes[(values >= threshold).astype(np.int64)]
    class_names = snapshot.scene.data.class_names
    counts = metrics.confusion(truth, predicted, len(class_names))

    positive, scores = _machine_scores(snapshot, on_test)
    called, curve = scores >= threshold, metrics.curve(positive, scores)
    numbers = {
        "threshold": threshold,
        "error_rate": training.spec.task.score(truth, predicted).loss,
        "balanced_error": metrics.balanced_error(counts),
        "recall": metrics.share(called[positive]),
        "false_alarms": metrics.share(called[~positive]),
        "precision": metrics.share(positive[called]),
        "auc": curve.auc if len(scores) else np.nan,
        "average_precision": curve.average_precision if len(scores) else np.nan,
    }
    facts = [("Error", numbers["error_rate"]), ("Balanced error", numbers["balanced_error"])]
    blocks: list[Block] = [
        Facts([(name, percent(value)) for name, value in facts]),
        *confusion_tables(counts, class_names),
    ]
    if not single:
        blocks.append(Note(f"One classifier: {names[1]} against {names[0]}", "heading"))
    reach = charts.round_up(max(LEAST_REACH, float(np.abs(scores).max(initial=0))))
    blocks.append(Slider("threshold", f"Threshold: {names[1]} if f ≥", threshold, -reach, reach))
    if positive.any() and not positive.all():
        blocks += _charts(curve, numbers)
    else:
        blocks.append(Note(f"The curves need points of both {names[1]} and {names[0]}."))
    if threshold:
        changed = (
            "The figures above follow it" if single else "The table keeps the classifiers' votes"
        )
        blocks.append(Note(f"The threshold is not 0. {changed}; the read-out does not change."))
    return Drawing(blocks, _line(snapshot, threshold), numbers)


def threshold_near(snapshot: Snapshot, on_test: bool, chart: str, place: Sequence[float]) -> float:
    """One that gives the curve's nearest point: halfway between two scores, so it is on neither."""
    if snapshot.fit is None or not snapshot.training.spec.task.has_classes:
        return 0.0
    positive, scores = _machine_scores(snapshot, on_test)
    if positive.all() or not positive.any():
        return 0.0
    curve = metrics.curve(positive, scores)
    nearest = int(np.linalg.norm(_vertices(curve, chart) - place, axis=1).argmin())
    levels = np.concatenate([[scores.max() + 0.2], curve.thresholds[1:], [scores.min() - 0.2]])
    above, below = levels[nearest : nearest + 2].tolist()
    middle = (above + below) / 2
    short = (float(f"{middle:.{digits}g}") for digits in range(2, 16))
    return next((value for value in short if below < value < above), middle)


def _machine_scores(snapshot: Snapshot, on_test: bool) -> tuple[Bools, Floats]:
    """For the rows of the chosen machine's classes: whether each is positive, and its f."""
    machine, training = snapshot.machine, snapshot.training
    assert machine is not None
    if not on_test:
        return machine.fit.y > 0, machine.fit.values
    labels, values = training.test.target, training.test_decisions[:, snapshot.machine_index]
    own = np.isin(labels, [machine.positive, machine.negative or 0]) | (machine.negative is None)
    scores = np.nan_to_num(values[own]).clip(-MAX_THRESHOLD, MAX_THRESHOLD)
    return labels[own] == machine.positive, scores


def _vertices(curve: Curve, chart: str) -> Floats:
    return np.column_stack([getattr(curve, name) for name in CURVES[chart]])


def _charts(curve: Curve, numbers: dict[str, float]) -> list[Block]:
    titles = {
        "roc": f"ROC: AUC {numbers['auc']:.3f}. Drag the dot",
        "precision_recall": f"Average precision {numbers['average_precision']:.3f}",
    }
    chance = {
        "roc": [[0, 0], [1, 1]],
        "precision_recall": [[x, curve.precision[-1]] for x in (0, 1)],
    }
    drawn: list[Block] = []
    for chart, labels in CURVES.items():
        vertices = _vertices(curve, chart)
        kept = np.append(charts.thinned(np.arange(len(vertices)), MAX_VERTICES), -1)
        # While nothing is called positive, precision is undefined, and the curve starts at 1.
        here = np.nan_to_num([[numbers[name] for name in labels]], nan=1.0)
        marks = [
            path(
                "Line", np.array(chance[chart], float), line_color=theme.FAINT, line_dash="dashed"
            ),
            path("Line", vertices[kept], line_color=theme.BLUE, line_width=2),
            path("Scatter", here, size=13, fill_color=theme.VIOLET, line_color="white"),
        ]
        across, up = (Axis(label, -0.04, 1.04) for label in labels.values())
        drawn.append(Chart(titles[chart], across, up, marks, 170, action=chart, dragged=True))
    return drawn


def _line(snapshot: Snapshot, threshold: float) -> list[Mark]:
    if not threshold or snapshot.predictor is None:
        return []
    box = snapshot.canvas_box
    if snapshot.shows_scores:
        line = np.array([[threshold, box[2]], [threshold, box[3]]])
    else:
        line = level_line(
            snapshot.predictor, snapshot.machine_index, box, threshold, snapshot.embed
        )
    label = f"f = {figure(threshold, 3)}"
    return [path("Line", line, label=label, line_color=theme.VIOLET, line_width=3)]
