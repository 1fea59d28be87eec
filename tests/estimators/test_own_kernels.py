"""``kernel=`` as a formula, a function and a matrix, and the canvas's fit as an estimator."""

import pickle
from functools import partial

import numpy as np
import pytest
from sklearn import svm
from sklearn.datasets import load_iris
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.model_selection import GridSearchCV

from svm_core import KernelSVM, KernelSVR, NuSVM, OneClassSVM
from svm_core.estimators.fitted import fitted_estimator, model_for
from svm_core.model.spec import make_spec
from tests.model.family import train

X, y = load_iris(return_X_y=True)
Z = X[::7] + 0.3
LAPLACE = partial(laplacian_kernel, gamma=0.5)


def values(model, points):
    return getattr(model, "decision_function", model.predict)(points)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (KernelSVM, svm.SVC),
        (NuSVM, svm.NuSVC),
        (KernelSVR, svm.SVR),
        (OneClassSVM, svm.OneClassSVM),
    ],
)
def test_three_ways_to_give_a_kernel_agree_with_scikit_learn(ours, theirs):
    expected = values(theirs(kernel="precomputed", tol=1e-9).fit(LAPLACE(X), y), LAPLACE(Z, X))
    for model, given, new in [
        (ours(kernel="exp(-dist1/sigma)", sigma=2), X, Z),
        (ours(kernel=LAPLACE), X, Z),
        (ours(kernel="precomputed"), LAPLACE(X), LAPLACE(Z, X)),
    ]:
        assert model.fit(given, y).converged_ and model.gap_ <= 1e-8
        assert values(pickle.loads(pickle.dumps(model)), new) == pytest.approx(expected, abs=1e-3)


def test_under_a_grid_search():
    def scores(model, grid, given):
        search = GridSearchCV(model, grid | {"C": [0.03, 3]}, cv=3, error_score="raise")
        return list(search.fit(given, y).cv_results_["mean_test_score"])

    expected = scores(svm.SVC(kernel="precomputed", tol=1e-9), {}, LAPLACE(X))
    assert scores(KernelSVM("precomputed", warm_start=True), {}, LAPLACE(X)) == expected
    both = scores(KernelSVM(), {"kernel": [LAPLACE, "exp(-dist1/2)"]}, X)
    assert both[::2] == both[1::2] == expected


def test_a_precomputed_model_keeps_no_matrix_and_has_its_machines():
    model = KernelSVM("precomputed", warm_start=True).fit(LAPLACE(X), y)
    assert len(pickle.dumps(model)) < LAPLACE(X).nbytes / 10 and not hasattr(model, "coef_")
    pair = KernelSVM(LAPLACE).fit(X[50:], y[50:])
    alone = model.estimators_[2].decision_function(LAPLACE(Z, X))
    assert alone == pytest.approx(pair.decision_function(Z), abs=1e-5)


def test_a_function_whose_values_have_changed_is_fitted_afresh():
    settings = {"gamma": 10}
    model = KernelSVM(lambda A, B: laplacian_kernel(A, B, **settings), warm_start=True).fit(X, y)
    settings["gamma"] = 0.5
    assert np.array_equal(model.fit(X, y).support_, KernelSVM(LAPLACE).fit(X, y).support_)


def test_the_sepals_of_iris_with_a_typed_kernel_or_its_map():
    for model in (KernelSVM("2 x1 z1 + x2 z2"), KernelSVM("linear", map="sqrt(2) x1, x2")):
        assert (model.fit(X[:, :2], y).predict(X[:, :2]) != y).sum() == 26


@pytest.mark.parametrize("kernel", ["linear", "rbf + linear"])
def test_a_trained_predictor_becomes_an_estimator_in_the_datas_units(kernel):
    holed, names = np.where(np.eye(150, 4), np.nan, X), np.array(["a", "b", "c"])
    spec = make_spec("svc", kernel, C=3, min_max=True, fill_gaps=True, class_weight=(2.0,))
    predictor = train(spec, holed, y)
    model = pickle.loads(pickle.dumps(fitted_estimator(predictor, names)))
    assert list(model.predict(holed)) == list(names[predictor.predicted])
    assert (model.kernel, model.C, model.class_weight["a"]) == (kernel, 3, 2)
    assert model.support_vectors_[-1] == pytest.approx(X[model.support_[-1]])
    if kernel == "linear":
        assert Z @ model.coef_.T + model.intercept_ == pytest.approx(predictor.decisions(Z))


@pytest.mark.parametrize(
    ("keywords", "unlabelled", "model"),
    [
        ([], True, "svc"),
        (["C"], False, "svc"),
        (["nu"], False, "nu"),
        (["nu"], True, "one-class"),
        (["nu", "C"], False, "nu-svr"),
        (["epsilon"], False, "svr"),
        (["C", "epsilon"], False, "svr"),
    ],
)
def test_keywords_choose_the_model(keywords, unlabelled, model):
    assert model_for(keywords, unlabelled=unlabelled) == model
