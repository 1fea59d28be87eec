from dataclasses import replace

import numpy as np
import pytest

from svm_core.analysis.evaluation import validation
from svm_core.errors import InputError
from svm_core.model.formulations import FORMULATIONS
from svm_core.render import searching
from svm_core.render.blocks import Chart, Field, Fold, Select, Toggle
from svm_core.render.live_numbers import fit_numbers
from svm_core.render.view import Studied
from svm_core.scene import edits
from svm_core.scene.presets import preset_scene
from svm_core.scene.snapshot import solved
from svm_core.views.tune.settings_map import SettingsMap
from tests.views.opened import Open, actions, edited, first, words

SMALL = {"C": "0.1, 10", "nu": "0.2, 0.5", "sigma": "0.5, 2"}
TESTED = edited({"name": "moons", "n": 40, "noise": 0.6}, {"op": "fresh-test", "n": 100})


def folded(kind, drawing):
    inside = (each for block in drawing.blocks if isinstance(block, Fold) for each in block.blocks)
    return {block.option: block for block in inside if isinstance(block, kind)}


def used(opened, which=0):
    """After "Use the best", or "Use the simplest"."""
    return opened.act(actions(opened.draw())[which])


def test_the_search_stops_and_resumes_where_it_was(monkeypatch):
    monkeypatch.setattr(searching, "TURN", -1)
    monkeypatch.setattr(searching, "BETWEEN_FRAMES", -1)
    running = Open("tune", preset_scene({"name": "overlap", "n": 30, "seed": 77}))
    assert "stop" in actions(running.draw(Studied(running.study(slices=18))))
    stopped = Open("tune", running.act("stop"))
    assert stopped.view.study_key(*stopped.given) != running.view.study_key(*running.given)
    fits, train = [], validation.train_steps
    monkeypatch.setattr(validation, "train_steps", lambda *a, **k: fits.append(1) or train(*a, **k))
    waiting = stopped.draw()
    assert not fits and waiting.numbers["progress"] == 18 / 45 and "resume" in actions(waiting)
    assert Open("tune", stopped.act("resume")).draw().numbers["progress"] == 1
    assert len(fits) == 27


def test_using_a_cell_keeps_the_map():
    opened = Open("tune", "xor", {"y": "gamma", "gamma": "2^-3:2^1:3", "C": "1:100:3"}, hard=True)
    numbers = opened.draw().numbers
    for which, name in enumerate(("best", "simplest")):
        settings = used(opened, which).settings
        expected = numbers[f"{name}_c"], numbers[f"{name}_gamma"]
        assert (settings.price, 0.5 / settings.sigma**2) == pytest.approx(expected)
    clicked = Open("tune", opened.act("use C=100.0 gamma=0.125"))
    assert (clicked.scene.settings.price, clicked.scene.settings.sigma) == (100, 2)
    assert clicked.view.study_key(*clicked.given) == opened.view.study_key(*opened.given)
    shown = first(SettingsMap, clicked.draw())
    assert (shown.x.now, shown.y.now, shown.y.symbol) == (2, 0, "γ")
    assert all(cell.spread.startswith("±") for column in shown.cells for cell in column)
    for action in ("use C=0", "use 1", "use a=b"):
        with pytest.raises(InputError):
            opened.act(action)


@pytest.mark.parametrize(
    ("settings", "offered"),
    [
        ({"kernel": "poly"}, ["C", "degree", "scale", "coef0"]),
        ({"kernel": "exp(-dist1/sigma) + c"}, ["C", "sigma", "coef0", "gamma"]),
        ({"kernel": "linear", "model": "svr"}, ["C", "epsilon"]),
    ],
)
def test_any_two_parameters_can_be_searched(settings, offered):
    values = {"C": "1, 2", "degree": "1, 2", "scale": "1", "sigma": "1, 2", "gamma": "1, 2"}
    choices = folded(Select, Open("tune", "eight", values, **settings).draw())["x"].choices
    assert sorted(name for name, _ in choices) == sorted(offered)
    x, y = offered[-1], offered[0]
    numbers = Open("tune", "eight", {**values, "x": x, "y": y}, **settings).draw().numbers
    assert {f"best_{x}", "best_c"} <= set(numbers)


def test_five_digit_losses_fit_their_cells():
    scene = edited({"name": "wave"}, {"op": "stretch", "by": [1, 30000]})
    opened = Open("tune", scene, {"C": "1, 10^5", "sigma": "1, 2"})
    shown, best = first(SettingsMap, opened.draw()), opened.draw().numbers["best_score"]
    assert shown.title.endswith("RMSE, in units of 1000")
    texts = [cell.score for column in shown.cells for cell in column]
    assert max(map(len, texts)) == 4 and 1000 * min(map(float, texts)) == pytest.approx(
        best, rel=0.01
    )


def test_all_rows_are_used_unless_a_sample_is_chosen():
    """At a tiny C the class with one point more takes everything, which an even sample hides."""
    scene, grid = preset_scene({"name": "xor", "n": 1001}), {"C": "0.001, 1", "sigma": "0.2, 0.5"}
    assert len(Open("tune", scene, grid).study().searches.folds.sample) == 1001
    opened = Open("tune", Open("tune", scene, grid).act("sample", "600"))
    shown = opened.study().findings["error"].deciding.loss
    x, y = (getattr(first(SettingsMap, opened.draw()), axis) for axis in "xy")
    for (i, j), error in np.ndenumerate(shown):
        numbers = fit_numbers(solved(opened.act(f"use {x.settings[i]} {y.settings[j]}")))
        assert numbers["train_error"] == pytest.approx(error, abs=0.04)
    assert shown[0].min() > 0.45 and "600 of 1,001" in words(opened.draw())


def test_folds_and_repeats_are_typed():
    opened = Open("tune", Open("tune", "moons", SMALL, standardize=True).act("folds", "2^3"))
    assert opened.draw().numbers["folds"] == 8 and "standardised with those" in words(opened.draw())
    assert Open("tune", opened.act("repeats", "3")).study().fits == 4 * 8 * 3
    every = Open("tune", Open("tune", "eight", SMALL).act("folds", "Leave-one-out")).draw()
    assert every.numbers["folds"] == 8 and folded(Field, every)["folds"].value == "all"
    assert "score" not in folded(Select, every)
    for name, text in (("folds", "41"), ("folds", "2.5"), ("repeats", "inf"), ("seed", "-1")):
        with pytest.raises(InputError, match="whole number from"):
            opened.act(name, text)
    huge = Open("tune", "moons", {"repeats": 100, "folds": 10}).draw()
    assert "81,000 fits" in words(huge) and "repeats" in folded(Field, huge)


def test_typed_values_stay_as_typed_and_a_links_bad_ones_are_ignored():
    opened = Open("tune", Open("tune", "eight").act("C", " 1:100:3 "))
    assert folded(Field, opened.draw())["C"].value == "1:100:3"
    assert "tune.C" not in opened.act("C", "").options
    with pytest.raises(InputError, match="not a number"):
        opened.act("C", "1, ten")
    assert Open("tune", "eight", {"C": "1, ten", "folds": "x"}).study().fits == 9 * 4


@pytest.mark.parametrize("along", ["C", "sigma"])
def test_the_curves_are_those_of_the_fits_that_they_offer(along):
    opened = Open("tune", TESTED, {"mode": "curves", "along": along, **SMALL}, standardize=True)
    lines = {mark.label: mark.data for mark in first(Chart, opened.draw()).marks}
    assert len(lines["Cross-validation"]["x"]) == 2
    for at, value in enumerate(lines["Test"]["x"]):
        taken = opened.act("use", [1.2 * value, 0])
        assert taken.settings == replace(opened.scene.settings, **{along: value})
        numbers = fit_numbers(solved(taken))
        assert lines["Training"]["y"][at] == pytest.approx(100 * numbers["train_error"])
        assert lines["Test"]["y"][at] == pytest.approx(100 * numbers["test_error"])


def test_test_points_choose_only_when_called_a_validation_set():
    data = TESTED.data
    lying = replace(
        TESTED, data=replace(data, labels=np.where(data.test, 1 - data.labels, data.labels))
    )
    honest, misled = (Open("tune", scene, SMALL).draw() for scene in (TESTED, lying))
    assert honest.numbers == misled.numbers and not folded(Toggle, honest)["validation"].value

    opened = Open("tune", lying, {**SMALL, "validation": True})
    numbers = opened.draw().numbers
    assert "best_cv_error" not in numbers and numbers["best_score"] > 0.5
    assert fit_numbers(solved(used(opened)))["test_error"] == numbers["best_score"]


def test_the_score_decides_and_costs_no_new_fits():
    scene = preset_scene({"name": "imbalanced", "n": 100, "noise": 1.2})
    by = {s: Open("tune", scene, {"score": s, "C": "0.001, 100"}) for s in ("error", "auc")}
    assert len({opened.view.study_key(*opened.given) for opened in by.values()}) == 1
    assert by["error"].draw().numbers["best_score"] == pytest.approx(0.06)
    assert 0.6 < by["auc"].draw().numbers["best_score"] <= 1


def test_fresh_draws_give_the_mean_and_spread_of_the_test_error():
    scene, options = preset_scene({"name": "overlap", "n": 60}), {"mode": "learning", "draws": 8}
    drawing = Open("tune", scene, options).draw()
    lines = {mark.label: mark.data for mark in first(Chart, drawing).marks}
    assert list(lines["Test"]["x"]) == [10, 20, 60, 100, 200, 300]
    bayes_error = 15.87
    assert lines["Training"]["y"][0] < bayes_error < lines["Test"]["y"][0]
    assert lines["Test"]["y"][-1] == pytest.approx(bayes_error, abs=1.5)
    assert 100 * drawing.numbers["mean_test_score"] == pytest.approx(lines["Test"]["y"][2])
    assert 0.003 < drawing.numbers["test_score_spread"] < 0.04

    moved = edits.apply(scene, {"op": "move", "index": 0, "to": [0, 0]})
    lines = {m.label: m.data for m in first(Chart, Open("tune", moved, options).draw()).marks}
    assert "Test" not in lines and lines["Cross-validation"]["x"][-1] == 48


@pytest.mark.parametrize("mode", ["map", "curves", "learning"])
@pytest.mark.parametrize("model", FORMULATIONS)
def test_every_model_is_tuned_on_many_classes_and_features(model, mode):
    scene = edited({"name": "iris"}, {"op": "project", "features": [0, 1, 2, 3]})
    scene = replace(scene, data=scene.data.take(np.arange(0, 150, 5)))
    if mode == "curves":
        scene = edits.apply(scene, {"op": "split"})
    opened = Open("tune", scene, {"mode": mode, **SMALL}, model=model, kernel="rbf")
    numbers = opened.draw().numbers
    assert numbers["progress"] == 1
    if mode == "learning":
        assert numbers["mean_test_score"] < 0.8
    elif model == "one-class":
        assert "best_score" not in numbers and not actions(opened.draw())
    else:
        best = used(opened).settings
        assert numbers["best_score"] < 0.4
        assert (numbers.get("best_c", best.C), numbers.get("best_nu", best.nu)) == (best.C, best.nu)
