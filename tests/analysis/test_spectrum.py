import numpy as np
import pytest

from svm_core.analysis.datasets import generate
from svm_core.analysis.solution import spectrum
from svm_core.model.kernels import RBF, Linear, Polynomial, Tanh
from tests.model.family import solve

X = np.random.default_rng(0).normal(size=(800, 2))


def spectrum_of(kernel, count):
    return spectrum.spectrum(spectrum.gram_matrix(kernel, X[:count]))


@pytest.mark.parametrize("count", [50, 100, 200, 400, 800])
@pytest.mark.parametrize(("degree", "rank"), [(2, 6), (3, 10), (5, 21)])
def test_polynomial_ranks_saturate(degree, rank, count):
    found = spectrum_of(Polynomial(degree), count)
    assert (found.rank, found.negative, found.smallest) == (rank, 0, 0)


def test_the_rbf_rank_keeps_growing():
    ranks = [spectrum_of(RBF(1.0), count).rank for count in (50, 100, 200, 400, 800)]
    assert ranks[0] == 50
    assert (np.diff(ranks) > 0).all()


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(4), Polynomial(3, coef0=0.0)])
def test_the_feature_count_is_the_rank_of_many_points(kernel):
    assert spectrum.feature_count(kernel) == np.linalg.matrix_rank(kernel.gram(X[:99], X[:99]))


def test_tanh_has_negative_eigenvalues():
    found = spectrum_of(Tanh(), 120)
    assert found.negative > 0
    assert found.smallest == pytest.approx(np.linalg.eigvalsh(Tanh().gram(X[:120], X[:120]))[0])


def test_an_overflowing_kernel_has_no_matrix():
    assert spectrum.gram_matrix(Polynomial(10), 1e40 * X[:5]) is None


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(), RBF(), Tanh(0.3)])
def test_the_parts_add_up_to_f(kernel):
    fit, place = solve(*generate("moons", 60, 0.3, 0), kernel, 1.0), np.array([0.3, -0.4])
    _, terms = spectrum.parts(fit, place)
    assert terms.sum() + fit.intercept == pytest.approx(fit.decision(place[None])[0])
