"""The CSV loads back whole, and the script repeats the fit or says why it does not."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from svm_core import read_dataset, read_points
from svm_core.engine import script
from svm_core.engine.exports import EXPORTS
from svm_core.errors import InputError
from svm_core.scene.dataset import Dataset
from svm_core.scene.projection import Projection
from svm_core.scene.scene import Scene
from svm_core.scene.settings import Settings
from svm_core.scene.snapshot import solved
from tests.engine.visiting import Visitor

COLUMNS = ["=mass", 'it\'s "long"\n', "Größe", "weight"]


def scene_of(classes=2, weighted=True, features=(0, 1, 3), **settings):
    random, labels = np.random.default_rng(3), np.arange(48) % classes
    data = Dataset.of(
        random.normal(size=(48, 4)) + labels[:, None] * [1, -1, 0, 1] + 2,
        labels,
        weights=random.choice([0, 0.5, 1, 1, 3], 48) if weighted else None,
        test=np.arange(48) % 5 == 0,
        column_names=COLUMNS,
        class_names=["oak", "-ash", "elm"][:classes],
    )
    return Scene(data, Settings(**settings), Projection(features=features))


def exported(kind, scene):
    return EXPORTS[kind][1](solved(scene))


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


@pytest.mark.parametrize("classes", [2, 3])
def test_the_csv_loads_back_whole(classes):
    scene = scene_of(classes)
    loaded = Visitor().open(exported("csv", scene)).scene
    columns = [*loaded.inputs, loaded.data.column_names.index(COLUMNS[2])]
    np.testing.assert_array_equal(loaded.data.X[:, columns], scene.data.X[:, [0, 1, 3, 2]])
    assert loaded.data.class_names == scene.data.class_names
    for name in ("labels", "weights", "test"):
        np.testing.assert_array_equal(getattr(loaded.data, name), getattr(scene.data, name), name)


def test_the_csv_holds_each_rows_results():
    snapshot = solved(scene_of())
    rows = rows_of(EXPORTS["csv"][1](snapshot))
    assert [float(row["f(x)"]) for row in rows] == approx(snapshot.values)
    assert [float(r["alpha"]) for r in rows if r["split"] == "train"] == approx(snapshot.fit.alpha)
    assert {row["alpha"] + row["status"] for row in rows if row["split"] == "test"} == {""}

    many = solved(scene_of(3))
    predicted = many.predictor.predict(many.scene.data.X[:, many.scene.inputs])
    names = [row["predicted class"] for row in rows_of(EXPORTS["csv"][1](many))]
    assert names == [["oak", "'-ash", "elm"][index] for index in predicted]


def test_a_regression_loads_back_with_its_target():
    scene = scene_of(model="svr")
    data, train = read_dataset(exported("csv", scene).encode()), ~scene.data.test
    assert (data.label_name, data.y.tolist()) == (COLUMNS[1], scene.data.X[train, 1].tolist())
    np.testing.assert_array_equal(data.X_test, scene.data.X[~train][:, scene.inputs])


def test_read_points_leaves_test_rows_out():
    assert len(read_points(exported("csv", scene_of()).encode()).y) == 38


def test_without_a_fit_the_csv_has_blanks_and_there_is_no_script():
    xor = Dataset.of([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1])
    scene = Scene(xor, Settings(hard=True))
    assert {row["alpha"] + row["f(x)"] for row in rows_of(exported("csv", scene))} == {""}
    with pytest.raises(InputError, match="no fit"):
        exported("script", scene)


def run(scene, capsys):
    names = {}
    exec(exported("script", scene), names)
    return names, capsys.readouterr().out


SCENES = {
    "linear": scene_of(weighted=False),
    "one feature": scene_of(features=(0,), kernel="rbf"),
    "hard": scene_of(kernel="rbf", hard=True),
    "poly, class weights": scene_of(kernel="poly", standardize=True, class_weights=(4.0,)),
    "pairs, balanced": scene_of(3, kernel="rbf", balanced=True, standardize=True),
    "rests": scene_of(3, multi_class="ovr", class_weights=(1.0, 2.0, 0.5)),
    "a class of weight 0": scene_of(3, class_weights=(0.0,), standardize=True),
    "nu": scene_of(3, model="nu", nu=0.4, kernel="rbf", class_weights=(2.0,)),
    "regression": scene_of(model="svr", kernel="rbf", epsilon=0.3, standardize=True),
    "nu-svr": scene_of(model="nu-svr", kernel="rbf", nu=0.4, C=2.0),
    "one-class": scene_of(model="one-class", kernel="rbf", sigma=2.0, nu=0.3),
    "lifted": scene_of(features=(0, 1), map="x, x2^2, x1*x2, x1^2+x2^2", standardize=True),
    "lifted line": scene_of(3, features=(0,), map="x, x1^2"),
    "typed": scene_of(3, kernel="exp(-dist1/sigma) + 0.5 linear", sigma=2.0),
    "min-max": scene_of(kernel="poly", min_max=True),
    "linear one-class": scene_of(model="one-class"),
}


@pytest.mark.parametrize("name", SCENES)
def test_the_script_repeats_the_fit(name, capsys):
    snapshot = solved(SCENES[name])
    names, out = run(snapshot.scene, capsys)
    assert f"support vectors: {len(snapshot.predictor.support)}\n" in out
    assert out.endswith("This agrees with SVM Lab.\n")
    elsewhere = np.random.default_rng(0).normal(2, 2, (200, len(snapshot.scene.inputs)))
    ours = snapshot.predictor.predict(elsewhere)
    assert names["model"].predict(elsewhere) == approx(ours, abs=1e-4)
    if snapshot.scene.settings.task.has_classes:
        errors = (snapshot.training.test_predicted != snapshot.training.test.target).sum()
        assert f"test errors: {errors}\n" in out


def table_with_categories_and_gaps():
    random, rows = np.random.default_rng(5), ['town,age,"it\'s",income,label']
    for n in range(60):
        town = (
            "far" if n == 0 else "void" if n in (1, 5) else random.choice(["Köln", "o'er", "x", ""])
        )
        age = "" if n % 7 == 0 else f"{random.normal(40 + 9 * (n % 2), 8):.1f}"
        flag, income = random.choice(["True", "False"]), random.normal(3e4, 5e3)
        rows.append(f"{town},{age},{flag},{income:.0f},{'ab'[n % 2]}")
    scene, order = Visitor().open("\n".join(rows)).scene, np.arange(60)
    return replace(scene, data=replace(scene.data, weights=1.0 * (order != 1), test=order % 5 == 0))


@pytest.mark.parametrize(
    "settings",
    [
        {"kernel": "rbf", "min_max": True, "fill_gaps": True},
        {"kernel": "poly", "standardize": True},
        {"kernel": "x6 z6 + 3 x2 z2 + rbf", "standardize": True, "fill_gaps": True},
    ],
    ids=str,
)
def test_the_script_codes_categories_and_fills_gaps(settings, capsys):
    scene = table_with_categories_and_gaps()
    snapshot = solved(replace(scene, settings=Settings(**settings)))
    names, out = run(snapshot.scene, capsys)
    assert out.endswith("This agrees with SVM Lab.\n")
    assert names["X"].shape[1] == 4 and "Köln" in names["X"][:, 0]
    test = snapshot.training.test
    assert snapshot.scaling.unseen
    assert names["prepare"].transform(names["X_test"]) == approx(snapshot.scaling.apply(test.X))


def unscaled(factor, **settings):
    scene = scene_of(weighted=False, **settings)
    return replace(scene, data=replace(scene.data, X=scene.data.X * [factor, 1, 1, 1]))


@pytest.mark.filterwarnings("ignore:Solver terminated early")
def test_the_script_says_when_svc_stops_early(capsys, monkeypatch):
    monkeypatch.setattr(script, "MAX_ITERATIONS", 100_000)
    _, out = run(unscaled(1e5), capsys)
    assert "SVC stopped early" in out
    assert "standardise the features" in " ".join(out.split())
    assert "agrees" in run(unscaled(1e5, standardize=True), capsys)[1]


def test_the_script_says_when_svc_ends_elsewhere(capsys):
    _, out = run(unscaled(300), capsys)
    assert "SVC's f differs" in out
    assert "single precision" in " ".join(out.split())
