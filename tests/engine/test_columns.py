"""The roles of a table's columns. A change changes only what it names."""

import numpy as np
import pytest

from svm_core.errors import InputError
from svm_core.scene import saving
from svm_core.views import columns, predict, weights
from tests.engine.test_importing import patients, table
from tests.engine.visiting import Visitor


@pytest.fixture
def visitor():
    visitor = Visitor().open(patients())
    visitor.do("split")
    return visitor


def classes(scene):
    return np.take(scene.data.class_names, scene.data.labels).tolist()


def test_the_green_class_changes_nothing_else(visitor):
    visitor.do("flip", index=1)
    before = visitor.do("set", values={"class_weights": [5, 1], "C": 3})
    after = visitor.choose("ill")
    assert after.data.class_names == ("well", "ill") and classes(after) == classes(before)
    assert np.array_equal(after.data.test, before.data.test) and after.inputs == before.inputs
    assert (after.settings.class_weights, after.settings.C) == ((1, 5), 3)


def test_another_label_and_back_keeps_flips_and_the_test_set(visitor):
    before = visitor.do("flip", index=1)
    assert visitor.role("ward", "label").data.class_names == ("east", "north", "west")
    assert visitor.features == ["age", "pay"]
    after = visitor.role("outcome", "label")
    assert classes(after) == classes(before) and after.inputs == before.inputs
    assert np.array_equal(after.data.test, before.data.test)


def test_a_regression_and_back_restores_the_price_the_axes_and_the_rows(visitor):
    visitor.do("project", picture="slice", across=2, up=1)
    before = visitor.do("set", values={"C": 3})
    settings = visitor.do("learn", task="regression").settings
    assert (settings.C, settings.epsilon, visitor.features) == (10, 1, ["pay", "ward"])
    settings = visitor.role("pay", "label").settings
    assert (settings.C, settings.epsilon, visitor.axes) == (10_000, 1000, ["age", "pay"])
    with pytest.raises(InputError, match="“pay” is the target"):
        visitor.do("project", across=2)
    after = visitor.do("learn", task="classes")
    assert (after.settings.C, after.axes, after.inputs) == (3, before.axes, before.inputs)
    assert classes(after) == classes(before) and np.array_equal(after.data.test, before.data.test)


def test_only_a_gap_in_a_fitted_column_costs_a_row_and_the_mean_is_the_training_rows(visitor):
    assert visitor.solved().skipped.sum() == 6
    filled, data = visitor.solved(fill_gaps=True), visitor.scene.data
    assert not filled.skipped.any() and "Filled in the training mean for 6 rows" in visitor.panel
    gap = filled.scaling.undo(filled.scaling.apply(filled.features(data.X[:1])))[0, 0]
    assert gap == pytest.approx(np.nanmean(data.X[~data.test, 1]))
    visitor.do("set", values={"fill_gaps": False})
    visitor.role("age", "unused")
    assert not visitor.solved().skipped.any() and "gap" not in visitor.panel


def test_a_threshold_comes_from_the_training_rows_and_its_column_is_no_feature(visitor):
    data = visitor.role("pay", "label").data
    assert data.label.above == np.median(data.X[~data.test, 2]) and "pay" not in visitor.features
    assert np.array_equal(
        visitor.do("label", column=2, above="5e4").data.labels, data.X[:, 2] > 5e4
    )
    with pytest.raises(InputError, match="That leaves one class"):
        visitor.do("label", column=2, above=5)


def test_a_feature_that_restates_a_new_label_is_left_out():
    u, v = np.random.default_rng(0).normal(size=(2, 30)).round(2)
    visitor = Visitor().open(table("u,v,inches,cm,class", u, v, u + v, 2.54 * (u + v), "ab" * 15))
    visitor.role("cm", "label")
    assert visitor.features == ["u", "v"] and dict(visitor.scene.source.reasons) == {
        2: "restates cm"
    }


def test_a_code_can_be_a_category_or_a_weight_and_a_number_again():
    u, code = np.random.default_rng(0).normal(size=30).round(2), [7, 2, 5] * 10
    visitor = Visitor().open(table("u,code,class", u, code, np.where(u > 0, "a", "b")))
    assert visitor.role("code", "category").projection.picture == "score"
    assert visitor.solved().feature_names == ("u", "code=2", "code=5", "code=7")
    assert "code=5" in str(visitor.drawing(weights.VIEW).blocks[0].marks)
    assert visitor.role("code", "weight").data.weights.tolist() == code
    data = visitor.role("code", "feature").data
    assert data.X[:, 1].tolist() == code and (data.weights == 1).all()
    with pytest.raises(InputError, match="A weight is a number from 0"):
        visitor.role("u", "weight")


def test_a_slice_holds_a_category_at_its_commonest_level(visitor):
    data = visitor.do("project", picture="slice").data
    commonest = np.bincount(data.X[~data.test, 3].astype(int)).argmax()
    assert visitor.do("add", points=[[40, 40, 1]]).data.X[-1, 3] == commonest
    assert visitor.solved().embed(np.zeros((1, 2)))[0, 2:].tolist() == np.eye(3)[commonest].tolist()
    visitor.do("project", hold=[3, (int(commonest) + 1) % 3])
    assert visitor.do("add", points=[[40, 40, 1]]).data.X[-1, 3] == (commonest + 1) % 3
    with pytest.raises(InputError, match="A slice needs a column of numbers"):
        visitor.do("project", across=3)


def test_classes_that_came_from_no_column_are_kept_as_one():
    visitor = Visitor()
    species = classes(visitor.do("preset", name="iris"))
    visitor.do("label", column=0, above="mean")
    assert classes(visitor.role("class", "label")) == species


def test_clearing_ends_a_line_and_takes_a_files_names(visitor):
    scene = visitor.do("clear")
    assert not scene.private and "age" not in saving.to_json(scene).replace("page", "")
    visitor.do("preset", name="line")
    assert visitor.do("clear").inputs == [0, 1]


@pytest.mark.parametrize("seed", range(6))
def test_any_run_of_choices_keeps_the_rows_and_can_be_saved_and_drawn(visitor, seed):
    random, rows = np.random.default_rng(seed), visitor.scene.data
    visitor.do("ask", row={"ward": "west"})
    for _ in range(30):
        column, other = random.integers(5, size=2).tolist()
        choices = [each for b in visitor.drawing().blocks for _, each in getattr(b, "choices", ())]
        request = random.choice(
            [
                {"op": "role", "column": column, "role": str(role)}
                for role in random.choice(["label", "feature", "category", "weight", "unused"], 3)
            ]
            + [
                {"op": "project", "across": column, "up": other, "picture": "slice"},
                {"op": "flip", "index": column},
                random.choice(choices),
            ]
        )
        try:
            scene = visitor.do(**request)
        except InputError:
            continue
        data = scene.data
        assert np.array_equal(data.test, rows.test) and data.X.shape == rows.X.shape
        assert not {*scene.inputs} & {*data.reserved, scene.target_column}
        assert scene.projection.picture == "score" or not any(data.levels[c] for c in scene.axes)
        text = saving.to_json(scene)
        assert saving.to_json(saving.from_json(text.encode())) == text
        assert np.isfinite(visitor.solved().places).all()
        assert visitor.drawing(predict.VIEW).blocks and visitor.drawing(columns.VIEW).blocks
        visitor.export("csv")
