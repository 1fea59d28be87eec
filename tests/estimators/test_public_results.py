"""Published results, and scikit-learn's, on public files."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

from svm_core import KernelSVM, KernelSVR, NuSVM, OneClassSVM, read_points
from svm_core.analysis.evaluation import validation
from svm_core.model import metrics
from svm_core.model.formulations import CSVC
from svm_core.model.kernels import Linear
from svm_core.model.predictor import Spec
from svm_core.model.steps import finish

PUBLIC = Path(__file__).parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public files are not here")


def test_ripleys_points():
    (X, y), (Z, truth) = read_points(PUBLIC / "synth.tr"), read_points(PUBLIC / "synth.te")
    y, truth = y > 0, truth > 0
    plain = KernelSVM(gamma=4).fit(X, y)
    assert confusion_matrix(truth, plain.predict(Z)).tolist() == [[458, 42], [54, 446]]
    assert metrics.auc(truth, plain.decision_function(Z)) == pytest.approx(0.96689, abs=1e-5)

    heavy = KernelSVM(gamma=4, class_weight={True: 5}).fit(X, y)
    assert (len(heavy.support_), heavy.intercept_) == (93, pytest.approx(-0.01476, abs=1e-5))
    assert confusion_matrix(truth, heavy.predict(Z)).tolist() == [[354, 146], [10, 490]]

    region = OneClassSVM(0.1, gamma=4).fit(X)
    assert (len(region.support_), (region.alpha_ == 1).sum()) == (32, 17)
    assert region.intercept_ == pytest.approx(-4.7937, abs=1e-4)
    assert (region.predict(Z) < 0).sum() == 146


def test_the_mixture_under_nu():
    X, y = read_points(PUBLIC / "esl_mixture.txt")
    model = NuSVM(0.5, gamma=1).fit(X, y)
    assert (len(model.support_), (model.predict(X) != y).sum()) == (114, 32)


def test_the_mass_of_penguins():
    table = pd.read_csv(PUBLIC / "penguins.csv").dropna(subset="body_mass_g")
    flipper, mass = table[["flipper_length_mm"]], table["body_mass_g"]
    X = (flipper - flipper.mean()) / flipper.std(ddof=0)
    model = KernelSVR(1000, 200, gamma=0.5).fit(X, mass)
    assert (len(model.support_), model.intercept_) == (194, pytest.approx(4415.41, abs=0.01))
    assert metrics.rmse(mass, model.predict(X)) == pytest.approx(375.52, abs=0.01)
    assert model.score(X, mass) == pytest.approx(0.7801, abs=1e-4)


def test_hearts_left_out_one_by_one():
    X, y = read_points(PUBLIC / "heart_scale", features=list(range(1, 14)))
    labels = (y > 0).astype(np.int64)
    assert X.shape == (270, 13)
    spec = Spec(Linear(), CSVC(1.0))
    folds = validation.Folds(spec, validation.Sample(X, labels, np.ones(270)), 270)
    validated = finish(validation.cross_validate(spec, folds))
    assert validated.converged and (validated.predicted != labels).sum() == 46
