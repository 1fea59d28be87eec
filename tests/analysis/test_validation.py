import re

import numpy as np
import pytest
from sklearn import svm
from sklearn.datasets import make_blobs
from sklearn.impute import SimpleImputer
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svm_core.analysis.evaluation.validation import Folds, Sample, cross_validate
from svm_core.errors import InputError
from svm_core.model.formulations import CSVC, SVR, InfeasibleNu, NuSVC
from svm_core.model.kernels import RBF, Linear
from svm_core.model.spec import Spec, make_spec
from svm_core.model.steps import finish

X, LABELS = make_blobs(36, centers=3, cluster_std=4, random_state=2)
X = X / 5
X[0] *= 12  # an outlier, so that a fold's own scaling is not the whole set's


def validated(spec, points, target, count, weights=None, **dealing):
    sample = Sample(points, target, np.ones(len(target)) if weights is None else weights)
    folds = Folds(spec, sample, count, **dealing)
    return finish(cross_validate(spec, folds)), folds


@pytest.mark.parametrize("count", [4, 36])
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    ("formulation", "peer", "target"),
    [
        (CSVC(3.0), svm.SVC(C=3), LABELS),
        (NuSVC(0.5), svm.NuSVC(nu=0.5), LABELS),
        (SVR(3.0, 0.2), svm.SVR(C=3, epsilon=0.2), np.sin(X[:, 0])),
    ],
)
def test_matches_scikit_learn(formulation, peer, target, standardize, count):
    spec = Spec(RBF(1.0), formulation, standardize=standardize)
    found, folds = validated(spec, X, target, count, seed=5)
    steps = [StandardScaler()] if standardize else []
    model = make_pipeline(*steps, peer.set_params(gamma=0.5, tol=1e-9))
    expected = cross_val_predict(model, X, target, cv=PredefinedSplit(folds.dealt[0]))
    assert found.converged and found.predicted == pytest.approx(expected, abs=1e-4)


def test_each_fold_learns_its_own_gamma_and_fills_its_own_gaps():
    points, target = X.copy(), np.sin(X[:, 0])
    points[0] *= 10
    points[3::7, 1] = np.nan
    found, folds = validated(make_spec("svr", fill_gaps=True), points, target, 2, repeats=2)
    model = make_pipeline(SimpleImputer(), svm.SVR(gamma="scale", tol=1e-9))
    expected = [
        cross_val_predict(model, points, target, cv=PredefinedSplit(d)) for d in folds.dealt
    ]
    assert found.predicted == pytest.approx(np.concatenate(expected), abs=1e-4)
    assert not np.array_equal(*folds.dealt) and list(found.target) == 2 * list(target)


def test_rows_of_weight_zero_are_left_out():
    spec, weights = Spec(Linear(), CSVC()), (np.arange(36) % 3 > 0) * 1.0
    weighed, _ = validated(spec, X, LABELS, 3, weights)
    cut, _ = validated(spec, X[weights > 0], LABELS[weights > 0], 3)
    assert list(weighed.predicted) == list(cut.predicted)


@pytest.mark.parametrize("count", [3, 5, 29])
@pytest.mark.parametrize("sizes", [(7, 22), (7, 9, 13)])
def test_the_nu_that_a_refusal_names_is_accepted(sizes, count):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    with pytest.raises(InfeasibleNu) as refusal:
        validated(make_spec("nu", nu=0.95), X[:29], labels, count)
    named = float(re.search(r"feasible ν is ([\d.]+\d)", str(refusal.value))[1])
    assert len(validated(make_spec("nu", nu=named), X[:29], labels, count)[0].predicted) == 29
    with pytest.raises(InfeasibleNu):
        validated(make_spec("nu", nu=named + 0.001), X[:29], labels, count)


def test_a_class_of_one_is_missed_when_left_out():
    found, _ = validated(Spec(Linear(), CSVC(1.0)), np.eye(2), np.array([0, 1]), 2)
    assert list(found.predicted) == [1, 0]


def test_fits_that_stop_and_impossible_folds_are_reported():
    spec = Spec(Linear(), CSVC(np.inf))
    assert not validated(spec, X, LABELS, 3)[0].converged
    with pytest.raises(InputError, match="from 2 to 36 folds"):
        validated(spec, X, LABELS, 37)
    with pytest.raises(InputError, match="from 1 to 100 repeats"):
        validated(spec, X, LABELS, 3, repeats=0)
