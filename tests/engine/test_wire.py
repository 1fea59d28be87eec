"""Frames carry only what changed, and any server can be given the scene."""

import base64
import json
import shutil
import subprocess
import zlib
from dataclasses import replace

import numpy as np
import pytest

from svm_core.engine import steps
from svm_core.engine.editor import Course
from svm_core.engine.engine import Engine
from svm_core.engine.page_tables import page_tables
from svm_core.scene.saving import document, to_json
from tests.conftest import missing
from tests.frames import HELD, chunk, decode, run
from tests.serving import ROOT

START, SETTLE = {"op": "start"}, {"op": "settle"}


def random_requests(random, count):
    index, place = int(random.integers(count)), random.normal(size=2).round(3).tolist()
    move = {"op": "move", "index": index, "to": place, "gesture": "drag", "live": True}
    choices = [
        [move],
        [move, SETTLE],
        [{"op": "add", "points": [[*place, int(random.integers(3))]]}] * 2,
        [{"op": "erase", "index": index}],
        [{"op": "flip", "index": index}, {"op": "hold-out", "index": index}],
        [{"op": "weigh", "index": index, "weight": 3}],
        [{"op": "set", "values": {"kernel": str(random.choice(["linear", "rbf"]))}}],
        [{"op": "set", "values": {"C": "refused"}}],
        [{"op": "window", "window": [-3, 3 + abs(place[0]), -2, 2]}],
        [{"op": "view", "view": str(random.choice(["", "kernel", "dual", "loss"]))}],
        [{"op": "options", "values": {"$array": place}}],
        [{"op": "preset", "name": str(random.choice(["moons", "iris"])), "n": 40}],
        [{"op": "project", "picture": str(random.choice(["slice", "score"]))}],
    ]
    return choices[random.integers(len(choices))]


def followed_by_the_page(rounds):
    """The number of steps to undo. Each round is its frames, and a full frame to compare with."""
    node = shutil.which("node") or missing("Node")
    given = json.dumps(
        {"spec": page_tables(Course()), "rounds": rounds},
        default=lambda frame: base64.b64encode(frame).decode(),
    )
    command = [node, ROOT / "tests/js/replay.mjs"]
    done = subprocess.run(command, input=given, text=True, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr[:3000]
    return int(done.stdout)


def full_frame(engine):
    """What a page that has nothing would get of this very fit. The engine goes on patching."""
    kept = engine._steps, engine._mirror
    frame = engine.respond([{**START, "live": engine._moving}], 0)
    engine._steps, engine._mirror = kept
    return frame


def test_after_any_run_of_edits_the_page_holds_what_a_full_frame_gives():
    engine, random, rounds = Engine(Course()), np.random.default_rng(0), []
    frames = [engine.respond([START], 0)]
    for _ in range(80):
        frames.append(engine.respond(random_requests(random, len(engine.editor.scene.data)), 0))
        if random.random() < 0.1:
            engine.recover()
            frames.append(engine.respond([SETTLE], 0))
        rounds.append({"frames": frames, "full": full_frame(engine)})
        frames = []
    assert followed_by_the_page(rounds) > 30


def test_clicks_that_are_solved_together_are_undone_one_by_one():
    engine = Engine(Course())
    clicks = [{"op": "add", "points": [[x, 2, 1]]} for x in range(5)]
    spray = [{**click, "gesture": "spray", "live": True} for click in clicks]
    frame = engine.respond([START, *clicks, *spray, SETTLE], 1)
    assert followed_by_the_page([{"frames": [frame], "full": full_frame(engine)}]) == 6


@pytest.mark.parametrize(("points", "most"), [(200, 4000), (2000, 5000), (20_000, 20_000)])
def test_a_drag_sends_few_bytes_for_each_fit(points, most):
    engine = Engine(Course())
    run(engine, {"op": "start", "link": f"preset=moons&n={points}"}, slices=10_000)
    snapshot = engine.editor.snapshot()
    index = int(snapshot.rows[snapshot.fit.support[0]])
    sizes = []
    for turn in range(6):
        place = (snapshot.places[index] + 0.02 * turn).tolist()
        move = {"op": "move", "index": index, "to": place, "gesture": "drag", "live": True}
        sizes.append(len(engine.respond([move], 1)))
        while engine.editor.fitter.busy:
            sizes[-1] += len(engine.advance())
    assert np.mean(sizes[1:]) <= most


def test_a_long_run_of_large_edits_makes_no_huge_frame(monkeypatch):
    monkeypatch.setattr(steps, "MAX_BYTES", 10_000)
    engine = Engine(Course())
    presets = [{"op": "preset", "name": "blobs", "n": 200, "seed": seed} for seed in range(20)]
    seen = run(engine, START, *presets, slices=0)
    assert len(seen["steps"]) <= 4
    assert np.array_equal(seen["scene"]["data"]["X"], engine.editor.scene.data.X)


def restore(scene, **more):
    saved = json.loads(json.dumps(document(scene), default=np.ndarray.tolist))
    return {"op": "restore", "scene": saved, **more}


def test_a_scene_is_restored_whole_or_in_chunks_or_round_the_rows_that_stay():
    first = Engine(Course())
    run(first, {"op": "start", "link": "preset=iris&test=0.3&C=3&view=dual"}, slices=0)
    scene = first.editor.scene
    in_chunks = chunk(zlib.compress(to_json(scene).encode())), {"op": "restore"}
    middle = restore(replace(scene, data=scene.data.take(np.array([7]))), head=7, tail=142)
    for requests in (
        [restore(scene)],
        in_chunks,
        [restore(scene), {"op": "erase", "index": 7}, middle],
    ):
        engine = Engine(Course())
        assert "error" not in run(engine, *requests, slices=0)
        assert to_json(engine.editor.scene) == to_json(scene)


@pytest.mark.parametrize("fault", [{"head": 9}, {"scene": {}}, {"scene": None}, {"tail": "x"}])
def test_a_refused_restore_says_which_scene_stays(fault):
    engine = Engine(Course())
    seen = run(engine, restore(engine.editor.scene) | fault)
    assert seen["error"] and seen["steps"][0]["refused"] and len(seen["scene"]["data"]["X"]) == 8


def test_a_fault_keeps_no_step_from_the_page(monkeypatch):
    engine = Engine(Course())
    run(engine, START)
    monkeypatch.setattr(Engine, "_draw", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        engine.respond([{"op": "erase", "index": 0}], 2)
    assert len(decode(engine.recover(), HELD[engine])["scene"]["data"]["X"]) == 7
