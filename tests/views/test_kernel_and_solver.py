import pytest

from svm_core.render.blocks import Chart
from svm_core.render.view import Studied
from svm_core.scene.presets import preset_scene
from tests.views.opened import Open, words


def test_the_gram_matrix_is_ordered_by_class_and_has_its_rank():
    opened = Open("kernel", "rings", kernel="poly", degree=2)
    drawing = opened.draw()
    assert drawing.numbers["gram_rank"] == drawing.numbers["feature_count"] == 6
    assert list(opened.scene.data.labels[drawing.blocks[1].cells]) == [1] * 20 + [0] * 20


def test_negative_eigenvalues_are_flagged_only_while_they_are_current():
    opened = Open("kernel", "rings", kernel="tanh")
    assert "no feature map" in words(opened.draw())
    stale = opened.draw(Studied(opened.study(), stale=True))
    assert "no feature map" not in words(stale)
    assert "negative_eigenvalues" not in stale.numbers


def test_many_points_are_sampled_and_it_is_said():
    drawing = Open("kernel", preset_scene({"name": "blobs", "n": 1500})).draw()
    assert drawing.numbers["gram_size"] == 1000
    assert "1,000 of 1,500" in words(drawing)


@pytest.mark.parametrize("standardize", [False, True])
def test_the_probe_stands_in_the_canvas_units(standardize):
    probe = {"mode": "probe", "probe": [3, 1]}
    numbers = Open("kernel", "eight", probe, hard=True, standardize=standardize).draw().numbers
    assert numbers["probe_value"] == pytest.approx(1)
    total = numbers["positive_parts"] + numbers["negative_parts"] + numbers["intercept"]
    assert total == pytest.approx(1)


def test_the_replay_runs_from_zero_to_the_optimum():
    first, second, last = (Open("solver", "nine", {"step": k}).draw() for k in (0, 1, 10**6))
    assert not first.shown.alpha.any()
    assert sorted(second.overlay[0].points) == list(second.shown.support)
    assert last.numbers["step"] == last.numbers["steps"]
    assert (last.numbers["step_dual"], last.numbers["step_primal"]) == pytest.approx(
        (35.5, 35.5), rel=1e-5
    )
    assert last.numbers["subgradient_objective"] > 35.5
    assert "this is the optimum" in words(last)


@pytest.mark.parametrize(("slug", "first"), [("solver", "progress"), ("kernel", "eigenvalues")])
def test_a_lesson_can_put_the_second_chart_first(slug, first):
    usual, turned = (
        [b.title for b in Open(slug, "nine", options).draw().blocks if isinstance(b, Chart)]
        for options in ({}, {"first": first})
    )
    assert turned == usual[::-1] != usual


def test_subgradient_descent_can_be_put_away():
    opened = Open("solver", "nine", {"descent": False})
    for stale in (False, True):
        drawing = opened.draw(Studied(opened.study(), stale))
        assert len(drawing.overlay) == len(Open("solver", "nine").draw().overlay) - 1
        assert "Subgradient" not in words(drawing)


def test_the_replay_claims_no_optimum_for_tanh():
    drawing = Open("solver", "moons", {"step": 10**6}, kernel="tanh").draw()
    assert "step_primal" not in drawing.numbers
    assert "maybe not the optimum" in words(drawing)
    assert "only with the linear kernel" in words(drawing)


def test_a_stale_replay_is_never_put_on_the_canvas():
    stale = Studied(Open("solver", preset_scene({"name": "moons"})).study(), stale=True)
    early = Open("solver", "nine", {"step": 2})
    assert early.draw(stale).shown.alpha == pytest.approx(early.draw().shown.alpha)
    drawing = Open("solver", "nine", {"step": 100}).draw(stale)
    assert drawing.shown is None
    assert not drawing.overlay
    assert all(block.stale for block in drawing.blocks if isinstance(block, Chart))
