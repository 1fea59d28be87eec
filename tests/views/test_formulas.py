"""The cheat sheet."""

import pytest

from svm_core.model.kernels import KERNELS
from svm_core.render.blocks import Formula
from svm_core.render.view import Options, Studied
from svm_core.scene.edits import apply
from svm_core.scene.presets import preset_scene
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import solved
from svm_core.views import VIEWS

DASH = r"\text{--}"


def sheet(scene, **settings):
    snapshot = solved(apply(scene, {"op": "set", "values": settings}))
    blocks = VIEWS["formulas"].draw(snapshot, Options(snapshot, "formulas"), Studied()).blocks
    return " ".join(block.tex if isinstance(block, Formula) else block.text for block in blocks)


def test_it_holds_the_current_values():
    shown = sheet(preset_scene({"name": "nine"}))
    assert r"{1}\,x_1 + {0}\,x_2 - {2}" in shown
    assert shown.count("{35.5}") == 2
    assert r"{5} & {3} & {1}" in shown


@pytest.mark.parametrize("kernel", KERNELS)
def test_only_tanh_lacks_values_and_it_says_why(kernel):
    shown = sheet(preset_scene({"name": "rings", "n": 30}), kernel=kernel)
    assert ("Margin" not in shown) == ("may not be the optimum" in shown) == (kernel == "tanh")
    assert DASH not in shown


@pytest.mark.parametrize(
    ("points", "why"),
    [([], "Add points"), ([[0, 0, 1]], "Add points"), ([[0, 0, 1], [0, 0, -1]], "Not separable")],
)
def test_without_a_fit_it_keeps_the_formulas(points, why):
    shown = sheet(apply(Scene(), {"op": "add", "points": points}), hard=True)
    assert shown.startswith(why)
    assert rf"\|w\|^2 = {{{DASH}}}" in shown
