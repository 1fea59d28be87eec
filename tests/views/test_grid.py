"""Each of the Grid's cells is the fit that pressing it gives."""

import numpy as np
import pytest

from svm_core.scene.edits import apply
from svm_core.scene.snapshot import solved
from svm_core.views.grid import MODES, Gallery
from tests.views.opened import Open, edited, first


@pytest.mark.parametrize("mode", MODES)
def test_a_cell_counts_what_its_setting_gives_and_taking_it_leaves_the_grid_alone(mode):
    opened = Open("grid", "moons", {"mode": mode}, hard=mode == "C")
    cells = first(Gallery, opened.draw()).cells
    assert len({cell.label for cell in cells}) == len(cells) == (9 if mode == "both" else 6)
    for cell in cells:
        taken = Open("grid", apply(opened.scene, {"op": "set", "values": cell.values}))
        fit = taken.snapshot.fit
        assert cell.result.startswith(f"{len(fit.support)} SVs, {fit.errors} error")
        assert taken.view.study_key(*taken.given) == opened.view.study_key(*opened.given)
    current = [cell.current for cell in first(Gallery, taken.draw()).cells]
    assert current == [False] * (len(cells) - 1) + [True]


def test_a_cells_line_is_its_boundary():
    opened = Open("grid", "eight")
    cell = first(Gallery, opened.draw()).cells[-1]
    line = next(mark for mark in cell.marks if mark.glyph == "Line")
    left, right, _, _ = opened.scene.visible(4 / 3)
    across = line.data["x"][:-1][~np.isnan(np.diff(line.data["x"]))]  # where segments start
    assert len(across) and left + across * (right - left) == pytest.approx(2, abs=1e-3)


def test_the_bandwidths_follow_the_datas_scale():
    scene = edited({"name": "moons", "n": 30}, {"op": "stretch", "by": [1000, 1000]})
    cells = first(Gallery, Open("grid", scene, {"mode": "sigma"}).draw()).cells
    assert [cell.values["sigma"] for cell in cells] == [100, 200, 500, 1000, 2000, 5000]
    assert solved(apply(scene, {"op": "set", "values": cells[1].values})).fit.errors == 0


def test_a_cell_with_no_optimum_says_so():
    infeasible = first(Gallery, Open("grid", "imbalanced", model="nu", kernel="rbf").draw())
    assert (infeasible.cells[-1].label, infeasible.cells[-1].result) == ("ν = 0.8", "Infeasible")
    kernels = first(Gallery, Open("grid", "nine", {"mode": "kernel"}, hard=True).draw())
    assert kernels.cells[0].result == "Not separable"
    soft = first(Gallery, Open("grid", "nine", {"mode": "kernel"}).draw())
    assert "The fit of tanh is stationary" in soft.caption


def test_the_pictures_and_their_legend_have_only_the_layers_that_are_on():
    def drawn(**layers):
        scene = edited({"name": "eight"}).with_options(
            {f"layers.{k}": v for k, v in layers.items()}
        )
        gallery = first(Gallery, Open("grid", scene).draw())
        return [mark.glyph for mark in gallery.cells[-1].marks], [key.label for key in gallery.keys]

    assert drawn()[1] == ["Boundary", "Margins", "Support vector (SV)"] and "Patch" in drawn()[0]
    bare = drawn(shading=False, margins=False, rings=False)
    assert bare == (["Line", "Scatter", "Scatter"], ["Boundary"])
