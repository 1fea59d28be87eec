import numpy as np
import pytest
from sklearn import metrics as peer

from svm_core.model import metrics

random = np.random.default_rng(0)
TRUTH, CALLED = random.integers(3, size=(2, 60))


def test_counts_and_shares_match_scikit_learn():
    counts = metrics.confusion(TRUTH, CALLED, 4)
    assert counts.tolist() == peer.confusion_matrix(TRUTH, CALLED, labels=range(4)).tolist()
    precision, recall, *_ = peer.precision_recall_fscore_support(TRUTH, CALLED)
    assert metrics.precision(counts) == pytest.approx([*precision, np.nan], nan_ok=True)
    assert metrics.recall(counts) == pytest.approx([*recall, np.nan], nan_ok=True)
    expected = 1 - peer.balanced_accuracy_score(TRUTH, CALLED)
    assert metrics.balanced_error(counts) == pytest.approx(expected)


def test_curves_match_scikit_learn_with_tied_scores():
    positive, scores = TRUTH == 1, np.round(random.normal(TRUTH == 1), 1)
    curve = metrics.curve(positive, scores)
    expected = peer.roc_curve(positive, scores, drop_intermediate=False)
    assert np.allclose([curve.false_alarms, curve.recall, curve.thresholds], expected)
    assert curve.auc == pytest.approx(peer.roc_auc_score(positive, scores))
    assert curve.average_precision == pytest.approx(peer.average_precision_score(positive, scores))
    chances = random.dirichlet(np.ones(3), 60)
    expected = peer.roc_auc_score(TRUTH, chances, multi_class="ovr")
    assert metrics.mean_auc(TRUTH, chances, [0, 1, 2]) == pytest.approx(expected)


def test_regression_matches_scikit_learn():
    target, predicted, weights = random.uniform(size=(3, 20))
    assert metrics.rmse(target, predicted) == peer.root_mean_squared_error(target, predicted)
    expected = peer.r2_score(target, predicted, sample_weight=weights)
    assert metrics.r_squared(target, predicted, weights) == pytest.approx(expected)


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
def test_what_is_undefined_is_nan():
    none = np.zeros(0)
    assert np.isnan(metrics.auc(np.ones(3, dtype=bool), np.arange(3.0)))
    assert np.isnan([metrics.auc(none > 0, none), metrics.rmse(none, none)]).all()
    assert np.isnan(metrics.r_squared(np.ones(3), np.zeros(3)))
    assert np.isnan(metrics.balanced_error(np.zeros((2, 2), dtype=int)))
