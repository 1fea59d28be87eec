"""The table of points, its fractions, and a worksheet from its making to its marking."""

from dataclasses import replace

import numpy as np
import pytest

from svm_core.engine.editor import Course
from svm_core.engine.engine import Engine
from svm_core.errors import InputError
from svm_core.render.blocks import Facts, Fold
from svm_core.views import VIEWS
from svm_core.views.points import PointTable
from svm_core.views.worksheet import AnswerForm
from tests.frames import HELD, run
from tests.opening import from_link
from tests.views.opened import Open, actions, edited, first, words

SEVEN = "points=1,0,-1;0,1,-1;0,-1,-1;-1,0,1;0,2,1;0,-2,1;-2,0,1&C=inf"
THIRDS = "points=0,0,-1;3,0,1;4,1,1;-1,1,-1&C=10"
ALPHA = {"given": "alpha", "marked": "1,2,5", "alpha1": "1/4", "alpha2": "1/4"}
RIGHT = {"marked": "1,2,5", "w1": "1", "w2": "0", "b": "−2"}


def started(link):
    engine = Engine(Course())
    run(engine, {"op": "open", "link": link})
    return engine, HELD[engine]


def checked(link, **answers):
    scene = from_link(f"{link}&mode=worksheet")
    return first(AnswerForm, Open("worksheet", scene, {**answers, "checked": True}).draw())


def test_each_row_has_its_case_and_figures():
    edits = {"op": "hold-out", "index": 2}, {"op": "weigh", "index": 3, "weight": 0}
    table = first(PointTable, Open("points", edited({"name": "nine"}, *edits)).draw())
    cases = [table.case_names[case] for case in table.cases]
    assert cases[2:4] == ["test", "left out"] and cases[8] == "α = C"
    assert np.isnan(table.values["alpha"]).tolist() == [row == 2 for row in range(9)]
    assert table.values["alpha"][8] == 10 and not np.isnan(table.values["f"]).any()


@pytest.mark.parametrize(
    ("link", "expected", "said"),
    [
        (
            "preset=eight",
            {"w": "(1, 0)", "b": "−2", "Margin r": "1", "α₁": "1/4", "α₂": "1/4", "α₅": "1/2"},
            "Every other α is 0",
        ),
        (
            "points=0,0,-1;1,2,1&C=inf",
            {"w": "(2/5, 4/5)", "b": "−1", "Margin r": "√5/2", "α₁": "2/5", "α₂": "2/5"},
            "exact arithmetic",
        ),
        (
            "points=0,0,-1;1,0,1&C=0.5",
            {"w": "(1/2, 0)", "b": "−1/4", "Margin r": "2", "α₁": "1/2", "α₂": "1/2"},
            "Any b from −1 to 1/2",
        ),
    ],
)
def test_fractions(link, expected, said):
    drawing = Open("points", from_link(link)).draw()
    assert dict(first(Facts, drawing).rows) == expected
    assert said in words(drawing)


@pytest.mark.parametrize("link", ["kernel=tanh", "standardize", "model=nu", "preset=moons"])
def test_where_there_are_no_fractions_it_says_what_they_need(link):
    drawing = Open("points", from_link(link)).draw()
    assert " need " in words(drawing)
    assert not any(isinstance(block, Facts) for block in drawing.blocks)


def test_a_large_table_adds_next_to_nothing_to_a_drag():
    sizes = {}
    for view in ("", "points"):
        engine, _ = started(f"preset=overlap&n=5000&view={view}")
        moves = [{"op": "move", "index": 0, "to": [x, 0], "live": True} for x in (2, 1, -1, -2)]
        sizes[view] = sum([len(engine.respond([move], 1)) for move in moves][1:])
    assert sizes["points"] < sizes[""] + 3 * 300


def test_a_worksheet_gives_nothing_away_until_it_is_asked_to():
    engine, held = started("preset=eight&view=points")
    run(engine, {"op": "options", "values": {"compare.rival": "logistic", "worksheet.b": "-2"}})
    run(engine, {"op": "act", "view": "points", "action": "worksheet"})
    assert "worksheet.b" not in held["scene"]["options"] and held["scene"]["view"] == "worksheet"
    for view in VIEWS:
        run(engine, {"op": "view", "view": view})
        assert (held["field"], held["flags"], held["values"]) == (None, None, None)
        assert (held["status"]["state"], held["status"]["support"]) == ("hidden", 0)
        if view not in ("points", "worksheet"):
            (note,) = held["view"]["blocks"]
            assert (
                note["text"].startswith(("Hidden", "This view does not"))
                and not held["view"]["overlay"]
            )
    table = run(engine, {"op": "view", "view": "points"})["view"]["blocks"][0]
    assert not len(table["values"]["alpha"]) and len(set(table["cases"])) == 1
    _, *rows = run(engine, {"op": "export", "kind": "csv"})["download"][1].splitlines()
    assert len(rows) == 8 and all(row.endswith(',"","","",""') for row in rows)
    assert "download" not in run(engine, {"op": "export", "kind": "script"})
    run(engine, {"op": "act", "view": "worksheet", "action": "show"})
    assert (held["status"]["state"], held["status"]["support"]) == ("solved", 3)


def test_the_working_of_a_typed_kernel():
    drawing = Open("points", from_link(f"{SEVEN}&kernel=(1+dot)^2")).draw()
    assert "f(x) = (8x₁² − 16x₁ + 6x₂² − 15)/9" in words(drawing) and "not unique" in words(drawing)
    assert "the solver's, in the table" in words(drawing)
    features, gram = (block.blocks[0] for block in drawing.blocks if isinstance(block, Fold))
    assert features.header == ["Point", "1", "√2x₁", "√2x₂", "x₁²", "√2x₁x₂", "x₂²"]
    assert features.rows[4] == ["5", "1", "0", "2√2", "0", "0", "4"]
    assert gram.rows[4] == ["5", "1", "9", "1", "1", "25", "9", "1"]


def test_a_solution_without_fractions_is_given_in_decimals():
    drawing = Open("points", from_link("points=0,0,-1;1,1,1&C=inf&kernel=rbf")).draw()
    assert dict(first(Facts, drawing).rows)["α₁"] == "1.582"  # 1 / (1 − 1/e)
    assert "rounded" in words(drawing)


def test_the_solution_shows_on_request_and_start_again_brings_the_problem_back():
    engine, held = started("preset=eight&C=inf&mode=worksheet")
    assert not any(
        isinstance(b, Facts) for b in Open("worksheet", engine.editor.scene).draw().blocks
    )
    run(engine, {"op": "act", "view": "worksheet", "action": "show"})
    shown = dict(first(Facts, Open("worksheet", engine.editor.scene).draw()).rows)
    assert (shown["w"], shown["b"], shown["α₅"]) == ("(1, 0)", "−2", "1/2")
    run(engine, {"op": "set", "values": {"kernel": "rbf"}}, {"op": "clear"})
    run(engine, {"op": "act", "view": "worksheet", "action": "start"})
    scene = engine.editor.scene
    assert (len(scene.data), scene.settings.kernel, scene.settings.hard) == (8, "linear", True)
    assert held["status"]["state"] == "hidden"


def test_the_students_boundary_is_drawn_under_a_map():
    scene = from_link(f"{SEVEN}&map=x1^2,x2^2&mode=worksheet")
    drawn = Open("worksheet", scene, {"w1": "1", "w2": "1", "b": "-2"}).draw().overlay[0].data
    x, y = drawn["x"], drawn["y"]
    radii = np.hypot(x[1:] + x[:-1], y[1:] + y[:-1]) / 2  # of each stroke's middle
    assert np.nanmax(np.abs(radii - 2**0.5)) < 0.02 and len(radii) > 10


def test_a_worksheet_without_controls_cannot_be_left_for_good():
    opened = Open("worksheet", from_link("preset=exercise&seed=1&controls=none"))
    assert actions(opened.draw()) == ["show", "start"]


def test_a_worksheet_shows_every_point():
    scene = edited({"name": "eight"}, {"op": "add", "points": [[40, 0, 1]]})
    assert Open("points", replace(scene, window=(-2, 7, -2, 2))).act("worksheet").window[1] > 40


@pytest.mark.parametrize(
    ("link", "answers", "tone", "said", "faulty"),
    [
        ("C=inf", RIGHT, "right", "Right.", []),
        ("C=inf", {**RIGHT, "b": "-1.5"}, "wrong", "at point 5, where y f(x) = 0.5", [0, 1, 4]),
        ("C=inf", {**RIGHT, "marked": "1,5"}, "wrong", "Point 2 is unmarked", [1]),
        ("C=inf", {**RIGHT, "w1": "2", "b": "-4"}, "wrong", "not its scale", []),
        ("C=inf", {**RIGHT, "w1": "-1", "b": "2"}, "wrong", "y = +1 for Green", []),
        ("C=inf", {**RIGHT, "b": "2"}, "wrong", "the sign of b", []),
        ("C=inf", {**ALPHA, "alpha5": "-1/2"}, "wrong", "values of α y", []),
        ("C=inf", {**ALPHA, "alpha1": "1", "alpha2": "1", "alpha5": "2"}, "wrong", "scale", []),
        (THIRDS, {"marked": "1,2", "w1": "0.6666", "w2": "0", "b": "-1"}, "near", "last digit", []),
        (THIRDS, {"marked": "1,2", "w1": "0.6667", "w2": "0", "b": "-1"}, "right", "Right", []),
        (f"{SEVEN}&map=x2^2-2x1-1,x1^2-2x2+1", {"marked": "2,3,4", "w1": "2", "w2": "0", "b": "-1"},
         "right", "Right", []),
        (f"{SEVEN}&kernel=(1+dot)^2",
         {"given": "w", "marked": "2,3,4,5,6", "w1": "0", "w2": "-8√2/9", "w3": "0", "w4": "8/9",
          "w5": "0", "w6": "2/3", "b": "-5/3"},
         "right", "Right", []),
        ("C=inf", {**RIGHT, "w2": ""}, "", "w₂ is still empty", []),
        ("C=inf", {**RIGHT, "b": "two"}, "", "b: 'two' is not a number", []),
        ("preset=nine&C=inf", RIGHT, "", "No answer can pass", []),
        ("C=1", {"given": "alpha", "marked": "1,2,5", "alpha1": "1/4", "alpha2": "¼",
                 "alpha5": ".5"},
         "right", "with b = −2", []),
        ("points=0,0,0;1,0,1&kernel=rbf&C=1", {"marked": "1,2", "alpha1": "2", "alpha2": "1"},
         "wrong", "α ≤ C fails at point 1, where α = 2 but its bound is 1", [0]),
    ],
)  # fmt: skip
def test_verdicts(link, answers, tone, said, faulty):
    form = checked(link, **answers)
    assert (form.tone, list(form.faulty)) == (tone, faulty)
    assert said in " ".join(form.verdict)


def test_points_keep_their_numbers_beside_a_test_point():
    scene = edited({"name": "eight"}, {"op": "hold-out", "index": 2})
    hidden = scene.with_options({"worksheet.on": True})
    form = first(AnswerForm, Open("worksheet", hidden, {**RIGHT, "checked": True}).draw())
    assert form.tone == "right" and [row[0] for row in form.rows] == list("1245678")


def test_a_scene_that_is_no_hand_problem_can_still_be_shown_or_left():
    opened = Open("worksheet", from_link("preset=moons&mode=worksheet"))
    assert "at most 40 training points" in words(opened.draw())
    assert {"show", "leave"} <= set(actions(opened.draw()))
    assert not opened.act("leave").hides_solution
    with pytest.raises(InputError, match="at most 40"):
        Open("points", from_link("preset=moons")).act("worksheet")


def test_with_weights_no_view_says_that_alpha_or_the_price_is_plain_c():
    scene = edited({"name": "nine"}, {"op": "weigh", "index": 8, "weight": 3})
    assert "α = C" not in first(PointTable, Open("points", scene).draw()).case_names
    assert "C Σ weight × ξ" in words(Open("dual", scene).draw())
    assert "+ Error C Σ weight × ξ" in dict(first(Facts, Open("loss", scene).draw()).rows)
