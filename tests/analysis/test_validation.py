import numpy as np
import pytest
from sklearn import model_selection
from sklearn.metrics import confusion_matrix
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svm_core.analysis import validation
from svm_core.analysis.datasets import generate
from svm_core.model.kernels import RBF, Linear
from svm_core.model.training import solve


@pytest.mark.parametrize("standardize", [False, True])
def test_the_map_matches_scikit_learn(standardize):
    X, y = generate("moons", 50, 0.5, 3)
    X[0] *= 12  # an outlier, so that a fold's own scaling is not the whole set's
    search = validation.Search(X * [1, 2], y, RBF(), standardize)
    list(search.run())
    rates = search.error_rates(search.ledger)
    assert np.isfinite(rates).all()
    split = model_selection.PredefinedSplit(validation.stratified_folds(y, search.folds))
    for row, column in [(3, 3), (3, 5), (4, 4), (5, 4), (6, 5)]:
        svc = SVC(C=validation.PRICES[column], gamma=search.kernels[row].gamma, tol=1e-7)
        model = make_pipeline(StandardScaler(), svc) if standardize else svc
        predicted = model_selection.cross_val_predict(model, search.X, y, cv=split)
        assert rates[row, column] == pytest.approx(np.mean(predicted != y))


def test_each_fit_is_scaled_by_its_own_training_points(monkeypatch):
    X, y = generate("overlap", 20, 0.8, 4)
    seen, scaling_of = [], validation.Scaling.of
    monkeypatch.setattr(validation.Scaling, "of", lambda Z: seen.append(len(Z)) or scaling_of(Z))
    list(validation.Search(X, y, Linear(), True).run())
    assert seen == [16] * 5 * len(validation.PRICES)


def test_folds_samples_and_splits_keep_a_rare_class():
    y = np.where(np.arange(5000) < 7, 1.0, -1.0)
    folds = validation.stratified_folds(y, 5)
    assert sorted(np.bincount(folds[y > 0])) == [1, 1, 1, 2, 2]
    assert list(np.bincount(folds)) == [1000] * 5
    assert validation.stratified_split(y[5:8]).tolist().count(True) == 1


@pytest.mark.parametrize(("kernel", "gamma"), [(Linear(), None), (RBF(0.5), 2.0)])
def test_leave_one_out_matches_scikit_learn_and_its_bound(kernel, gamma):
    X, y = generate("moons", 40, 0.5, 0)
    fit = solve(X, y, kernel, 3.0)
    job = validation.LeaveOneOut(fit)
    list(job.run())
    svc = SVC(C=3, kernel=kernel.name, gamma=gamma or 1, tol=1e-7)
    missed = model_selection.cross_val_predict(svc, X, y, cv=model_selection.LeaveOneOut()) != y
    assert missed.any()
    assert list(fit.support[job.ledger > 0]) == list(np.flatnonzero(missed))


def test_a_class_of_one_is_missed_when_left_out():
    job = validation.LeaveOneOut(solve(np.eye(2), np.array([1.0, -1.0]), Linear(), 1.0))
    list(job.run())
    assert list(job.ledger) == [1, 1]


def test_fits_that_cannot_finish_are_never_the_best():
    X, y = generate("overlap", 20, 0.8, 0)
    search = validation.Search(X * 1e60, y, Linear(), False)
    list(search.run())
    assert np.isinf(search.ledger).all()
    assert validation.best_cell(search.error_rates(search.ledger)) is None


def test_ties_go_to_the_smoothest_fit():
    rates = np.array([[np.nan, 0.1, 0.1], [0.3, 0.1, 0.1], [np.inf, 0.2, 0.1]])
    assert validation.best_cell(rates) == (1, 1)


def test_the_bandwidths_follow_the_units():
    X = generate("moons", 40, 0.3, 0)[0]
    assert validation.bandwidths(1000 * X) == pytest.approx(1000 * validation.bandwidths(X))


def test_confusion_matches_scikit_learn():
    y, predicted = np.random.default_rng(0).choice([1.0, -1.0], (2, 50), p=[0.3, 0.7])
    expected = confusion_matrix(y, predicted, labels=[1, -1])
    assert validation.confusion(y, predicted).tolist() == expected.tolist()
