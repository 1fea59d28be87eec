import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

from svm_core.render.blocks import Table
from svm_core.render.live_numbers import fit_numbers
from svm_core.scene import edits
from tests.views.opened import Open, actions, edited, first, words

MOONS = edited({"name": "moons", "n": 60, "noise": 0.6}, {"op": "fresh-test", "n": 100})


def counts(drawing):
    rows = [row for row in first(Table, drawing).rows if row[0] != "Precision"]
    return [[int(cell) for cell in row[1 : len(rows) + 1]] for row in rows]


@pytest.mark.parametrize("threshold", [0, 0.7])
@pytest.mark.parametrize("on", ["test", "training"])
def test_the_figures_and_the_line_follow_the_threshold(on, threshold):
    opened = Open("evaluate", MOONS, {"threshold": threshold, "on": on}, standardize=True)
    drawing, predictor, rows = (
        opened.draw(),
        opened.snapshot.predictor,
        MOONS.data.test == (on == "test"),
    )
    truth, values = MOONS.data.labels[rows], predictor.decisions(MOONS.data.X[rows])[:, 0]
    called = values >= threshold
    assert counts(drawing) == metrics.confusion_matrix(truth, called).tolist()
    assert drawing.numbers["precision"] == pytest.approx(metrics.precision_score(truth, called))
    assert drawing.numbers["recall"] == pytest.approx(metrics.recall_score(truth, called))
    assert drawing.numbers["auc"] == pytest.approx(metrics.roc_auc_score(truth, values))
    assert len(drawing.overlay) == (1 if threshold else 0)
    for mark in drawing.overlay:
        line = np.column_stack([mark.data["x"], mark.data["y"]])
        on_line = predictor.decisions(line[np.isfinite(line[:, 0])])
        assert len(on_line) > 10 and on_line == pytest.approx(threshold, abs=0.02)


@pytest.mark.parametrize(
    ("chart", "place", "reached"),
    [
        ("roc", [-1, -1], {"recall": 0, "false_alarms": 0}),
        ("roc", [2, 2], {"recall": 1, "false_alarms": 1}),
        ("precision_recall", [0.5, 1], {"recall": 0.5}),
    ],
)
def test_dragging_reaches_the_nearest_point_of_a_curve(chart, place, reached):
    numbers = Open("evaluate", Open("evaluate", MOONS).act(chart, place)).draw().numbers
    assert {name: numbers[name] for name in reached} == pytest.approx(reached, abs=0.05)


def test_the_buttons_make_and_unmake_a_test_set():
    opened = Open("evaluate", "moons")
    assert "flatter" in words(opened.draw()) and actions(opened.draw()) == ["split", "fresh"]
    split = Open("evaluate", opened.act("split"))
    assert np.sum(counts(split.draw())) == 12 and not split.act("give_back").data.test.any()
    assert len(Open("evaluate", opened.act("fresh")).act("drop").data) == 40
    moved = edits.apply(opened.scene, {"op": "move", "index": 0, "to": [9, 9]})
    assert actions(Open("evaluate", moved).draw()) == ["split"]


@pytest.mark.parametrize("way", ["ovo", "ovr"])
def test_many_classes_have_one_table_and_the_chosen_machines_curves(way):
    scene = edited({"name": "iris"}, {"op": "split"}, {"op": "project", "machine": 2})
    opened = Open("evaluate", scene, multi_class=way)
    drawing, test = opened.draw(), opened.snapshot.training.test
    assert drawing.numbers["error_rate"] == fit_numbers(opened.snapshot)["test_error"]
    expected = metrics.confusion_matrix(test.target, opened.snapshot.training.test_predicted)
    assert counts(drawing) == expected.tolist()
    by_class = [block for block in drawing.blocks if isinstance(block, Table)][1]
    assert by_class.rows[0] == ("A: setosa", "100%", "100%")
    own = test.target >= (1 if way == "ovo" else 0)
    values = opened.snapshot.predictor.decisions(test.X[own])[:, 2]
    assert drawing.numbers["auc"] == pytest.approx(
        metrics.roc_auc_score(test.target[own] == 2, values)
    )


def test_test_points_of_one_class_have_no_curve():
    scene = edited({"name": "eight"}, {"op": "add", "points": [[5, 0, 1]], "test": True})
    opened = Open("evaluate", scene)
    assert "need points of both" in words(opened.draw())
    assert opened.act("roc", [0.5, 0.5]).options["evaluate.threshold"] == 0


def test_regression_and_one_class():
    opened = Open("evaluate", edited({"name": "wave"}, {"op": "split"}))
    test, predictor = opened.snapshot.training.test, opened.snapshot.predictor
    expected = metrics.r2_score(test.target, predictor.predict(test.X))
    assert opened.draw().numbers["test_r2"] == pytest.approx(expected)

    opened = Open("evaluate", MOONS, model="one-class", nu=0.2)
    outside = opened.snapshot.predictor.predict(MOONS.data.X[60:]) < 0
    assert opened.draw().numbers["test_outside_share"] == outside.mean() > 0


def test_the_bayes_boundary_is_shown_while_the_points_are_the_presets():
    def shown(*messages):
        scene = edited({"name": "overlap", "n": 20}, *messages)
        return Open("evaluate", scene, {"bayes": True}).draw()

    nudged = shown({"op": "fresh-test"}, {"op": "move", "index": 0, "to": [0, 0]})
    assert nudged.numbers["bayes_error"] == pytest.approx(0.1587, abs=1e-4)
    line, swapped = nudged.overlay[0].data, shown({"op": "project", "across": 1}).overlay[0].data
    assert np.array_equal(line["x"], swapped["y"], equal_nan=True)
    for change in ([{"op": "flip", "index": n} for n in range(5)], [{"op": "shift", "by": [1, 0]}]):
        assert not shown(*change).overlay and "bayes_error" not in shown(*change).numbers


def test_the_bayes_boundary_stays_when_fresh_points_become_training_points():
    scene = edited({"name": "overlap"})
    for action in ("split", "fresh", "fresh", "give_back"):
        scene = Open("evaluate", scene).act(action)
    assert len(scene.data) == 520 and Open("evaluate", scene, {"bayes": True}).draw().overlay


def test_new_test_points_are_scored_whatever_was_chosen_before():
    chosen = Open("evaluate", MOONS, {"on": "training"})
    for bare in (chosen.act("drop"), edits.apply(chosen.scene, {"op": "preset", "name": "xor"})):
        opened = Open("evaluate", Open("evaluate", bare).act("split"))
        assert np.sum(counts(opened.draw())) == len(opened.snapshot.training.test)


def test_leave_one_out_is_within_its_bound_and_needs_no_test_points():
    opened = Open(
        "evaluate", edited({"name": "moons", "n": 40, "noise": 0.6}), {"on": "leave_one_out"}
    )
    data, numbers = opened.scene.data, opened.draw().numbers
    peer = SVC(C=10, gamma=0.5 / 0.8**2, tol=1e-8)
    missed = cross_val_predict(peer, data.X, data.labels, cv=LeaveOneOut()) != data.labels
    assert 0 < numbers["loo_error"] == pytest.approx(missed.mean())
    assert numbers["loo_bound"] == len(peer.fit(data.X, data.labels).support_) / 40
