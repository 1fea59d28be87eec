import base64
import json
import re
import runpy
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svm_core import KernelSVM, read_points
from svm_core.engine import view_runner
from svm_core.engine.editor import Course
from svm_core.engine.engine import Engine
from svm_core.scene.request import REQUESTS
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import solved
from svm_core.views import VIEWS
from tests.frames import HELD, decode, run


def preset(name, **more):
    return {"op": "preset", "name": name, **more}


def set_(**values):
    return {"op": "set", "values": values}


CLEAR = {"op": "clear"}
AWKWARD = {
    "empty": [CLEAR],
    "one-class": [CLEAR, {"op": "add", "points": [[0, 0, 1], [1, 1, 1]]}],
    "one place": [CLEAR, {"op": "add", "points": [[1, 1, 1], [1, 1, -1]] * 3}],
    "not separable": [preset("nine"), set_(hard=True)],
    "tanh": [preset("moons", n=40), set_(kernel="tanh", standardize=True)],
    "overflow": [
        preset("nine"),
        {"op": "stretch", "by": [1e9, 1e9]},
        set_(kernel="poly", degree=10),
    ],
    "20,000": [preset("blobs", n=20_000)],
    "still solving": [preset("overlap", n=20_000), set_(kernel="rbf", sigma=0.3, C=1e4)],
}


@pytest.mark.parametrize("scene", AWKWARD)
def test_every_view_copes_with_awkward_scenes(scene, caplog):
    engine = Engine(Course())
    run(
        engine, *AWKWARD[scene], {"op": "options", "values": {"compare.rival": "nystrom"}}, slices=0
    )
    for view in VIEWS:
        state = run(engine, {"op": "view", "view": view}, slices=2)
        assert state["view"]["blocks"] and "error" not in state
        shown = json.dumps(state, default=lambda _: "")
        assert not re.search(r"\bnan\b", shown, re.IGNORECASE)
    assert not caplog.records


@pytest.mark.parametrize(
    ("scene", "state", "says"),
    [
        ("empty", "empty", "Click"),
        ("one-class", "one-class", "Pink"),
        ("not separable", "not-separable", "Not separable"),
        ("tanh", "solved", "not convex"),
        ("overflow", "stopped", "scaling"),
        ("still solving", "solving", "so far"),
    ],
)
def test_the_read_out_says_why(scene, state, says):
    status = run(Engine(Course()), *AWKWARD[scene], slices=1)["status"]
    assert status["state"] == state and says in status["message"]


def test_looking_around_keeps_a_long_solve_and_an_edit_drops_it():
    engine = Engine(Course())
    run(engine, *AWKWARD["still solving"], slices=0)
    solver = engine.editor.fitter._steps
    run(engine, {"op": "window", "window": [0, 1, 0, 1]}, slices=0)
    assert engine.editor.fitter._steps is solver
    assert run(engine, preset("eight"))["status"]["state"] == "solved" and engine.delay is None


def test_only_what_changed_is_sent():
    engine = Engine(Course())
    run(engine, {"op": "start"})
    (step,) = run(engine, set_(C=0.1))["steps"]
    assert step["patch"] == [[["scene", "settings", "C"], 0.1]]
    assert "field" not in run(engine, {"op": "view", "view": "dual"})


def test_a_drag_redraws_a_views_blocks_only_now_and_then_and_at_rest(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0.0)
    monkeypatch.setattr(view_runner, "time", clock)
    engine = Engine(Course())

    def drag(x):
        return run(engine, {"op": "move", "index": 0, "to": [x, 1], "live": True}, slices=0)

    run(engine, {"op": "start", "link": "view=formulas"})
    assert all("field" in seen and "view" not in seen for seen in map(drag, (2.9, 2.8)))
    assert engine.delay == view_runner.REDRAW_PAUSE
    clock.monotonic = lambda: view_runner.REDRAW_PAUSE
    assert "view" in decode(engine.advance(), HELD[engine])  # the hand has paused
    assert "view" not in drag(2.7)
    assert "view" in run(engine, {"op": "settle"}, slices=0)

    before = run(engine, {"op": "view", "view": "hulls"})["view"]
    after = drag(2.6)["view"]  # what a view puts on the canvas follows every frame
    assert after["blocks"] is before["blocks"] and after["overlay"] is not before["overlay"]


def test_a_hidden_view_computes_nothing(monkeypatch):
    engine, calls = Engine(Course()), []
    run(engine, {"op": "view", "view": "tune"}, slices=1)
    for name in ("draw", "study_key", "study"):
        monkeypatch.setattr(type(VIEWS["tune"]), name, lambda *_: calls.append(1))
    run(engine, {"op": "view", "view": ""}, preset("moons"), slices=0)
    assert not calls and engine.delay is None


@pytest.mark.parametrize("method", ["draw", "study_key"])
def test_a_fault_in_a_view_is_shown_and_logged_and_the_canvas_goes_on(method, monkeypatch, caplog):
    monkeypatch.setattr(type(VIEWS["kernel"]), method, lambda *_: 1 / 0)
    state = run(Engine(Course()), {"op": "view", "view": "kernel"}, preset("nine"))
    assert "ZeroDivisionError" in state["view"]["blocks"][0]["text"]
    assert "ZeroDivisionError" in caplog.text
    assert state["status"]["state"] == "solved" and len(state["scene"]["data"]["X"]) == 9


def upload(data):
    chunk = {"op": "chunk", "first": True, "data": base64.b64encode(data).decode()}
    return chunk, {"op": "file", "name": "points.csv"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"1,2,a\n" * 2_000_000, "10 MB"), (b'{"format": "svm-lab-scene"', "damaged")],
    ids=["large", "json"],
)
def test_a_bad_file_leaves_the_scene(data, cause):
    engine = Engine(Course())
    assert cause in run(engine, *upload(data))["error"]
    assert len(engine.editor.scene.data) == 8


HOSTILE = {"column_names": ('"""\nimport os', "=1+1"), "class_names": ("z'\\", "@a")}


@pytest.mark.parametrize(
    "chosen",
    [
        {"kernel": "linear"},
        {"kernel": "poly", "degree": 2, "scale": 0.5},
        {"kernel": "rbf", "standardize": True},
        {"kernel": "rbf", "hard": True, "sigma": 0.4},
    ],
    ids=str,
)
def test_the_exported_script_reproduces_the_fit(chosen, tmp_path, capsys):
    engine = Engine(Course(first_scene=Scene(replace(Course().first_scene.data, **HOSTILE))))
    X = np.random.default_rng(0).normal(size=(40, 2)) + 3
    rows = [[a, b, 1 if a * b > 9 else -1] for a, b in X.tolist()]
    requests = (
        CLEAR,
        {"op": "add", "points": rows},
        set_(**chosen),
        {"op": "export", "kind": "script"},
    )
    name, text = run(engine, *requests)["download"]
    (tmp_path / name).write_text(text)
    script, fit = runpy.run_path(str(tmp_path / name)), solved(engine.editor.scene).fit
    assert script["model"].decision_function(X) == pytest.approx(fit.values, abs=2e-3)
    assert script["feature_names"] == HOSTILE["column_names"]
    assert f"training errors: {fit.errors}\n" in capsys.readouterr().out


def test_the_exported_points_load_back_to_the_same_fit():
    engine = Engine(Course(first_scene=Scene(replace(Course().first_scene.data, **HOSTILE))))
    _, text = run(engine, {"op": "export", "kind": "csv"})["download"]
    assert "free" in text and ",=1+1" not in text
    model = KernelSVM("linear").fit(*read_points(text.encode()))
    assert (*model.coef_, model.intercept_) == pytest.approx((1, 0, -2))


OPS = list(REQUESTS)
KEYS = ["index", "to", "points", "by", "name", "n", "values", "window", "view", "link", "data"]
KEYS += ["option", "value", "slug", "page", "answer", "kind", "action", "width", "gesture"]
KEYS += ["across", "features", "picture", "anchor", "machine", "count", "fraction", "weight"]
WORDS = [*VIEWS, "moons", "script", "csv", "adopt", "adopt_best", "set_c", "match", "snap", "C"]
values = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 9) | st.floats() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(WORDS), inner),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=120, database=None)
@given(st.lists(st.dictionaries(st.sampled_from(KEYS), values, max_size=6), max_size=2))
def test_a_malformed_request_gets_an_answer_and_no_traceback(arguments):
    requests = [
        {"op": op, **{key: each[key] for key in each.keys() & REQUESTS[op].model_fields.keys()}}
        for each in arguments
        for op in OPS
    ]
    assert run(Engine(Course()), *requests, slices=0)["ack"] == 1
