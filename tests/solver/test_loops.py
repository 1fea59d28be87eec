"""Each tuned loop against its plain NumPy twin."""

import os
import subprocess
import sys

import numpy as np
import pytest
from numba.core.errors import TypingError

from svm_core.analysis import datasets
from svm_core.analysis.plane import contours, field
from svm_core.model.kernels import RBF, Linear, Polynomial, Tanh
from svm_core.solver import reductions
from svm_core.solver.ascent import cholesky, tidying, variables
from svm_core.solver.ascent.dual import new_cache
from svm_core.solver.ascent.pairs import extremes, pair_step
from svm_core.solver.jit import jit
from svm_core.solver.matrix import rows, triangles
from tests.model.family import solve
from tests.solver.problems import classifier

KERNELS = [Linear(), Polynomial(4, 0.5, 2.0), Polynomial(3, 1.0, 0.0), Polynomial(2, 1.0, -1.0)]
KERNELS += [RBF(0.05), RBF(0.7), RBF(50.0), Tanh(0.5, -1.0)]


def test_exp_is_good_to_rounding():
    xs = -np.geomspace(1e-12, 99, 4000)
    assert [rows.exp_negative(x) for x in xs] == pytest.approx(np.exp(xs), abs=3e-16)
    assert [rows.exp_negative(x) for x in xs] == pytest.approx(np.exp(xs), rel=1e-14, abs=0)
    assert rows.exp_negative(0.0) == 1 and 0 <= rows.exp_negative(-np.inf) < 1e-43


def test_numba_still_takes_its_private_option_for_functions_that_do_not_allocate():
    def fresh(count):
        return np.zeros(count)

    with pytest.raises(TypingError, match="zeros"):
        jit(allocates=False)(fresh)(np.int32(3))
    assert len(jit()(fresh)(3)) == 3


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
@pytest.mark.parametrize("columns", [1, 2, 3])
def test_rows_sums_and_features_match_the_formula(kernel, columns):
    random = np.random.default_rng(0)
    X, Z, weights = (
        random.normal(size=(700, columns)),
        random.normal(size=(9, columns)),
        np.arange(9.0),
    )
    gram, total = kernel.gram(X, Z), np.zeros(700)
    points, centres = rows.by_coordinate(X), rows.by_coordinate(Z)
    rows.add_expansion(kernel.form, points, centres, np.arange(9), weights, total)
    np.testing.assert_allclose(rows.matrix(kernel.form, X, Z), gram, atol=1e-11)
    np.testing.assert_allclose(total, gram @ weights, atol=1e-10)
    if kernel.features(X) is not None:
        np.testing.assert_allclose(kernel.features(X).T @ kernel.features(Z), gram, atol=1e-10)


def test_pair_steps_match_the_second_order_rule():
    X, y = datasets.generate("moons", 90, 0.4, 0)
    kernel = RBF(0.7)
    dual, K = classifier(X, y, kernel, 2.0).dual, kernel.gram(X, X)
    cache = new_cache(kernel.form, rows.by_coordinate(X), 900)
    for _ in range(40):
        gradient = y - K @ dual.beta
        rising, falling = dual.beta < dual.high, dual.beta > dual.low
        i, _, violation = extremes(dual)
        assert gradient[i] == pytest.approx(gradient[rising].max())
        assert violation == pytest.approx(gradient[i] - gradient[falling].min())
        gain = np.maximum(0, gradient[i] - gradient) ** 2 / np.maximum(2 - 2 * K[i], 1e-12)
        j, _ = pair_step(dual, cache, i)
        assert gain[j] == pytest.approx(gain[falling].max())


@pytest.mark.parametrize("size", [1, 2, 7, 40])
def test_a_packed_triangle_multiplies_as_its_matrix_does(size):
    random = np.random.default_rng(size)
    X, places = random.normal(size=(50, 3)), random.permutation(50)[:size]
    K, vector = RBF(1.0).gram(X, X), random.normal(size=size).astype(np.float32)
    triangle, total = np.empty(size * (size + 1) // 2, np.float32), np.ones(size, np.float32)
    triangles.pack(K, places[:1], places[:1], 0.5, triangle)
    triangles.pack(K, places[1:], places, 0.5, triangle)
    triangles.add_product(triangle, vector, total)
    assert total == pytest.approx(1 + 0.5 * K[np.ix_(places, places)] @ vector, abs=1e-5)


def test_sizes_and_boxes_match_numpy():
    values = np.random.default_rng(0).normal(size=101)
    assert reductions.total_size(values) == pytest.approx(np.abs(values).sum())
    assert reductions.least_size(values) == np.abs(values).min()
    y, weights = np.sign(values), np.arange(101.0) % 3
    kept, signs, low, high = variables.signed_boxes(y, weights, np.inf)
    assert np.array_equal(kept, weights.nonzero()[0]) and np.array_equal(signs, y[kept])
    assert np.array_equal(low, np.where(signs < 0, -np.inf, 0))
    assert np.array_equal(high, np.where(signs > 0, np.inf, 0))
    assert np.array_equal(sum(variables.signed_boxes(y, weights, 2.0)[2:]), 2 * (y * weights)[kept])


def test_tidying_merges_twins_of_one_label_and_finds_what_is_only_rounding():
    X = np.array([[0.0, 1], [-0.0, 1], [0, 1], [0, 1], [2, 2], [3, 3]])
    problem = classifier(X, np.array([1.0, 1, 1, -1, -1, -1]), RBF(1.0), 1)
    dual = problem.dual
    dual.beta[:] = 0.5, 0.75, 0.25, -0.5, -1e-13, -1 + 1e-13
    near, bounds = tidying.tidy(dual, problem.program.linear, X, problem.rows, 10.0)
    assert dual.beta[:4].tolist() == [1.0, 0.5, 0.0, -0.5]
    assert (near.tolist(), bounds.tolist()) == ([4, 5], [0.0, -1.0])


def test_cholesky_solves_after_variables_are_left_out():
    random = np.random.default_rng(0)
    B, right = random.normal(size=(11, 30)), random.normal(size=11)
    R, kept = np.column_stack([B @ B.T, right]), ~np.isin(np.arange(11), [0, 4, 10])
    cholesky.factor(R)
    for gone in (4, 10, 0):
        cholesky.leave_out(R, gone)
    x = R[:, -1].copy()
    cholesky.backward(R, x)
    assert x[kept] == pytest.approx(np.linalg.solve(B[kept] @ B[kept].T, right[kept]))
    assert not x[~kept].any()


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
@pytest.mark.parametrize("C", [1.0, 1e6])
@pytest.mark.parametrize("size", [40, 160])  # by plain loops, and by matrix products
def test_the_field_matches_the_decision_function(kernel, C, size):
    fit, box = solve(*datasets.generate("moons", 120, 0.5, 0), kernel, C), (-4.0, 5.0, -2.0, 3.0)
    expected = field.sample(fit.decision, *field.grid_axes(box, size))
    found = field.decision_field(fit, field.Plane(box), size).values
    np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-4)


def test_outlines_lie_on_their_level_and_close():
    box = (-2.0, 2.0, -3.0, 3.0)
    values = field.sample(lambda Z: 1 - np.hypot(*Z.T), *field.grid_axes(box, 160))
    circle, nothing = contours.outlines(values, box, (0.0, 5.0))
    assert np.hypot(*circle.T) == pytest.approx(1, abs=1e-3)
    assert (circle[0] == circle[-1]).all() and len(nothing) == 0


def test_thinning_keeps_corners_breaks_and_the_shape():
    line = np.array([[0, 0], [1, 0], [2, 0], [2, 1], [2, 2], [np.nan] * 2, [5, 5], [6, 5], [5, 5]])
    assert np.flatnonzero(~contours.thin(line, 0.02)).tolist() == [1, 3]
    angles = np.linspace(0, 6, 900)
    kept = angles[contours.thin(50 * np.column_stack([np.cos(angles), np.sin(angles)]), 0.02)]
    assert len(kept) < 150 and 50 * (1 - np.cos(np.diff(kept).max() / 2)) < 0.021


def test_an_unwritable_cache_folder_is_replaced(tmp_path):
    (tmp_path / "file").touch()
    code = "from svm_core.solver.matrix.rows import exp_negative; print(exp_negative(0.0))"
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "file"), "TMPDIR": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment) == b"1.0\n"
