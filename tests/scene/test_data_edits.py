"""Test rows, many classes and many features, from the edit to the fit."""

from functools import reduce

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from svm_core.errors import InputError
from svm_core.scene.edits import apply
from svm_core.scene.presets import is_unedited, preset_scene
from svm_core.scene.snapshot import snapshots, solved

ALL = {"op": "project", "features": [0, 1, 2, 3]}


def edited(name, *edits):
    return reduce(apply, edits, preset_scene({"name": name}))


def test_test_rows_reach_neither_the_solver_nor_the_scaler():
    plain = edited("moons", {"op": "set", "values": {"standardize": True}})
    tested = apply(plain, {"op": "add", "points": [[500, -900, 1]] * 5, "test": True})
    before, after = solved(plain), solved(tested)
    assert np.array_equal(before.fit.alpha, after.fit.alpha)
    assert np.array_equal(before.scaling.mean, after.scaling.mean)
    assert len(after.training.test_predicted) == 5


def test_a_split_is_seeded_stratified_and_can_be_given_back():
    split = {"op": "split", "fraction": 0.2, "seed": 3}
    data = edited("iris", split).data
    assert np.bincount(data.labels[data.test]).tolist() == [10, 10, 10]
    assert np.array_equal(data.test, edited("iris", split).data.test)
    assert not np.array_equal(data.test, edited("iris", {**split, "seed": 4}).data.test)
    assert not edited("iris", split, {"op": "split", "fraction": 0}).data.test.any()


def test_fresh_points_are_new_and_come_only_from_an_unedited_preset():
    scene = edited("moons", {"op": "fresh-test"}, {"op": "fresh-test"})
    assert scene.data.test.sum() == 400 and len(np.unique(scene.data.X, axis=0)) == 600
    assert is_unedited(scene) and len(apply(scene, {"op": "drop-test"}).data) == 200
    for other in (edited("moons", {"op": "flip", "index": 0}), edited("iris")):
        with pytest.raises(InputError, match="Hold some points out"):
            apply(other, {"op": "fresh-test"})


def test_an_edit_refits_only_the_machines_that_it_touches():
    before = solved(edited("three"))
    moved = apply(before.scene, {"op": "move", "index": 0, "to": [0, 0]})
    *_, after = snapshots(moved, before.predictor)
    pairs = zip(before.predictor.machines, after.predictor.machines, strict=True)
    assert [old.fit is new.fit for old, new in pairs] == [False, False, True]


def test_many_test_rows_are_predicted_in_slices_before_the_fit_is_called_solved():
    scene = preset_scene({"name": "moons", "n": 3000, "noise": 3})
    scene = apply(scene, {"op": "fresh-test", "n": 17_000})
    *waiting, last = snapshots(scene)
    assert waiting[-1].predictor.converged and {s.state for s in waiting} == {"solving"}
    assert last.state == "solved"
    whole = last.predictor.decisions(last.training.test.X)
    assert last.training.test_decisions == pytest.approx(whole, abs=1e-9)


def test_classes_come_and_go():
    scene = edited("eight", {"op": "add", "points": [[0, 5, 3]]})
    assert scene.data.class_names == ("Pink", "Green", "Blue", "Orange")
    assert solved(scene).predictor.classes.tolist() == [0, 1, 3]
    assert apply(scene, {"op": "flip", "index": 8}).data.labels[8] == 0
    assert len(apply(scene, {"op": "classes", "count": 2}).data) == 8
    with pytest.raises(InputError, match="Point 1"):
        apply(scene, {"op": "add", "points": [[0, 0, 10]]})


def test_the_fit_follows_the_axes_only_while_it_is_on_just_those():
    assert edited("iris", {"op": "project", "across": 0}).inputs == [0, 3]
    assert edited("iris", {"op": "project", "across": 3}).axes == [3, 2]
    assert edited("iris", ALL, {"op": "project", "across": 0}).inputs == [0, 1, 2, 3]
    with pytest.raises(InputError, match="only 4 columns"):
        edited("iris", {"op": "project", "features": [7]})


def test_a_slice_edits_two_features_and_holds_the_rest_at_its_anchor():
    scene = edited("iris", ALL, {"op": "move", "index": 0, "to": [9, 8]})
    assert scene.data.X[0].tolist() == [5.1, 3.5, 9, 8]
    add = {"op": "add", "points": [[1, 2, 0]]}
    assert apply(scene, add).data.X[-1] == pytest.approx([*scene.data.X[:, :2].mean(axis=0), 1, 2])
    picked = apply(scene, {"op": "project", "anchor": 0})
    assert apply(picked, add).data.X[-1].tolist() == [5.1, 3.5, 1, 2]
    assert solved(picked).embed(np.array([[1.0, 2]])).tolist() == [[5.1, 3.5, 1, 2]]


def test_the_score_picture_puts_every_point_at_its_true_f():
    score = {"op": "project", "picture": "score", "machine": 2}
    scene = edited("penguins", ALL, {"op": "split"}, score)
    data, places = scene.data, solved(scene).places
    X = StandardScaler().fit(data.X[~data.test]).transform(data.X)
    pair = ~data.test & (data.labels > 0)
    peer = SVC(kernel="linear", tol=1e-9).fit(X[pair], data.labels[pair])
    assert places[:, 0] == pytest.approx(peer.decision_function(X), abs=1e-4)
    assert abs(np.corrcoef(places[~data.test].T)[0, 1]) < 1e-9 and places[:, 1].std() > 0.5
    with pytest.raises(InputError, match="Switch to the slice"):
        apply(scene, {"op": "move", "index": 0, "to": [0, 0]})


def test_regression_takes_the_vertical_axis_as_its_target_and_loses_no_label():
    scene = edited("iris", ALL, {"op": "set", "values": {"model": "svr"}})
    X = scene.data.X
    peer = SVR(kernel="linear", tol=1e-9).fit(X[:, :3], X[:, 3])
    assert solved(scene).fit.values == pytest.approx(peer.predict(X[:, :3]), abs=1e-4)
    back = apply(scene, {"op": "set", "values": {"model": "svc"}})
    assert len(solved(back).predictor.machines) == 3


def test_an_infeasible_nu_stops_and_names_the_limit():
    snapshot = solved(edited("imbalanced", {"op": "set", "values": {"model": "nu"}}))
    assert snapshot.state == "stopped" and "0.12" in snapshot.training.refusal
