"""The Margin, Loss, Dual and Hulls views, on scenes whose answers are known."""

import math
from dataclasses import replace

import numpy as np
import pytest

from svm_core.errors import InputError
from svm_core.model.fit import Outcome
from svm_core.render.blocks import Buttons, Chart, Note, Table
from svm_core.render.view import Options, Studied
from svm_core.scene.edits import apply
from svm_core.scene.presets import preset_scene
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import solved
from svm_core.views import VIEWS

PANELS = [
    ("margin", {"mode": "line"}),
    ("margin", {"mode": "normal"}),
    ("margin", {"mode": "cloud"}),
    ("loss", {"mode": "points"}),
    ("loss", {"mode": "path"}),
    ("dual", {}),
    ("hulls", {}),
    ("hulls", {"cap": 0.3}),
]


def preset(name, n=30, **settings):
    return apply(preset_scene({"name": name, "n": n}), {"op": "set", "values": settings})


def placed(*points, **settings):
    scene = apply(Scene(), {"op": "add", "points": [list(point) for point in points]})
    return apply(scene, {"op": "set", "values": settings}).framed()


def draw(slug, scene, **values):
    snapshot = solved(scene.with_options({f"{slug}.{k}": v for k, v in values.items()}))
    view, options, results = VIEWS[slug], Options(snapshot, slug), [None]
    if view.study_key(snapshot, options) is not None:
        results += filter(None, view.study(snapshot, options))
    return view.draw(snapshot, options, Studied(results[-1]))


def act(slug, scene, action, value=None):
    snapshot = solved(scene)
    return VIEWS[slug].act(snapshot, Options(snapshot, slug), action, value)


def of_kind(drawing, kind):
    return [block for block in drawing.blocks if isinstance(block, kind)]


def text(drawing):
    return " ".join(note.text for note in of_kind(drawing, Note))


def labelled(marks, label):
    return next(mark.data for mark in marks if mark.label == label)


def with_fit(snapshot, fit):
    predictor = replace(snapshot.predictor, machines=(replace(snapshot.machine, fit=fit),))
    return replace(snapshot, training=replace(snapshot.training, predictor=predictor))


def assert_numbers(drawing, **expected):
    assert {name: drawing.numbers[name] for name in expected} == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("C", [0.5, 1, 1e6, math.inf])
def test_the_solution_of_the_eight(C):
    scene = preset("eight", C=C)
    assert_numbers(
        draw("margin", scene, mode="normal"), scaled_norm=1, scaled_b=-2, level_distance=1
    )
    dual = draw("dual", scene)
    assert_numbers(dual, norm_squared=1, sum_alpha=1, sum_alpha_y=0, primal=0.5, dual=0.5, gap=0)
    alphas = [row[2] for row in sorted(of_kind(dual, Table)[0].rows)]
    assert alphas == ["0.25", "0.25", "0", "0", "0.5", "0", "0", "0"]
    assert "‖w‖² = Σα" in text(dual)


@pytest.mark.parametrize("t", [0, 1, 2, 2.9])
def test_an_intruder_narrows_the_margin(t):
    scene = apply(preset("eight", hard=True), {"op": "add", "points": [[t, 0, -1]]})
    r = min(1, (3 - t) / 2)
    assert_numbers(draw("margin", scene), svm_margin=r, widest_margin=r)
    assert_numbers(draw("hulls", scene), hull_margin=r)


def test_an_intruder_on_the_other_hull_leaves_no_hard_margin():
    scene = apply(preset("eight", hard=True), {"op": "add", "points": [[3, 0, -1]]})
    assert "Not separable" in text(draw("margin", scene))
    assert "no hard margin" in text(draw("hulls", scene))
    assert draw("hulls", scene, cap=0.5).numbers["distance"] > 0
    assert_numbers(draw("margin", scene, mode="cloud"), separators=0)


@pytest.mark.parametrize(("a", "b", "margin"), [((2.5, 1), (2.5, -1), 0.5), ((2, -1), (2, 1), 1)])
def test_your_line_is_scored_whichever_way_it_runs(a, b, margin):
    drawing = draw("margin", preset("eight", hard=True), start=list(a), end=list(b))
    assert_numbers(drawing, your_errors=0, your_margin=margin, your_objective=0.5 / margin**2)


def test_your_errors_are_marked():
    drawing = draw("margin", preset("eight"), start=[4, 1], end=[4, -1])
    assert_numbers(drawing, your_errors=2, your_margin=0)
    assert labelled(drawing.overlay, "Your errors")["x"].tolist() == [3, 3]


@pytest.mark.parametrize("standardize", [False, True])
def test_your_line_can_be_moved_onto_the_optimum_and_back(standardize):
    scene = act("margin", preset("overlap", standardize=standardize), "snap")
    numbers = draw("margin", scene).numbers
    assert numbers["your_objective"] == pytest.approx(numbers["svm_objective"])
    assert act("margin", scene, "reset").options == {}


def test_rescaling_moves_the_level_lines_but_not_the_boundary():
    drawing = draw("margin", preset("eight"), mode="normal", scale=4)
    assert_numbers(drawing, scaled_norm=4, scaled_b=-8, level_distance=0.25, nearest_distance=1)
    assert labelled(drawing.overlay, "Distance")["x1"] == pytest.approx(np.full(8, 2))
    assert labelled(drawing.overlay, "f = ±1, rescaled")["x0"] == pytest.approx([2.25, 1.75])


@pytest.mark.parametrize(("name", "margin"), [("nine", 800), ("eight", 555.6)])
def test_the_margin_balloons_as_c_falls(name, margin):
    drawing = draw("loss", preset(name, C=1e-4), mode="path")
    assert drawing.numbers["margin"] == pytest.approx(margin, abs=0.05)
    curve = of_kind(drawing, Chart)[0].marks[0].data["y"]
    assert (curve[0], curve[-1]) == pytest.approx((margin, 1), abs=0.05)


def test_the_ninth_point_pays_for_its_slack():
    drawing = draw("loss", preset("nine", C=10))
    assert_numbers(drawing, regulariser=0.5, error_term=35, objective=35.5, with_slack=1)
    slack = labelled(drawing.overlay, "Slack ξ/‖w‖")
    assert [*slack["x0"], *slack["x1"]] == pytest.approx([4.5, 1])


def test_a_click_on_the_path_sets_c():
    scene = preset("nine", hard=True)
    assert act("loss", scene, "set_c", [0.0312, 5]).settings.price == 0.031
    with pytest.raises(InputError):
        act("loss", scene, "set_c", "left")


@pytest.mark.parametrize(("name", "C", "count"), [("nine", 2, 3), ("eight", 0.5, 1)])
def test_points_on_the_margin_can_be_bound(name, C, count):
    assert_numbers(draw("dual", preset(name, C=C)), bound_on_margin=count)


def test_every_point_sits_on_the_staircase():
    drawing = draw("dual", preset("moons", C=2))
    dots = [mark.data for mark in of_kind(drawing, Chart)[0].marks if mark.points is not None]
    t, alpha = (np.concatenate([dot[axis] for dot in dots]) for axis in "xy")
    assert len(t) == 30
    assert (alpha[t > 1 + 1e-6] == 0).all() and (alpha[t < 1 - 1e-6] == 2).all()
    numbers = drawing.numbers
    assert numbers["sum_alpha"] == pytest.approx(numbers["norm_squared"] + numbers["error_term"])


@pytest.mark.parametrize("name", ["eight", "nine", "blobs", "moons"])
def test_deleting_idle_points_moves_nothing(name):
    scene = preset(name)
    assert "nothing will move" in text(draw("dual", scene))
    before, after = solved(scene).fit, solved(act("dual", scene, "delete_idle")).fit
    assert len(after.y) == len(before.support) < len(before.y)
    assert after.decision(scene.data.X) == pytest.approx(before.values, abs=1e-6)


@pytest.mark.parametrize(
    "scene",
    [
        preset("blobs", standardize=True),
        placed((1, 0, 1), (-1, 0, -1), (6, 0, 1), C=0.1),
    ],
    ids=["standardised", "no free point"],
)
def test_no_promise_is_made_where_deleting_does_move_the_boundary(scene):
    assert "shift" in text(draw("dual", scene))
    before, after = solved(scene).fit, solved(act("dual", scene, "delete_idle")).fit
    assert abs(after.intercept - before.intercept) > 1e-3


def test_the_hulls_of_the_eight():
    drawing = draw("hulls", preset("eight"))
    assert_numbers(drawing, c1=3, c2=0, d1=1, d2=0, hull_w1=1, hull_w2=0, hull_b=-2)
    assert_numbers(draw("hulls", act("hulls", preset("eight"), "means")), cap=0.25, distance=4.5)


def test_matching_c_turns_the_bisector_parallel_to_the_boundary():
    scene = act("hulls", preset("overlap", C=0.1), "match")
    drawing, w = draw("hulls", scene), solved(scene).fit.weights
    assert drawing.numbers["hull_w1"] / drawing.numbers["hull_w2"] == pytest.approx(w[0] / w[1])
    assert "parallel" in text(drawing)


@pytest.mark.parametrize("slug", ["margin", "loss", "hulls"])
def test_another_kernel_is_offered_the_linear_one(slug):
    drawing = draw(slug, preset("rings"))
    assert "only" in text(drawing)
    action, _ = of_kind(drawing, Buttons)[0].actions[0]
    assert act(slug, preset("rings"), action).settings.kernel == "linear"


@pytest.mark.parametrize("slug", ["margin", "loss", "dual"])
def test_an_unfinished_fit_is_not_called_optimal(slug):
    snapshot = solved(preset("nine"))
    snapshot = with_fit(snapshot, replace(snapshot.result, outcome=Outcome.RUNNING))
    said = text(VIEWS[slug].draw(snapshot, Options(snapshot, slug), Studied()))
    assert Outcome.RUNNING.value in said and "proves" not in said and "never" not in said


AWKWARD = {
    "empty": Scene(),
    "one class": placed((0, 0, 1), (1, 1, 1)),
    "two points": placed((0, 0, 1), (1, 1, -1), hard=True),
    "one place": placed((1, 1, 1), (1, 1, -1), (1, 1, -1)),
    "collinear": placed((0, 0, 1), (1, 1, 1), (3, 3, -1), (5, 5, -1)),
    "w = 0": placed((1, 1, 1), (-1, -1, 1), (1, -1, -1), (-1, 1, -1)),
    "not separable": preset("nine", hard=True),
    "tanh": preset("rings", kernel="tanh"),
    "stretched": apply(preset("blobs"), {"op": "stretch", "by": [1000, 1]}),
    "out of view": replace(preset("eight"), window=(50, 51, 50, 51)),
}


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_scenes_give_only_finite_marks(name):
    for slug, values in PANELS:
        drawing = draw(slug, AWKWARD[name], **values)
        assert text(drawing) and "nan" not in text(drawing).lower().split()
        assert not any(math.isnan(number) for number in drawing.numbers.values())
        marks = [*drawing.overlay, *(m for chart in of_kind(drawing, Chart) for m in chart.marks)]
        columns = [column for m in marks for key, column in m.data.items() if key != "text"]
        assert all(np.isfinite(column).all() for column in columns)


def test_twenty_thousand_points_are_thinned_and_it_says_so():
    snapshot = solved(preset("overlap", 20_000))
    for slug in ("margin", "loss", "dual", "hulls"):
        snapshot = replace(snapshot, scene=snapshot.scene.with_options({"hulls.cap": 2e-4}))
        drawing = VIEWS[slug].draw(snapshot, Options(snapshot, slug), Studied())
        marks = [*drawing.overlay, *(m for chart in of_kind(drawing, Chart) for m in chart.marks)]
        assert max(len(column) for m in marks for column in m.data.values()) <= 500
        assert " points." in text(drawing)
