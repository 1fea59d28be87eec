"""The Lift view's picture is the fit: the plane's function at each lifted point is f."""

import numpy as np
import pytest

from svm_core.analysis.solution.lift import Lift
from svm_core.render.blocks import Chart
from svm_core.views.lift import FeatureSwitches
from svm_core.views.lift.pictures import Space
from tests.views.opened import Open, edited, first, words

SQUARES, QUADRATIC = "x, x1^2, x2^2", "x, x1^2, x2^2, x1*x2"
PETALS = {"op": "project", "features": [0, 1, 2, 3], "machine": 2}


def plane_at(space, places):
    return places @ space.plane[:3] + space.plane[3]


@pytest.mark.parametrize(
    ("scene", "settings", "said"),
    [
        ("blobs", {}, "Nothing is lifted"),
        ("rings", {"kernel": "linear", "map": "x, x1^2+x2^2"}, "the height is x₁² + x₂²."),
        ("xor", {"kernel": "linear", "map": "x1*x2, x2, x1", "model": "nu"}, "the height is x₁x₂."),
        ("moons", {"kernel": "linear", "map": QUADRATIC}, "the height is h = "),
        ("penguins", {"map": SQUARES}, "standardised"),
        ("moons", {"map": SQUARES}, "The height is f(x)"),
        ("rings", {"kernel": "linear", "map": "x1^2, √2 x1 x2, x2^2"}, "The height is f(x)"),
        ("moons", {"kernel": "exp(-dist1/sigma)"}, "The height is f(x)"),
        ("moons", {"model": "one-class"}, "The height is f(x)"),
        (edited({"name": "iris"}, PETALS), {"map": SQUARES}, "f on the slice"),
    ],
)
def test_the_plane_gives_f_at_every_point_and_0_on_the_cut(scene, settings, said):
    opened = Open("lift", scene, **settings)
    drawing, snapshot = opened.draw(), opened.snapshot
    space = first(Space, drawing)
    assert said in words(drawing)
    assert space.points.tolist() == snapshot.rows.tolist()
    assert space.spots.min() >= 0 and space.spots.max() <= 1
    assert plane_at(space, space.spots) == pytest.approx(snapshot.fit.values, abs=1e-3)
    cut = space.cut[~np.isnan(space.cut[:, 0])]
    assert len(cut) >= 2
    assert np.abs(plane_at(space, cut)).max() < 0.02
    # The surface is on the plane's positive side just where the canvas's f is positive.
    left, right, bottom, top = opened.scene.window
    nodes = np.dstack(np.meshgrid(*[np.linspace(0, 1, len(space.surface))] * 2)).reshape(-1, 2)
    places = nodes * (right - left, top - bottom) + (left, bottom)
    f = snapshot.predictor.decisions(snapshot.embed(places))[:, snapshot.machine_index]
    on_surface = plane_at(space, np.column_stack([nodes, space.surface.ravel()]))
    assert on_surface == pytest.approx(f, abs=1e-3, rel=1e-4)


def test_with_several_features_the_margin_keeps_its_true_width():
    fit = Open("lift", "moons", kernel="linear", map=QUADRATIC).snapshot.fit
    lift = Lift.by_features(fit.kernel, fit, inputs=2)
    assert np.linalg.norm(lift.mix) == pytest.approx(1)
    assert 1 / np.hypot(np.linalg.norm(lift.flat), lift.slope) == pytest.approx(fit.margin)


def test_a_line_rises_into_a_parabola_whose_cuts_drop_to_the_boundary():
    drawing = Open("lift", "line", map="x, x1^2", hard=True).draw()
    marks = {mark.label: mark.data for mark in first(Chart, drawing).marks}
    assert first(FeatureSwitches, drawing).switches == [("x1^2", "x₁²", True)]
    assert [*marks["f = 0"]["y0"], *sorted(marks["Margins"]["y0"])] == pytest.approx([6.5, 4, 9])
    assert marks["Boundary on the canvas"]["x1"] == pytest.approx([-(6.5**0.5), 6.5**0.5], abs=1e-3)
    assert "f(x) = −0.4 x₁² + 2.6" in " ".join(words(drawing).split())


def test_points_that_no_plane_separates_still_rise():
    drawing = Open("lift", "xor", kernel="linear", map="x, x1^2", hard=True).draw()
    space = first(Space, drawing)
    assert space.plane is None and np.ptp(space.spots[:, 2]) > 0.5
    assert "Not separable" in words(drawing)


def test_the_switches_fill_in_the_map_and_keep_what_was_typed():
    for before, switch, after in [
        ({}, "x1*x2", "x, x1*x2"),
        ({"kernel": "linear", "map": "x, x1*x2"}, "x1^2", "x, x1^2, x1*x2"),
        ({"kernel": "linear", "map": "x, x₁²"}, "x1^2", ""),
        ({"kernel": "linear", "map": "sin(x1), x2"}, "x2^2", "sin(x₁), x₂, x2^2"),
    ]:
        settings = Open("lift", "moons", **before).act(switch).settings
        assert (settings.kernel, settings.map) == ("linear", after)


def test_a_map_of_two_features_is_drawn_as_their_plane():
    opened = Open("lift", "rings", kernel="linear", map="x1^2, x2^2")
    chart, fit = first(Chart, opened.draw()), opened.snapshot.fit
    ends = next(mark.data for mark in chart.marks if mark.label == "f = 0")
    assert (chart.x.label, chart.y.label) == ("x₁²", "x₂²")
    assert fit.weights @ [ends["x0"][0], ends["y0"][0]] == pytest.approx(-fit.intercept, abs=1e-4)
