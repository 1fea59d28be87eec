import numpy as np
import pytest
from sklearn import model_selection
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from svm_core.analysis.datasets import generate
from svm_core.analysis.evaluation import search
from svm_core.analysis.evaluation.search import LeaveOneOut, Search, best_cell
from svm_core.analysis.evaluation.validation import Sample
from svm_core.model import formulations
from svm_core.model.formulations import CSVC, NuSVC
from svm_core.model.kernels import RBF, Linear
from svm_core.model.predictor import Spec, train
from svm_core.model.scaling import Scaling


def sample(X, y):
    return Sample(X, (y > 0).astype(np.int64), np.ones(len(y)))


def searched(spec, training, prices=search.PRICES, sigmas=None):
    job = Search(spec, training, training[:0], prices=prices, sigmas=sigmas)
    list(job.run())
    return job


@pytest.mark.parametrize("standardize", [False, True])
def test_the_map_matches_scikit_learn(standardize):
    X, y = generate("moons", 50, 0.5, 3)
    X[0] *= 12  # an outlier, so that a fold's own scaling is not the whole set's
    X, spec = X * [1, 2], Spec(RBF(), CSVC(), standardize=standardize)
    job = searched(spec, sample(X, y), prices=(1.0, 100.0), sigmas=(0.5, 2.0))
    peers = {"error": "accuracy", "balanced": "balanced_accuracy", "auc": "roc_auc"}
    for row, column in np.ndindex(2, 2):
        svc = SVC(C=job.prices[column], gamma=RBF(job.sigmas[row]).gamma, tol=1e-7)
        model = make_pipeline(StandardScaler(), svc) if standardize else svc
        split = model_selection.PredefinedSplit(job.dealt)
        expected = model_selection.cross_validate(model, X, y, cv=split, scoring=peers)
        for score in peers:
            loss = job.table(job.ledger, score)[row, column]
            assert 1 - loss == pytest.approx(expected[f"test_{score}"].mean())


def test_each_fit_is_scaled_by_its_own_training_points(monkeypatch):
    seen, scaling_of = [], Scaling.of
    monkeypatch.setattr(Scaling, "of", lambda Z: seen.append(len(Z)) or scaling_of(Z))
    searched(Spec(Linear(), CSVC(), standardize=True), sample(*generate("overlap", 20, 0.8, 4)))
    assert seen == [16] * 5 * len(search.PRICES)


@pytest.mark.parametrize(("kernel", "gamma"), [(Linear(), None), (RBF(0.5), 2.0)])
def test_leave_one_out_matches_scikit_learn_and_its_bound(kernel, gamma):
    X, y = generate("moons", 40, 0.5, 0)
    training = sample(X, y)
    whole = train(Spec(kernel, CSVC(3.0)), X, training.target)
    job = LeaveOneOut(whole, training)
    list(job.run())
    svc = SVC(C=3, kernel=kernel.name, gamma=gamma or 1, tol=1e-7)
    missed = model_selection.cross_val_predict(svc, X, y, cv=model_selection.LeaveOneOut()) != y
    assert missed.any() and list(job.rows) == list(whole.support)
    assert list(job.rows[job.ledger > 0]) == list(np.flatnonzero(missed))


def test_leave_one_out_of_a_regression_counts_the_points_inside_the_tube():
    places = generate("wave", 30, 0.2, 0)[0]
    X, y = places[:, :1].copy(), places[:, 1].copy()
    job = LeaveOneOut(
        train(Spec(RBF(), formulations.SVR(5.0, 0.3)), X, y), Sample(X, y, np.ones(30))
    )
    list(job.run())
    peer = SVR(C=5, epsilon=0.3, gamma=0.5, tol=1e-7)
    missed = model_selection.cross_val_predict(peer, X, y, cv=model_selection.LeaveOneOut()) - y
    assert len(job.rows) < 30
    assert job.loss(job.ledger) == pytest.approx(np.sqrt(np.mean(missed**2)), rel=1e-3)


def test_a_class_of_one_is_missed_when_left_out():
    training = sample(np.eye(2), np.array([1.0, -1.0]))
    job = LeaveOneOut(train(Spec(Linear(), CSVC()), training.X, training.target), training)
    list(job.run())
    assert list(job.ledger) == [1, 1]


def test_fits_that_cannot_finish_are_never_the_best():
    X, y = generate("overlap", 20, 0.8, 0)
    job = searched(Spec(Linear(), CSVC()), sample(X * 1e60, y))
    assert np.isinf(job.table(job.ledger, "error")).all()
    assert best_cell(job.table(job.ledger, "error")) is None

    job = searched(Spec(RBF(), NuSVC()), sample(X[6:], y[6:]), prices=(0.4, 0.9))
    assert np.isinf(job.table(job.ledger, "error")).tolist() == [[False, True]]


def test_ties_go_to_the_middle_of_the_good_region():
    losses = np.full((7, 9), 0.3)
    losses[0, 0] = losses[1, :] = losses[1:6, 4:9] = 0.1
    losses[6, :2] = np.nan, np.inf
    assert best_cell(losses) == (3, 6)
    assert best_cell(np.array([[0.1, 0.1, 0.1, 0.2, 0.1, 0.5]])) == (0, 1)
    assert best_cell(np.array([[0.1, 0.1, 0.105, 0.105, 0.5]])) == (0, 1)
    assert best_cell(np.zeros((1, 1))) == (0, 0)
    losses[0, 0] = 0.09
    assert best_cell(losses) == (0, 0)


def test_the_bandwidths_follow_the_units():
    X = generate("moons", 40, 0.3, 0)[0]
    usual, wide = (search.in_units_of(each, search.BANDWIDTHS) for each in (X, 1000 * X))
    assert wide == pytest.approx(1000 * np.array(usual))
