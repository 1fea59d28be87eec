"""A tiny f keeps its sign, and one that is only rounding has none."""

import numpy as np
import pytest

from svm_core.model.kernels import RBF, Linear, Polynomial
from tests.model.family import solve

XOR = np.array([[1.0, 1], [-1, -1], [1, -1], [-1, 1]]), np.array([1.0, 1, -1, -1])
PLACES = np.random.default_rng(0).uniform(-6, 6, (2000, 2))


@pytest.mark.parametrize("sigma", [0.03, 0.3, 3, 100])
@pytest.mark.parametrize("C", [1e-4, 10])
def test_symmetric_scenes_have_their_exact_boundaries(sigma, C):
    pair = solve(np.array([[3, 0.5], [1, -0.5]]), np.array([1.0, -1]), RBF(sigma), C)
    assert (np.sign(pair.decision(PLACES)) == np.sign((PLACES - (2, 0)) @ (2, 1))).all()
    xor = solve(*XOR, RBF(sigma), C)
    assert (np.sign(xor.decision(PLACES)) == np.sign(PLACES.prod(axis=1))).all()
    assert xor.errors == 0 and not xor.flat
    assert not xor.decision(np.array([[0.0, 0], [0, 5], [-3, 0]])).any()


@pytest.mark.parametrize("C", [1e-4, 1, 1e4])
def test_a_w_that_is_rounding_is_zero(C):
    X, y = 0.7 * XOR[0] + (0.1, 10.3), XOR[1]
    even = solve(X, y, Linear(), C)
    assert even.flat and not even.decision(PLACES).any() and even.errors == 2
    for kernel in (Linear(), Polynomial(degree=1)):
        surrounded = solve(np.vstack([X, (0.2, 10.1)]), np.array([1.0, 1, 1, 1, -1]), kernel, C)
        assert surrounded.flat and surrounded.decision(1e15 * PLACES) == pytest.approx(1)
