import csv
import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics
from sklearn.svm import SVC

from svm_core.errors import InputError
from svm_core.render.blocks import Chart
from svm_core.render.phrases import percent
from svm_core.render.pin_table import PinTable, pin_blocks, pins_csv
from svm_core.render.pinning import pinned
from svm_core.scene import edits
from svm_core.scene.saving import plain, to_link, unpack
from svm_core.scene.snapshot import solved
from tests.views.opened import edited

MOONS = edited({"name": "moons", "n": 60, "noise": 0.6}, {"op": "fresh-test", "n": 300})


def pin(scene, **values):
    return pinned(solved(edits.apply(scene, {"op": "set", "values": values})))


def shown(kind, scene):
    return next(block for block in pin_blocks(solved(scene)) if isinstance(block, kind))


def reopened(link):
    return unpack(link.strip().removeprefix("scene="))


def test_a_pin_keeps_scikit_learns_numbers_through_a_link_and_gives_its_settings_back():
    scene = reopened(to_link(pin(pin(MOONS, C=3, gamma=2), kernel="linear")))
    X, y, test = MOONS.data.X, MOONS.data.labels, MOONS.data.test
    peer = SVC(C=3, gamma=2, tol=1e-9).fit(X[~test], y[~test])
    area = metrics.roc_auc_score(y[test], peer.decision_function(X[test]))
    errors = [percent(1 - peer.score(X[rows], y[rows])) for rows in (~test, test)]
    curved, straight = shown(PinTable, scene).rows
    assert curved.cells == [str(len(peer.support_)), *errors, f"{area:.3f}"]
    assert (curved.current, straight.current, curved.remark) == (False, True, "")
    line = next(mark for mark in shown(Chart, scene).marks if (mark.label or "").startswith("A: "))
    assert np.trapezoid(line.data["y"], line.data["x"]) == pytest.approx(area, abs=0.003)
    recalled = edits.apply(scene, {"op": "set", "values": plain(scene.pins[0].figures.settings)})
    assert [row.current for row in shown(PinTable, recalled).rows] == [True, False]


def test_letters_stay_and_the_three_newest_are_drawn_each_in_its_own_look():
    scene = edited({"name": "eight"})
    for _ in range(4):
        scene = pin(scene)
    assert [(each.letter, each.look) for each in scene.pins] == [
        *zip("ABCD", (None, 1, 2, 0), strict=True)
    ]
    scene = pin(edits.apply(scene, {"op": "unpin", "index": 1}))
    scene = edits.apply(scene, {"op": "draw-pin", "index": 0})
    assert [(each.letter, each.look) for each in scene.pins] == [
        *zip("ACDE", (2, None, 0, 1), strict=True)
    ]
    for _ in range(16):
        scene = pin(scene)
    with pytest.raises(InputError, match="At most 20"):
        pin(scene)
    for _ in range(8):
        scene = pin(edits.apply(scene, {"op": "unpin", "index": 3}))
    assert len({each.letter for each in scene.pins}) == 20 and scene.pins[0].letter == "A"


@pytest.mark.parametrize(
    ("change", "remark"),
    [
        ({"op": "project", "across": 1}, ""),
        ({"op": "flip", "index": 0}, "other data: 60 points, 2 features"),
        ({"op": "preset", "name": "iris"}, "other data: 60 points, 2 features"),
        ({"op": "fresh-test"}, "other test points"),
    ],
)
def test_a_row_is_marked_if_it_was_fitted_on_other_data(change, remark):
    scene = edits.apply(pin(MOONS), change)
    assert shown(PinTable, scene).rows[0].remark == remark
    assert bool(scene.pins[0].curves) == (change["op"] != "preset")


def test_any_number_of_features_classes_and_tasks_share_the_table_and_its_csv():
    many = {"op": "project", "features": [0, 1, 2, 3], "picture": "score"}
    scene = pin(edited({"name": "iris"}, {"op": "split"}, many), kernel="-(-dot) + 1")
    scene = pin(replace(edited({"name": "wave"}), pins=scene.pins))
    scene = replace(scene, pins=(replace(scene.pins[0], label="=1+1"), scene.pins[1]))
    iris, wave = csv.DictReader(io.StringIO(pins_csv(solved(scene))))
    assert not scene.pins[0].curves and len(scene.pins[0].figures.roc) > 2
    assert (iris["features"], iris["test_rows"], iris["differs"]) == ("4", "45", "other data")
    assert (iris["fit"], iris["kernel"]) == ("'=1+1", "'-(-dot) + 1")
    assert float(iris["test_auc"]) > 0.95 and iris["train_rmse"] == ""
    misses = solved(scene).predictor.predicted - scene.data.X[:, 1]
    assert float(wave["train_rmse"]) == pytest.approx(np.sqrt(np.mean(misses**2)))
    assert (wave["epsilon"], wave["differs"]) == ("0.3", "")


def test_pins_that_were_saved_with_only_a_boundary_open():
    scene = reopened((Path(__file__).parents[1] / "scene/golden/tuning/pins.link").read_text())
    rows = shown(PinTable, pin(scene)).rows
    assert [(row.letter, row.look, row.can_recall) for row in rows] == [
        ("A", 0, False),
        ("B", 1, False),
        ("C", 2, True),
    ]
    assert scene.pins[1].label == "Linear kernel, C = 0.1" and scene.pins[1].curves


def test_the_roc_figure_names_every_curve_and_its_rows():
    scene = MOONS
    for C in (1, 2, 3, 4):
        scene = pin(scene, C=C)
    _, thin, *drawn = shown(Chart, scene).caption
    assert thin.startswith("A (thin; ") and "C = 1," in thin and len(drawn) == 3
    assert f"AUC {scene.pins[3].figures.auc:.3f} on the test points" in drawn[-1]


def test_two_pins_of_one_look_are_refused():
    scene = pin(pin(edited({"name": "eight"})))
    twins = replace(scene, pins=(scene.pins[0], replace(scene.pins[1], look=0)))
    with pytest.raises(InputError, match="same letter or look"):
        reopened(to_link(twins))
