import numpy as np
import pytest

from svm_core.errors import InputError
from svm_core.scene.dataset import Dataset
from svm_core.scene.edits import apply
from svm_core.scene.presets import PRESETS, preset_scene
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import solved

EIGHT = preset_scene({"name": "eight"})


def test_edits_make_new_scenes_and_leave_the_old_one():
    before = EIGHT.data.X.copy(), EIGHT.data.labels.copy()
    assert apply(EIGHT, {"op": "move", "index": 1, "to": [7, 8]}).data.X[1].tolist() == [7, 8]
    assert apply(EIGHT, {"op": "flip", "index": 0}).data.labels[0] == 0
    assert apply(EIGHT, {"op": "erase", "index": 0}).data.X[0].tolist() == [3, -1]
    assert apply(EIGHT, {"op": "shift", "by": [10, 0]}).data.X[0].tolist() == [13, 1]
    assert apply(EIGHT, {"op": "stretch", "by": [1, 10]}).data.X[0].tolist() == [3, 10]
    assert apply(EIGHT, {"op": "clear"}).data.X.shape == (0, 2)
    np.testing.assert_equal((EIGHT.data.X, EIGHT.data.labels), before)


@pytest.mark.parametrize(
    "request_",
    [
        {"op": "erase", "index": 8},
        {"op": "move", "index": 0, "to": [1e55, 0]},
        {"op": "add", "points": [[0, 0, 1]] * 20_000},
        {"op": "add", "points": [["1/3", "1/3", 1]] * 51},
        {"op": "set", "values": {"sigma": "wide"}},
        {"op": "set", "values": {"kernel": ["rbf"]}},
        {"op": ["add"]},
    ],
    ids=lambda request: str(request)[:40],
)
def test_bad_edits_are_refused(request_):
    with pytest.raises(InputError):
        apply(EIGHT, request_)


@pytest.mark.parametrize("name", PRESETS)
def test_each_preset_opens_at_settings_that_suit_it(name):
    snapshot = solved(preset_scene({"name": name}))
    assert snapshot.state == "solved"
    train, predicted = snapshot.training.train, snapshot.predictor.predicted
    if name == "wave":
        assert np.std(predicted - train.target) < 0.3 * np.std(train.target)
    elif name != "line":  # no threshold separates it, which is what it is for
        assert np.mean(predicted != train.target) <= 0.2


def test_a_preset_keeps_the_views_modes_but_not_their_places():
    scene = EIGHT.with_options({"compare.rival": "logistic", "margin.start": [1, 2]})
    assert apply(scene, {"op": "preset", "name": "xor"}).options == {"compare.rival": "logistic"}


def test_equal_axes_give_way_only_to_very_different_ranges():
    left, right, bottom, top = EIGHT.visible(2.0)
    assert right - left == pytest.approx(2 * (top - bottom))
    salaries = Scene(Dataset.of([[20, 15_000], [60, 150_000]], [1, -1])).framed()
    assert not salaries.equal_axes and salaries.visible(2.0) == salaries.window
    assert Scene(Dataset.of([[5, 1], [5, 9]], [1, -1])).framed().equal_axes
