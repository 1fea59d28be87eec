import json
import signal
from dataclasses import replace

import numpy as np
import pytest

from svm_core.analysis.evaluation import validation
from svm_core.cli import main
from svm_core.engine.exports import csv_text
from svm_core.scene.snapshot import solved
from tests.views.opened import Open, edited


@pytest.fixture
def command(tmp_path, capsys):
    """Runs on a scene's rows, as the page saves them."""

    def run(name, scene, *words):
        path = tmp_path / "rows.csv"
        path.write_text(csv_text(solved(scene)), encoding="utf-8")
        status, (out, err) = main([name, str(path), *words]), capsys.readouterr()
        return status, json.loads(out) if "--json" in words and out else out, err

    return run


MOONS = edited({"name": "moons", "n": 60, "noise": 0.7}, {"op": "weigh", "index": 3, "weight": 0})
GRID = ["-C", "2^-3:2^5:3", "--gamma", "0.1,1/2"]


@pytest.mark.parametrize(
    ("scene", "flags", "key"),
    [
        (MOONS, [], "cv_errors"),
        (edited({"name": "wave", "n": 40}), ["--model", "svr", "--epsilon", "0.3"], "cv_rmse"),
    ],
)
def test_the_cells_are_the_pages_for_the_same_seed(command, scene, flags, key):
    dealing = ["--cv", "4", "--repeats", "2", "--seed", "7", "--standardize"]
    status, found, _ = command("tune", scene, *GRID, *dealing, *flags, "--json")
    options = {"y": "gamma", "C": GRID[1], "gamma": GRID[3], "folds": 4, "repeats": 2, "seed": 7}
    opened = Open("tune", scene, options, standardize=True)
    table = next(iter(opened.study().findings.values())).deciding
    unit, numbers = 59 if key == "cv_errors" else 1, opened.draw().numbers
    assert [cell[key] for cell in found["cells"]] == pytest.approx(unit * table.loss.ravel())
    assert [cell["spread"] for cell in found["cells"]] == pytest.approx(unit * table.spread.ravel())
    assert status == 0 and found["best"] == {"C": numbers["best_c"], "gamma": numbers["best_gamma"]}
    other_seed = Open("tune", scene, {**options, "seed": 70}, standardize=True).study()
    assert not np.allclose(next(iter(other_seed.findings.values())).deciding.spread, table.spread)


def test_it_ends_with_what_fit_gives_at_the_best(command):
    _, found, _ = command("tune", MOONS, *GRID, "--json")
    best = ["-C", str(found["best"]["C"]), "--gamma", str(found["best"]["gamma"])]
    _, fitted, _ = command("fit", MOONS, *best, "--cv", "5", "--json")
    assert {key: found[key] for key in fitted} == fitted
    assert found["cv_errors"] == min(cell["cv_errors"] for cell in found["cells"])

    lines = command("tune", MOONS, *GRID)[1].splitlines()
    assert lines[2].split() == ["C", "\\", "gamma", "0.1", "0.5"]
    assert "".join(lines[3:6]).count("*") == 1 and any("Support vectors" in x for x in lines)


def test_with_no_list_it_tries_the_pages_usual_values(command):
    scene = edited({"name": "eight"})
    _, found, _ = command("tune", scene, "--kernel", "linear", "--json")
    numbers = Open("tune", scene).draw().numbers
    assert (len(found["cells"]), found["folds"]) == (9, numbers["folds"])
    assert found["best"] == {"C": numbers["best_c"]}
    assert set(command("tune", scene, "-C", "inf", "--json")[1]["best"]) == {"sigma"}


def test_cells_without_a_score_and_searches_without_a_best_are_said(command):
    rare = replace(MOONS, data=MOONS.data.take(np.argsort(MOONS.data.labels)[20:]))
    status, found, err = command("tune", rare, "--model", "nu", "--nu", "0.4,0.9", "--json")
    assert (status, found["best"], found["cells"][1]["cv_errors"]) == (0, {"nu": 0.4}, None)
    assert "1 of 2 settings have no score" in err
    assert command("tune", rare, "--model", "nu", "--nu", "0.8,0.9")[0] == 1
    status, found, err = command("tune", rare, "--model", "one-class", "--nu", ".1,.5", "--json")
    assert (status, found["best"], len(found["cells"])) == (
        0,
        None,
        2,
    ) and "no setting is best" in err


def test_ctrl_c_prints_the_cells_so_far(command, monkeypatch):
    fits, train = [], validation.train_steps

    def interrupted(*given, **named):
        fits.append(1)
        if len(fits) == 20:
            signal.raise_signal(signal.SIGINT)
        return train(*given, **named)

    monkeypatch.setattr(validation, "train_steps", interrupted)
    status, found, err = command("tune", MOONS, "--json")
    scored = sum(cell["cv_errors"] is not None for cell in found["cells"])
    assert status == 130 and "Stopped after" in err and 0 < scored < 81


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-C", "1:10"], "first:last:count"),
        (["-C", "0,1"], "C must be a positive"),
        (["--degree", "2,3"], "--degree has no effect"),
        (["--sigma", "1,2", "--gamma", "1,2"], "--sigma has no effect"),
        (["--nu", "0.1,0.2"], "needs --model"),
        (["-C", "1", "--gamma", "scale"], "nothing to search"),
        (["--repeats", "0"], "from 1 to 100 repeats"),
    ],
)
def test_a_bad_flag_names_its_fault(command, words, cause):
    status, out, err = command("tune", MOONS, *words)
    assert (status, out) == (2, "") and cause in err


def test_one_class_has_no_best_setting_to_predict_with(command):
    scene = edited({"name": "moons", "n": 20})
    status, _, err = command("tune", scene, "--model", "one-class", "--predict", "new.csv")
    assert status == 2 and "no best setting" in err
