"""Every view on every kind of scene: it draws what is defined, or says that it does not apply."""

import re
from functools import reduce

import numpy as np
import pytest

from svm_core.engine.editor import Course, Editor
from svm_core.engine.protocol import carry_out
from svm_core.engine.view_runner import ViewRunner
from svm_core.errors import InputError
from svm_core.render.blocks import Chart, Facts, Formula, Note, Table
from svm_core.render.view import Options
from svm_core.scene.edits import apply
from svm_core.scene.request import parse
from svm_core.scene.snapshot import solved
from svm_core.views import VIEWS, VOCABULARY, offered
from tests.opening import from_link

ALL = {"op": "project", "features": [0, 1, 2, 3]}
SCENES = {
    "three classes": ["preset=three&n=30&test=0.3", {"op": "project", "machine": 2}],
    "against the rest": ["preset=three&n=30", {"op": "set", "values": {"multi_class": "ovr"}}],
    "a slice": ["preset=penguins&test=0.8", ALL],
    "scores": ["preset=iris&test=0.7&kernel=rbf", ALL, {"op": "project", "picture": "score"}],
    "a line": ["preset=line"],
    "weights": ["preset=nine", {"op": "weigh", "index": 8, "weight": 0}],
    "balanced": ["preset=imbalanced&n=40", {"op": "set", "values": {"balanced": True}}],
    "nu": ["preset=moons&n=30&model=nu"],
    "infeasible": ["preset=imbalanced&n=40&model=nu"],
    "regression": ["preset=wave&n=30&test=0.3"],
    "ν-SVR": ["preset=wave&n=30&model=nu-svr&test=0.3"],
    "wide tube": ["preset=wave&n=30&epsilon=9"],
    "one-class": ["preset=blobs&n=30&model=one-class&kernel=rbf&test=0.3"],
    "a typed kernel": ["preset=nine&kernel=exp(-dist1/sigma)&test=0.3"],
    "no kernel": ["preset=moons&n=30&kernel=rbf-linear"],
    "a typed map": ["preset=rings&n=30&kernel=linear&map=x1^2,log(x2+9)"],
    "a table": ["preset=penguins-table&test=0.8", {"op": "role", "column": 0, "role": "category"}],
    "w = 0": ["points=0,0,-1;1,0,1;-1,0,1;0,1,1;0,-1,1"],
    "only test rows": ["points=0,0,1", {"op": "hold-out", "index": 0}],
}


def scene_of(link, *edits):
    return reduce(apply, edits, from_link(link))


def drawn(slug, scene, slices=3):
    runner, snapshot = ViewRunner(VIEWS[slug]), solved(scene)
    runner.draw(snapshot, hurried=False)
    for _ in range(slices):
        runner.study()
    return runner.draw(snapshot, hurried=False).drawing


def words(drawing):
    texts = [block for block in drawing.blocks if isinstance(block, Note | Facts | Table | Formula)]
    return " ".join([*map(str, texts), *(b.title for b in drawing.blocks if isinstance(b, Chart))])


@pytest.mark.parametrize("kind", SCENES)
def test_every_view_draws_or_says_why_not(kind, caplog):
    scene = scene_of(*SCENES[kind]).with_options({"compare.rival": "logistic"})
    for slug in VIEWS:
        drawing = drawn(slug, scene)
        assert drawing.blocks and not caplog.records, slug
        assert not re.search(r"\b(nan|inf)\b|\de1[1-9]", words(drawing)), slug
        assert drawing.numbers.keys() <= set(VOCABULARY.numbers), slug


@pytest.mark.parametrize(
    ("kind", "slug", "why"),
    [
        ("regression", "loss", "needs the C-SVM"),
        ("a slice", "hulls", "two axes"),
        ("weights", "solver", "needs points without weights"),
    ],
)
def test_a_view_that_does_not_apply_shows_only_that(kind, slug, why):
    drawing = drawn(slug, scene_of(*SCENES[kind]))
    assert len(drawing.blocks) == 1 and why in words(drawing) and not drawing.overlay
    assert slug not in offered(solved(scene_of(*SCENES[kind])))
    assert slug in offered(solved(from_link("")))


def test_a_two_class_view_inspects_the_chosen_machine_by_the_scenes_rows():
    scene = scene_of(*SCENES["three classes"])
    drawing = drawn("dual", scene)
    (table,) = [block for block in drawing.blocks if isinstance(block, Table)]
    assert "Blue (+1) against Green (−1)" in drawing.blocks[0].text
    assert [row[0] for row in table.rows] == [str(row + 1) for row in table.points]
    assert set(scene.data.labels[table.points]) == {1, 2}
    assert not scene.data.test[table.points].any()


def test_weights_count_in_the_loss_so_that_it_meets_the_dual():
    scene = scene_of("preset=nine", {"op": "weigh", "index": 8, "weight": 0.3})
    assert drawn("loss", scene).numbers["objective"] == pytest.approx(solved(scene).fit.dual)


@pytest.mark.parametrize("slug", ["dual", "loss", "formulas"])
@pytest.mark.parametrize("mode", ["points", "path"])
def test_under_tanh_no_view_prints_a_norm_a_primal_or_a_gap(slug, mode):
    scene = scene_of("preset=moons&n=40&kernel=tanh").with_options({"loss.mode": mode})
    assert solved(scene).fit.norm_squared < 0
    said = words(drawn(slug, scene))
    assert not re.search(r"‖w‖|[Gg]ap|Primal|Margin|Objective|\\\\min", said)
    assert "not convex" in said


def test_the_replays_last_step_has_one_verdict():
    scene = scene_of("preset=nine").with_options({"solver.step": 3000})
    drawing = drawn("solver", scene, slices=1000)
    assert "this is the optimum" in words(drawing) and drawing.shown is None


def test_the_replays_numbers_stay_while_it_is_recorded_again():
    scene, runner = scene_of("preset=nine"), ViewRunner(VIEWS["solver"])
    runner.draw(solved(scene), hurried=False)
    while runner.delay is not None:
        runner.study()
    before = runner.draw(solved(scene), hurried=False).drawing.numbers
    moved = apply(scene, {"op": "move", "index": 8, "to": [4, 0.5]})
    assert runner.draw(solved(moved), hurried=False).drawing.numbers.keys() == before.keys()


def test_labels_of_close_support_vectors_do_not_overprint():
    scene = scene_of("points=1,0.01,1;1,-0.01,1;-1,0,-1;9,9,1&C=inf")
    (tags,) = drawn("dual", scene).overlay
    assert len(solved(scene).fit.support) == 3 and len(tags.data["text"]) == 2


@pytest.mark.parametrize(("slug", "mode"), [("margin", "line"), ("kernel", "probe")])
def test_handles_stay_put_in_the_data_while_the_canvas_pans(slug, mode):
    def handles():
        marks = drawn(slug, editor.scene).overlay
        return [(mark.data["x"][0], mark.data["y"][0]) for mark in marks if mark.handle]

    editor = Editor(Course())
    carry_out(parse({"op": "view", "view": slug}), editor)
    carry_out(parse({"op": "options", "values": {f"{slug}.mode": mode}}), editor)
    before = handles()
    carry_out(parse({"op": "window", "window": [10, 20, 10, 20]}), editor)
    assert before and np.allclose(handles(), before)


@pytest.mark.parametrize(
    ("text", "margin"), [("x1 = 2", 1), ("2x₁ − 3", 0.5), ("x2 = 10x1 - 20", 9 / 101**0.5)]
)
def test_your_line_can_be_typed(text, margin):
    snapshot = solved(from_link(""))
    scene = VIEWS["margin"].act(snapshot, Options(snapshot, "margin"), "typed", text)
    assert drawn("margin", scene).numbers["your_margin"] == pytest.approx(margin)


@pytest.mark.parametrize(
    ("text", "why"),
    [("x1^2 = 2", "straight"), ("3", "straight"), ("x1 = 99", "cross"), ("x1 +", "character")],
)
def test_what_is_no_line_in_view_is_refused(text, why):
    snapshot = solved(from_link(""))
    with pytest.raises(InputError, match=why):
        VIEWS["margin"].act(snapshot, Options(snapshot, "margin"), "typed", text)
