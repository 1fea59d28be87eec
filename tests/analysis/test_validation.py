import numpy as np
import pytest
from sklearn import svm
from sklearn.datasets import make_blobs
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svm_core.analysis.evaluation.validation import cross_validate
from svm_core.errors import InputError
from svm_core.model import sampling
from svm_core.model.formulations import CSVC, SVR, NuSVC
from svm_core.model.kernels import RBF, Linear
from svm_core.model.predictor import Spec

X, LABELS = make_blobs(36, centers=3, cluster_std=4, random_state=2)
X = X / 5
X[0] *= 12  # an outlier, so that a fold's own scaling is not the whole set's


@pytest.mark.parametrize("folds", [4, 36])
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    ("formulation", "peer", "target"),
    [
        (CSVC(3.0), svm.SVC(C=3), LABELS),
        (NuSVC(0.5), svm.NuSVC(nu=0.5), LABELS),
        (SVR(3.0, 0.2), svm.SVR(C=3, epsilon=0.2), np.sin(X[:, 0])),
    ],
)
def test_matches_scikit_learn(formulation, peer, target, standardize, folds):
    spec = Spec(RBF(1.0), formulation, standardize=standardize)
    validated = cross_validate(spec, X, target, folds, seed=5)
    steps = [StandardScaler()] if standardize else []
    model = make_pipeline(*steps, peer.set_params(gamma=0.5, tol=1e-9))
    split = PredefinedSplit(sampling.folds(target, folds, seed=5))
    assert validated.converged
    assert validated.predicted == pytest.approx(
        cross_val_predict(model, X, target, cv=split), abs=1e-4
    )


def test_a_class_of_one_is_missed_when_left_out():
    validated = cross_validate(Spec(Linear(), CSVC(1.0)), np.eye(2), np.array([0, 1]), folds=2)
    assert list(validated.predicted) == [1, 0]


def test_fits_that_stop_and_impossible_folds_are_reported():
    spec = Spec(Linear(), CSVC(np.inf))
    assert not cross_validate(spec, X, LABELS, folds=3).converged
    with pytest.raises(InputError, match="from 2 to 36 folds"):
        cross_validate(spec, X, LABELS, folds=37)
