"""Evaluate: how the fit does on test points, and how to get some."""

from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np

from svm_core.model import metrics
from svm_core.render.blocks import Block, Buttons, Facts, Note, Select, Table, TestFileButton
from svm_core.render.phrases import percent
from svm_core.render.searching import PAUSES
from svm_core.render.view import Drawing, Options, Studied, View, without_fit
from svm_core.scene import edits, presets
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Number, Place, checked, choice_of
from svm_core.scene.snapshot import Snapshot
from svm_core.tables.text import counted
from svm_core.views.evaluate import bayes, classes, leave_one_out, regression
from svm_core.views.evaluate.bayes import FRESH

SETS = {"test": "Test points", "training": "Training points", "leave_one_out": "Leave-one-out"}
HELD_OUT = 0.3
TEST_SET_EDITS: dict[str, dict[str, Any]] = {
    "split": {"op": "split", "fraction": HELD_OUT},
    "fresh": {"op": "fresh-test", "n": FRESH},
    "give_back": {"op": "split", "fraction": 0},
    "drop": {"op": "drop-test"},
}


class Evaluate(View):
    slug, title = "evaluate", "Evaluate"
    summary = "Test error, confusion matrix, ROC curve, leave-one-out"
    option_types = {"on": choice_of(SETS), "threshold": Number, "bayes": bool, "stopped": bool}
    number_names = (
        "threshold", "error_rate", "balanced_error", "precision", "recall", "false_alarms", "auc",
        "average_precision", "bayes_error", "train_r2", "test_r2", "test_outside_share",
        "held_out_points", "held_out_accuracy", "held_out_rmse", "recall_positive",
        "recall_negative", "loo_error", "loo_bound",
    )  # fmt: skip

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        if snapshot.fit is None:
            return Drawing([*without_fit(snapshot).blocks, *_test_set_buttons(snapshot)])
        tests, parts = len(snapshot.training.test), _parts(snapshot, options, studied)
        blocks: list[Block] = [_chooser(snapshot, options)]
        if not tests and not _leaves_one_out(options):
            blocks += [
                Note("These flatter the fit. Get test points:"),
                *_test_set_buttons(snapshot),
            ]
        blocks += [block for part in parts for block in part.blocks]
        if tests:
            blocks += [Note(counted(tests, "test point"), "heading")]
            blocks += _test_set_buttons(snapshot)
        if snapshot.state != "solved":
            blocks.append(Note("The fit is not solved, so these figures may change.", "warning"))
        numbers = {name: value for part in parts for name, value in part.numbers.items()}
        overlay = [drawn for part in parts for drawn in part.overlay]
        return Drawing(blocks, overlay, numbers | _test_numbers(snapshot))

    def study_key(self, snapshot: Snapshot, options: Options) -> Hashable:
        if snapshot.fit and _leaves_one_out(options) and leave_one_out.count(snapshot) > 1:
            return snapshot.training.spec, options.flag("stopped")
        return None

    def study(self, snapshot: Snapshot, options: Options) -> Iterator[Any]:
        return leave_one_out.study(snapshot, options)

    def act(self, snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
        if action in PAUSES:
            return options.changed(stopped=PAUSES[action])
        if action in TEST_SET_EDITS:  # whoever asks for test points wants to see their scores
            return edits.apply(options.changed(on=None), TEST_SET_EDITS[action])
        if action not in classes.CURVES:
            return super().act(snapshot, options, action, value)
        place, on_test = checked(Place, value), _on_test(snapshot, options)
        return options.changed(threshold=classes.threshold_near(snapshot, on_test, action, place))


def _leaves_one_out(options: Options) -> bool:
    return options.choice("on", [*SETS]) == "leave_one_out"


def _on_test(snapshot: Snapshot, options: Options) -> bool:
    return len(snapshot.training.test) > 0 and options.choice("on", [*SETS]) == "test"


def _chooser(snapshot: Snapshot, options: Options) -> Select:
    sets = dict(SETS)
    if not len(snapshot.training.test):  # the default stands in, and moves on to any that come
        sets["test"] = sets.pop("training")
    elif not snapshot.training.spec.task.supervised:  # it shows both
        sets["test"] = "Training and test points"
        del sets["training"]
    return Select("on", "Score on", options.choice("on", [*sets]), [*sets.items()])


def _parts(snapshot: Snapshot, options: Options, studied: Studied) -> list[Drawing]:
    task, on_test = snapshot.training.spec.task, _on_test(snapshot, options)
    if _leaves_one_out(options):
        return [leave_one_out.draw(snapshot, options, studied)]
    if task.has_classes:
        return [classes.draw(snapshot, options, on_test), bayes.draw(snapshot, options)]
    return [regression.draw(snapshot, on_test) if task.has_target else _outliers(snapshot)]


def _test_numbers(snapshot: Snapshot) -> dict[str, float]:
    """Of the test points, whatever the view is set to score."""
    training, task = snapshot.training, snapshot.training.spec.task
    if not len(training.test):
        return {}
    truth, predicted = training.test.target, training.test_predicted
    loss, numbers = task.score(truth, predicted).loss, {"held_out_points": float(len(truth))}
    if not task.has_classes:
        return numbers | {"held_out_rmse" if task.has_target else "test_outside_share": loss}
    negative, positive = (metrics.share(predicted[truth == label] == label) for label in (0, 1))
    recalls = {"recall_negative": negative, "recall_positive": positive}
    return numbers | recalls | {"held_out_accuracy": 1 - loss}


def _test_set_buttons(snapshot: Snapshot) -> list[Block]:
    scene = snapshot.scene
    if len(snapshot.training.test):
        actions = [("give_back", "Train on them"), ("drop", "Remove them")]
    else:
        actions = [("split", f"Hold out {HELD_OUT:.0%}")] if len(scene.data) > 1 else []
    if presets.can_draw_more(scene):
        actions.append(("fresh", f"Draw {FRESH} fresh"))
    return [Buttons(actions), TestFileButton("Open a test file…")] if len(scene.data) else []


def _outliers(snapshot: Snapshot) -> Drawing:
    """One-class: the share that is outside. The fit ignores classes, but the reader need not."""
    training, data, predictor = snapshot.training, snapshot.scene.data, snapshot.predictor
    assert predictor is not None
    sets = {"Training": (training.train, predictor.predicted)}
    sets["Test"] = (training.test, training.test_predicted)

    def outside(label: int | None) -> list[str]:
        shares = []
        for rows, predicted in sets.values():
            own = slice(None) if label is None else data.labels[rows.indices] == label
            shares.append(percent(training.spec.task.score(rows.target[own], predicted[own]).loss))
        return shares

    rows = [[data.class_names[label], *outside(label)] for label in np.unique(data.labels)]
    return Drawing(
        [
            Facts(
                [(f"{name}, outside", text) for name, text in zip(sets, outside(None), strict=True)]
            ),
            *([Table(["Outside", *sets], rows)] if len(rows) > 1 else []),
            Note("ν caps the share of training points outside. It promises nothing of new points."),
        ]
    )


VIEW = Evaluate()
