"""Evaluate: how the fit does on test points, and how to get some."""

from typing import Any

import numpy as np

from svm_core.model import metrics
from svm_core.render import phrases
from svm_core.render.blocks import Block, Buttons, Facts, Note, Select, Table, TestFileButton
from svm_core.render.scores import percent
from svm_core.render.view import Drawing, Options, Studied, View, without_fit
from svm_core.scene import edits, presets
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Number, Place, checked, choice_of
from svm_core.scene.snapshot import Snapshot
from svm_core.views.evaluate import bayes, classes, regression

SETS = {"test": "Test points", "training": "Training points"}
FRESH = 200
HELD_OUT = 0.3
TEST_SET_EDITS: dict[str, dict[str, Any]] = {
    "split": {"op": "split", "fraction": HELD_OUT},
    "fresh": {"op": "fresh-test", "n": FRESH},
    "give_back": {"op": "split", "fraction": 0},
    "drop": {"op": "drop-test"},
}


class Evaluate(View):
    slug, title = "evaluate", "Evaluate"
    summary = "Test error, confusion matrix, ROC curve"
    option_types = {"on": choice_of(SETS), "threshold": Number, "bayes": bool}
    number_names = (
        "threshold", "error_rate", "balanced_error", "precision", "recall", "false_alarms", "auc",
        "average_precision", "bayes_error", "train_r2", "test_r2", "test_outside_share",
    )  # fmt: skip

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        if snapshot.fit is None:
            return Drawing([*without_fit(snapshot).blocks, *_test_set_buttons(snapshot)])
        task, on_test = snapshot.training.spec.task, _on_test(snapshot, options)
        head: list[Block] = []
        if len(snapshot.training.test) == 0:
            head = [Note("These are the training points, which flatter the fit. Get test points:")]
            head += _test_set_buttons(snapshot)
        elif task != "novelty":
            head = [Select("on", "Score on", options.choice("on", [*SETS]), [*SETS.items()])]
        if task == "classes":
            parts = [classes.draw(snapshot, options, on_test), bayes.draw(snapshot, options)]
        else:
            parts = [regression.draw(snapshot, on_test) if task == "regression" else _new(snapshot)]
        blocks = [*head, *(block for part in parts for block in part.blocks)]
        if len(snapshot.training.test):
            blocks += [Note(phrases.counted(len(snapshot.training.test), "test point"), "heading")]
            blocks += _test_set_buttons(snapshot)
        if snapshot.state != "solved":
            blocks.append(Note("The fit is not solved, so these figures may change.", "warning"))
        return Drawing(
            blocks,
            overlay=[drawn for part in parts for drawn in part.overlay],
            numbers={name: value for part in parts for name, value in part.numbers.items()},
        )

    def act(self, snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
        if action in TEST_SET_EDITS:
            return edits.apply(snapshot.scene, TEST_SET_EDITS[action])
        if action not in classes.CURVES:
            return super().act(snapshot, options, action, value)
        place, on_test = checked(Place, value), _on_test(snapshot, options)
        return options.changed(threshold=classes.threshold_near(snapshot, on_test, action, place))


def _on_test(snapshot: Snapshot, options: Options) -> bool:
    return len(snapshot.training.test) > 0 and options.choice("on", [*SETS]) == "test"


def _test_set_buttons(snapshot: Snapshot) -> list[Block]:
    scene = snapshot.scene
    if len(snapshot.training.test):
        actions = [("give_back", "Train on them"), ("drop", "Remove them")]
    else:
        actions = [("split", f"Hold out {HELD_OUT:.0%}")] if len(scene.data) > 1 else []
    if presets.can_draw_more(scene):
        actions.append(("fresh", f"Draw {FRESH} fresh"))
    return [Buttons(actions), TestFileButton("Open a test file…")] if len(scene.data) else []


def _new(snapshot: Snapshot) -> Drawing:
    """One-class: the share that is called new. The fit ignores classes, but the reader need not."""
    training, data, predictor = snapshot.training, snapshot.scene.data, snapshot.predictor
    assert predictor is not None
    sets = [(training.train, predictor.predicted), (training.test, training.test_predicted)]
    overall = [metrics.share(called < 0) for _, called in sets]

    def by_class(label: int) -> list[str]:
        members = (called[data.labels[rows.indices] == label] for rows, called in sets)
        return [percent(metrics.share(called < 0)) for called in members]

    rows = [[data.class_names[label], *by_class(label)] for label in np.unique(data.labels)]
    blocks = [
        Facts([("Training, outside", percent(overall[0])), ("Test, outside", percent(overall[1]))]),
        *([Table(["Outside", "Training", "Test"], rows)] if len(rows) > 1 else []),
        Note("ν caps the share of training points outside. It promises nothing of new points."),
    ]
    return Drawing(blocks, numbers={"test_outside_share": overall[1]})


VIEW = Evaluate()
