"""Typing a kernel in the page, and what the Kernel view makes of it."""

import numpy as np
import pytest

from svm_core.engine.editor import Course
from svm_core.engine.engine import Engine
from svm_core.errors import InputError
from svm_core.render.blocks import Field, Fold, Table
from tests.frames import HELD, run
from tests.opening import from_link
from tests.views.opened import Open, first, words


def typed(text, kind="kernel"):
    return {"op": "formula", "kind": kind, "text": text}


def test_a_formula_brings_its_sliders_and_a_bad_one_leaves_the_last_fit():
    engine = Engine(Course())
    run(engine, {"op": "open", "link": "preset=eight"}, {"op": "hold-out", "index": 0})
    run(engine, typed("exp(-dist1/sigma) + c"))
    assert list(HELD[engine]["own"]["parameters"]) == ["sigma", "coef0"]
    good = engine.editor.scene
    for request, said in [
        (typed("exp(-dist1"), "never closed (at character 4)"),
        (typed("sigmoid"), "choose from linear, poly, rbf, tanh"),
        (typed("x3 z3"), "the model has 2 features"),
        (typed("x2, 1/x1", "map"), "1 / x₁ is not finite at point 6"),
    ]:
        assert said in run(engine, request)["error"]
        assert engine.editor.scene is good
    run(engine, typed("RBF"))
    assert HELD[engine]["own"] is None and engine.editor.scene.settings.kernel == "rbf"


@pytest.mark.parametrize(
    ("kernel", "said"), [("max(0,1-dist^2)", "eigenvalue −"), ("dot+x1", "not symmetric")]
)
def test_the_points_that_disprove_a_kernel_are_marked(kernel, said):
    opened = Open("kernel", from_link(f"preset=moons&n=60&kernel={kernel}"))
    drawing = opened.draw()
    table, rings = first(Table, drawing), drawing.overlay[0].data
    assert "Not a kernel" in words(drawing) and said in words(drawing)
    assert np.allclose(opened.scene.places[table.points].T, [rings["x"], rings["y"]], atol=1e-6)
    gram = np.array([[float(cell.replace("−", "-")) for cell in row[1:]] for row in table.rows])
    assert (gram != gram.T).any() or np.linalg.eigvalsh(gram)[0] < 0


def test_passing_on_these_points_is_not_called_a_proof():
    drawing = Open("kernel", from_link("preset=eight&kernel=cos(x1-z1)")).draw()
    assert "no proof" in words(drawing) and not drawing.overlay
    assert first(Fold, drawing).blocks[0].rows[0][:4] == ["1", "1", "1", "−0.99"]


def test_the_probe_can_be_typed():
    opened = Open("kernel", "eight", {"mode": "probe"})
    for text in ("7/2, -1", "(3,5; −1)", "3.5 -1", "3.5,-1"):
        drawing = Open("kernel", opened.act("probe", text)).draw()
        assert drawing.numbers["probe_value"] == pytest.approx(1.5)
        assert first(Field, drawing).value == "3.5, −1"
    for text in ("1", "a, 2", "inf, 0"):
        with pytest.raises(InputError):
            opened.act("probe", text)
