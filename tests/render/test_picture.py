"""What the engine sends of the picture: little while the hand moves, and all of it at rest."""

import numpy as np
import pytest

from svm_core.engine.editor import Course
from svm_core.engine.engine import Engine
from svm_core.model.fit import BOUND, FREE
from svm_core.render.picture import RING_LEVELS, RING_STEP
from svm_core.scene.saving import to_link
from tests.frames import HELD, decode, run
from tests.opening import from_link
from tests.render import drawn


def started(link):
    engine = Engine(Course())
    run(engine, {"op": "start", "link": link})
    return engine


def test_a_larger_alpha_has_a_larger_ring():
    snapshot, sections = drawn.sections_of(from_link("preset=moons&n=80&noise=0.5"))
    fit, levels = snapshot.fit, sections["flags"].astype(int) // RING_STEP
    assert (sections["flags"] % 4 == fit.status).all()
    free = levels[fit.status == FREE][np.argsort(fit.alpha[fit.status == FREE])]
    assert (np.diff(free) >= 0).all() and len(set(free)) > 3
    assert (levels[fit.status == BOUND] == RING_LEVELS).all()


@pytest.mark.parametrize(("count", "most"), [(200, 2000), (2000, 3000)])
def test_a_drag_sends_little_and_ends_exact(count, most):
    engine = started(f"preset=moons&n={count}")
    snapshot, held, sizes = engine.editor.snapshot(), HELD[engine], []
    row = int(np.flatnonzero(snapshot.fit.status == FREE)[0])
    for step in range(20):
        to = (snapshot.places[row] + 0.02 * step).tolist()
        frame = engine.respond([{"op": "move", "index": row, "to": to, "live": True}], step)
        decode(frame, held)
        sizes.append(len(frame))
    assert np.mean(sizes) < most and held["values"] is None

    def worst_f():
        line = drawn.places(held["field"], drawn.boundary(held["field"]).mean(axis=1))
        return np.abs(engine.editor.snapshot().fit.decision(line)).max()

    moving = worst_f()
    run(engine, {"op": "settle"})
    assert worst_f() < min(moving, 0.02)
    assert held["values"]["alpha"] == pytest.approx(engine.editor.snapshot().fit.alpha, abs=1e-5)


def test_a_pin_keeps_its_fit_through_changes_and_links():
    engine = started("preset=moons&n=60")
    first = engine.editor.snapshot().fit
    run(engine, {"op": "pin"}, {"op": "set", "values": {"kernel": "linear"}}, {"op": "pin"})
    curved, straight = from_link(to_link(engine.editor.scene)).pins
    assert (curved.label, straight.label) == (
        "RBF kernel, C = 10, σ = 0.8",
        "Linear kernel, C = 10",
    )
    line = np.concatenate(curved.curves).reshape(-1, 2)
    assert len(line) > 20 and np.abs(first.decision(line)).max() < 0.02
    assert [len(curve) for curve in straight.curves] == [4]
    assert "no finished fit" in run(engine, {"op": "clear"}, {"op": "pin"})["error"]


def test_the_weights_view_has_a_bar_for_each_feature():
    engine = started("preset=iris&kernel=linear")
    asked = (
        {"op": "project", "features": [0, 1, 2, 3], "machine": 2},
        {"op": "view", "view": "weights"},
    )
    chart = run(engine, *asked)["view"]["blocks"][0]
    snapshot, marks = engine.editor.snapshot(), chart["marks"]
    bars = {
        text.split("  ")[0]: weight
        for quads, texts in (marks[:2], marks[2:])
        for text, weight in zip(texts["data"]["text"], quads["data"]["right"], strict=True)
    }
    assert bars == dict(zip(snapshot.scene.data.column_names, snapshot.fit.weights, strict=True))
    note = run(engine, {"op": "set", "values": {"kernel": "rbf"}})["view"]["blocks"][0]
    assert "does not apply" in note["text"]
