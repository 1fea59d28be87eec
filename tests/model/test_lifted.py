"""The linear kernel with features written out."""

import math

import numpy as np
import pytest

from svm_core.errors import InputError
from svm_core.model.fit import Outcome
from svm_core.model.kernels import Linear
from svm_core.model.lifted import TERMS, Lifted
from svm_core.model.training import solve
from svm_core.scene.presets import preset_scene
from svm_core.scene.settings import Settings


def test_nine_points_on_a_line_are_split_by_their_squares():
    X = np.arange(-4.0, 5.0)[:, None]
    y = np.where(np.abs(X[:, 0]) <= 2, 1.0, -1.0)
    fit = solve(X, y, Lifted(("x1^2",)), math.inf)
    assert fit.outcome is Outcome.SOLVED
    assert [*fit.weights, fit.intercept] == pytest.approx([0, -0.4, 2.6], abs=1e-7)


def test_it_is_the_linear_kernel_on_the_written_features():
    data = preset_scene({"name": "moons", "n": 60}).data
    (a, b), y = data.X.T, 2.0 * data.labels - 1
    written = np.column_stack([a, b, a * a, b * b, a * b, a * a + b * b])
    fit, plain = solve(data.X, y, Lifted(tuple(TERMS)), 10.0), solve(written, y, Linear(), 10.0)
    assert fit.outcome is Outcome.SOLVED
    assert fit.decision(data.X) == pytest.approx(plain.values, abs=1e-5)


@pytest.mark.parametrize(
    ("term", "outcome"), [("x1*x2", Outcome.SOLVED), ("x1^2+x2^2", Outcome.NOT_SEPARABLE)]
)
def test_only_the_product_separates_exclusive_or(term, outcome):
    X = np.array([(1.0, 1), (-1, -1), (1, -1), (-1, 1)])
    assert solve(X, X.prod(axis=1), Lifted((term,)), math.inf).outcome is outcome


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_the_scripts_kernel_is_the_same(columns):
    kernel, script = Lifted(tuple(TERMS)), {"np": np}
    X, Z = np.random.default_rng(0).normal(size=(2, 5, columns))
    exec(kernel.source, script)
    assert script["kernel"](X, Z) == pytest.approx(kernel.gram(X, Z))


def test_only_the_linear_kernel_is_lifted_and_only_by_known_features():
    settings = Settings().changed({"lift": ["x1*x2", "x1^2", "x1^2"]})
    assert settings.make_kernel() == Lifted(("x1^2", "x1*x2"))
    assert settings.changed({"kernel": "rbf"}).make_kernel().name == "rbf"
    with pytest.raises(InputError, match="no feature 'x3'"):
        settings.changed({"lift": ["x3"]})
