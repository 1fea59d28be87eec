"""Typed kernels and feature maps: their fits, and whether they are kernels."""

import math

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.svm import SVC

from svm_core.analysis import datasets
from svm_core.analysis.solution.witness import witness_steps
from svm_core.errors import InputError
from svm_core.model.fit import Outcome
from svm_core.model.kernels import LIFTS, RBF, Mapped, Standing, lifted_map, make_kernel
from svm_core.model.spec import make_spec
from svm_core.scene.settings import Settings
from tests.model.family import train

MOONS, SIDES = datasets.generate("moons", 80, 0.3, 0)


def trained(kernel, X=MOONS, y=SIDES, **values):
    return train(make_spec("svc", kernel, **values), X, (np.asarray(y) > 0).astype(int))


def test_a_typed_kernel_fits_as_scikit_learn_does_with_its_matrix():
    fit = trained("exp(-dist1/sigma)", sigma=2, C=10).worst
    gram = np.exp(-np.abs(MOONS[:, None] - MOONS).sum(axis=2) / 2)
    twin = SVC(kernel="precomputed", C=10, tol=1e-8).fit(gram, SIDES)
    assert fit.outcome is Outcome.SOLVED
    assert fit.decision(MOONS) == pytest.approx(twin.decision_function(gram), abs=1e-4)


def test_a_weighted_inner_product_on_irises():
    X, y = load_iris(return_X_y=True)
    predictor = train(make_spec("svc", "2x₁z₁ + x₂z₂", C=1), X[:, :2].copy(), y)
    assert predictor.converged and (predictor.predicted != y).sum() == 26


def test_the_built_in_kernels_are_terms_and_bring_their_sliders():
    kernel = make_kernel("rbf + 0.5*poly", sigma=2, degree=2, scale=3, coef0=0.5)
    expected = RBF(2).gram(MOONS, MOONS) + (3 * MOONS @ MOONS.T + 0.5) ** 2 / 2
    assert kernel.gram(MOONS, MOONS) == pytest.approx(expected)
    assert kernel.parameters() == ["sigma", "degree", "scale", "coef0"]
    assert make_kernel(**kernel.arguments) == kernel
    assert make_kernel("dot^d", sigma=2) == make_kernel("dot^d", sigma=3)


@pytest.mark.parametrize(
    ("text", "standing"),
    [
        ("rbf*poly + 2 exp(dot/sigma)", Standing.PROVEN),
        ("(1 + dist^2)^-0.5 + exp(-dist^1.5)", Standing.PROVEN),
        ("sin(x1) rbf sin(z1)", Standing.PROVEN),
        ("cos(x1 - z1)", Standing.PASSED),
        ("min(x1, z1) + 9", Standing.PASSED),
        ("exp(-dist^3)", Standing.INDEFINITE),
        ("rbf - linear", Standing.INDEFINITE),
        ("max(0, 1 - dist^2)", Standing.INDEFINITE),
        ("rbf + x1/10", Standing.ASYMMETRIC),
    ],
)
def test_only_a_convex_dual_is_solved_and_a_few_points_prove_a_failure(text, standing):
    fit = trained(text, sigma=9).worst
    is_kernel = standing in (Standing.PROVEN, Standing.PASSED)
    assert fit.kernel.standing is standing
    assert fit.outcome is (Outcome.SOLVED if is_kernel else Outcome.STATIONARY)
    *_, witness = witness_steps(fit.kernel, MOONS)
    assert (witness is None) == is_kernel
    if witness:
        gram = fit.kernel.as_given(MOONS[witness.rows], MOONS[witness.rows]).round(3)
        assert len(gram) <= 6 and ((gram != gram.T).any() or np.linalg.eigvalsh(gram)[0] < -1e-3)


def test_passing_on_a_sample_does_not_make_the_dual_convex(monkeypatch):
    monkeypatch.setattr("svm_core.model.kernels.standing.MAX_TESTED", 50)
    assert trained("cos(x1 - z1)").outcome is Outcome.STATIONARY


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"kernel": "1/(x1*z1)"}, r"k\(x, z\) is not finite at point 2, where x = \(0, 1\)"),
        ({"kernel": "sqrt(dot)"}, "at points 1 and 3"),
        ({"kernel": "linear", "map": "x2, log(x1)"}, r"log\(x₁\) is not finite at point 2"),
        ({"kernel": "x3*z3"}, "uses x₃, but the model has 2 features"),
    ],
)
def test_a_value_that_is_not_finite_names_the_point(values, said):
    with pytest.raises(InputError, match=said):
        trained(**values, X=np.array([(1.0, 1), (0, 1), (-3, 1)]), y=[1, -1, 1])


def test_nine_points_on_a_line_are_split_by_their_squares():
    X = np.arange(-4.0, 5.0)[:, None]
    fit = trained("linear", X, np.abs(X[:, 0]) <= 2, map="x, x1^2+x2^2", C=math.inf).worst
    assert [*fit.weights, fit.intercept] == pytest.approx([0, -0.4, 2.6], abs=1e-7)


@pytest.mark.parametrize(
    ("term", "outcome"), [("x1*x2", Outcome.SOLVED), ("x1^2+x2^2", Outcome.NOT_SEPARABLE)]
)
def test_only_the_product_separates_exclusive_or(term, outcome):
    X = np.array([(1.0, 1), (-1, -1), (1, -1), (-1, 1)])
    assert trained("linear", X, X.prod(axis=1), map=f"x, {term}", C=math.inf).outcome is outcome


def test_a_typed_polynomial_is_shown_to_have_no_hard_margin():
    X = np.array([(1.0, 1), (-1, -1), (1, -1), (-1, 1)])
    fit = trained("dot + x1^2 z1^2", X, X.prod(axis=1), C=math.inf)
    assert fit.outcome is Outcome.NOT_SEPARABLE


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_the_scripts_map_is_the_same(columns):
    kernel = make_kernel("linear", map=lifted_map(LIFTS) + ", 1, sin(x1/sigma)", sigma=2)
    X, Z = np.random.default_rng(0).normal(size=(2, 5, columns))
    exec(kernel.source, script := {"np": np})
    assert script["kernel"](X, Z) == pytest.approx(kernel.gram(X, Z))


def test_only_the_linear_kernel_takes_the_map():
    settings = Settings(kernel="rbf").changed({"map": ["x1", "x1*x2"]})
    assert settings.make_kernel() == Mapped("x1, x1*x2")
    assert settings.changed({"kernel": "rbf"}).make_kernel() == RBF()
