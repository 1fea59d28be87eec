from dataclasses import replace

import numpy as np
import pytest

from svm_core.analysis.evaluation import search
from svm_core.errors import InputError
from svm_core.render.blocks import Chart, Field, Toggle
from svm_core.render.live_numbers import fit_numbers
from svm_core.render.view import Studied
from svm_core.scene import edits
from svm_core.scene.presets import preset_scene
from svm_core.scene.snapshot import solved
from tests.views.opened import Open, actions, edited, first, words

SMALL = {"C": "0.1, 10", "nu": "0.2, 0.5", "sigma": "0.5, 2"}
TESTED = edited({"name": "moons", "n": 40, "noise": 0.6}, {"op": "fresh-test", "n": 100})


def test_the_search_stops_and_resumes_where_it_was(monkeypatch):
    running = Open("tune", preset_scene({"name": "overlap", "n": 30, "seed": 77}))
    assert "stop" in actions(running.draw(Studied(running.study(slices=20))))
    stopped = Open("tune", running.act("stop"))
    assert stopped.view.study_key(*stopped.given) != running.view.study_key(*running.given)
    fits, train = [], search.train_within_budget
    monkeypatch.setattr(
        search, "train_within_budget", lambda *given: fits.append(1) or train(*given)
    )
    waiting = stopped.draw()
    assert not fits
    assert 0 < waiting.numbers["progress"] < 1
    assert "resume" in actions(waiting)
    done = Open("tune", stopped.act("resume")).draw()
    assert done.numbers["progress"] == 1
    assert len(fits) == round(45 * (1 - waiting.numbers["progress"]))


def test_adopting_a_cell_keeps_the_map():
    opened = Open("tune", "xor", hard=True)
    numbers = opened.draw().numbers
    best = opened.act("adopt_best").settings
    assert (best.price, best.sigma) == (numbers["best_c"], numbers["best_sigma"])
    clicked = Open("tune", opened.act("adopt", [80, 0.23]))
    assert (clicked.scene.settings.price, clicked.scene.settings.sigma) == (100, 0.2)
    assert clicked.view.study_key(*clicked.given) == opened.view.study_key(*opened.given)
    with pytest.raises(InputError):
        opened.act("adopt", ["C", None])


def test_tuning_says_whether_it_standardises():
    assert "without standardising" in words(Open("tune", "eight").draw())
    assert "standardised with those alone" in words(Open("tune", "eight", standardize=True).draw())


def test_a_preset_is_tested_on_fresh_points_and_other_scenes_on_a_split():
    scene, mode = preset_scene({"name": "moons", "n": 40}), {"mode": "held_out"}
    fresh = Open("tune", scene, mode, standardize=True).draw().numbers
    assert fresh["held_out_points"] == 500
    assert 0.85 < fresh["held_out_accuracy"] < 1
    assert fresh["loo_error"] <= fresh["loo_bound"]
    split = Open("tune", replace(scene, recipe=None), mode).draw()
    assert split.numbers["held_out_points"] == 12
    assert "other 28" in words(split)


def test_accuracy_hides_a_rare_class_that_recall_shows():
    numbers = Open("tune", "imbalanced", {"mode": "held_out"}, C=0.01).draw().numbers
    assert (numbers["held_out_accuracy"], numbers["recall_positive"]) == (0.94, 0)


@pytest.mark.parametrize("name", ["spiral", "xor"])
def test_a_sampled_cell_shows_what_adopting_it_gives(name):
    """At a tiny C the class with one point more takes everything, which an even sample hides."""
    scene = preset_scene({"name": name, "n": 1001})
    opened = Open("tune", scene, {"C": "0.001, 1", "sigma": "0.2, 0.5"})
    results = opened.study()
    shown = results.deciding("error")
    for (row, column), error in np.ndenumerate(shown):
        adopted = opened.act("adopt", [results.search.prices[column], results.search.sigmas[row]])
        assert fit_numbers(solved(adopted))["train_error"] == pytest.approx(error, abs=0.04)
    assert shown[:, 0].min() > 0.45 and opened.act("adopt_best").settings.C == 1
    assert "sample 600 of 1,001" in words(opened.draw())


def test_held_out_figures_are_of_the_points_on_screen():
    erased = [{"op": "erase", "index": 0}] * 20
    others = {"op": "add", "points": [[x, y, int(x > 0)] for x in (-2, 2) for y in range(5)]}
    scene = edited({"name": "xor", "n": 20}, *erased, others)
    numbers = Open("tune", scene, {"mode": "held_out"}).draw().numbers
    assert (numbers["held_out_points"], numbers["held_out_accuracy"]) == (3, 1)

    two_of_three = Open("tune", preset_scene({"name": "three", "n": 2}), {"mode": "held_out"})
    assert two_of_three.draw().numbers["held_out_points"] == 334

    opened = Open("tune", TESTED, {"mode": "held_out"})
    expected = 1 - fit_numbers(opened.snapshot)["test_error"]
    assert opened.draw().numbers["held_out_accuracy"] == pytest.approx(expected)


@pytest.mark.parametrize("along", ["C", "sigma"])
def test_the_curves_are_those_of_the_fits_that_they_offer(along):
    opened = Open("tune", TESTED, {"mode": "curves", "along": along, **SMALL}, standardize=True)
    lines = {mark.label: mark.data for mark in first(Chart, opened.draw()).marks}
    assert len(lines["Cross-validation"]["x"]) == 2
    for at, value in enumerate(lines["Test"]["x"]):
        adopted = opened.act("adopt", [value, 0])
        assert adopted.settings == replace(opened.scene.settings, **{along: value})
        numbers = fit_numbers(solved(adopted))
        assert lines["Training"]["y"][at] == pytest.approx(100 * numbers["train_error"])
        assert lines["Test"]["y"][at] == pytest.approx(100 * numbers["test_error"])


def test_test_points_choose_only_when_called_a_validation_set():
    data = TESTED.data
    lying = replace(
        TESTED, data=replace(data, labels=np.where(data.test, 1 - data.labels, data.labels))
    )
    honest, misled = (Open("tune", scene, SMALL).draw() for scene in (TESTED, lying))
    assert honest.numbers == misled.numbers and not first(Toggle, honest).value

    opened = Open("tune", lying, {**SMALL, "validation": True})
    numbers = opened.draw().numbers
    assert "best_cv_error" not in numbers and numbers["best_score"] > 0.5
    assert fit_numbers(solved(opened.act("adopt_best")))["test_error"] == numbers["best_score"]


def test_the_score_decides_and_costs_no_new_fits():
    scene = preset_scene({"name": "imbalanced", "n": 100, "noise": 1.2})
    by = {s: Open("tune", scene, {"score": s, "C": "0.001, 100"}) for s in ("error", "auc")}
    assert len({opened.view.study_key(*opened.given) for opened in by.values()}) == 1
    assert by["error"].draw().numbers["best_score"] == pytest.approx(0.06)
    assert 0.6 < by["auc"].draw().numbers["best_score"] <= 1


@pytest.mark.parametrize(
    ("typed", "shown"), [("10 1;0.5", "0.5, 1, 10"), ("1,10,1e2", "1, 10, 100"), (" 3, 3 ", "3")]
)
def test_values_can_be_typed(typed, shown):
    opened = Open("tune", Open("tune", "eight").act("C", typed))
    assert first(Field, opened.draw()).value == shown
    assert "tune.C" not in opened.act("C", "").options


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("0,1; 1", "comma"), ("1, ten", "not a number"), ("0, 1", "positive"), ("inf", "finite"),
        ("nan", "positive"), (" ".join(map(str, range(1, 14))), "at most 12"),
    ],
)  # fmt: skip
def test_a_bad_list_is_refused_and_in_a_link_ignored(typed, cause):
    with pytest.raises(InputError, match=cause):
        Open("tune", "eight").act("C", typed)
    assert first(Field, Open("tune", "eight", {"C": typed}).draw()).value.startswith("0.001, 0.01")


@pytest.mark.parametrize("mode", ["map", "curves", "held_out"])
@pytest.mark.parametrize("model", ["svc", "nu", "svr", "one-class"])
def test_every_model_is_tuned_on_many_classes_and_features(model, mode):
    scene = edited({"name": "iris"}, {"op": "project", "features": [0, 1, 2, 3]})
    scene = replace(scene, data=scene.data.take(np.arange(0, 150, 5)))
    if mode == "curves":
        scene = edits.apply(scene, {"op": "split"})
    opened = Open("tune", scene, {"mode": mode, **SMALL}, model=model, kernel="rbf")
    numbers = opened.draw().numbers
    if mode == "held_out":
        assert numbers["held_out_points"] == 9
    elif model == "one-class":
        assert "best_score" not in numbers and opened.act("adopt_best") is opened.scene
        assert opened.act("adopt", [0.19, 0.6]).settings.nu == 0.2
    else:
        best = opened.act("adopt_best").settings
        assert numbers["best_score"] < 0.4 and numbers["progress"] == 1
        assert (
            numbers.get("best_c", best.C) == best.C and numbers.get("best_nu", best.nu) == best.nu
        )
