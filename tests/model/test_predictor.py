from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svm_core.errors import InputError
from svm_core.model import ensemble
from svm_core.model.fit import Outcome
from svm_core.model.formulations import CSVC, SVR, NuSVC, OneClass
from svm_core.model.kernels import RBF, Linear
from svm_core.model.predictor import Spec, train_steps
from tests.model.family import train

X, LABELS = make_blobs(120, centers=4, cluster_std=2.5, random_state=1)
Z = np.random.default_rng(0).uniform(-12, 4, (500, 2))
SPEC = Spec(RBF(3.0), CSVC(2.0))


def test_an_edit_refits_only_the_machines_that_it_touches():
    before = train(SPEC, X, LABELS)
    moved = X.copy()
    moved[np.flatnonzero(LABELS == 2)[0]] += 1
    (after,) = train_steps(SPEC, moved, LABELS, start=before)
    for old, new in zip(before.machines, after.machines, strict=True):
        assert (old.fit is new.fit) == (2 not in (new.positive, new.negative))
    assert after.decisions(Z) == pytest.approx(train(SPEC, moved, LABELS).decisions(Z), abs=1e-5)

    gone = np.flatnonzero(LABELS == 0)[0]
    shorter = train(SPEC, np.delete(X, gone, 0), np.delete(LABELS, gone), start=before)
    assert shorter.machines[-1].fit is before.machines[-1].fit
    assert np.array_equal(shorter.X[shorter.machines[-1].rows], shorter.machines[-1].fit.X)


@pytest.mark.parametrize(
    "change",
    [{"formulation": CSVC(9.0)}, {"kernel": RBF(2.0)}, {"class_weight": (2.0, 3.0, 4.0)}],
)
def test_no_fit_is_kept_for_another_problem(change):
    spec = replace(SPEC, **change)
    warm = train(spec, X, LABELS, start=train(SPEC, X, LABELS))
    assert warm.decisions(Z) == pytest.approx(train(spec, X, LABELS).decisions(Z), abs=1e-5)


@pytest.mark.parametrize(
    "spec", [SPEC, replace(SPEC, multi_class="ovr"), Spec(Linear(), NuSVC(0.6), standardize=True)]
)
def test_training_rows_are_predicted_as_any_others(spec):
    model = train(spec, X, LABELS, sample_weight=np.where(LABELS == 1, 0.0, 1.0))
    assert list(model.classes) == [0, 2, 3] and len(model.machines) == 3
    assert np.array_equal(model.predicted, model.predict(X))
    assert list(model.support) == sorted({r for m in model.machines for r in m.rows[m.fit.support]})


def test_scaling_and_balance_ignore_rows_of_no_weight():
    kept = X[:, 0] < np.quantile(X[:, 0], 0.85)
    spec = Spec(RBF(1.0), CSVC(1.0), class_weight="balanced", standardize=True)
    model = train(spec, X, LABELS, sample_weight=kept.astype(float))
    scaler = StandardScaler().fit(X[kept])
    peer = SVC(gamma=0.5, class_weight="balanced", tol=1e-9)
    peer.fit(scaler.transform(X[kept]), LABELS[kept])
    assert model.scores(Z) == pytest.approx(peer.decision_function(scaler.transform(Z)), abs=1e-4)


def test_a_tied_vote_goes_to_the_first_class_and_is_reported():
    model = train(SPEC, X[LABELS != 0], LABELS[LABELS != 0])
    winners, tied = model.tally(np.array([[1.0, -1.0, 1.0], [1.0, 1.0, 0.0]]))
    assert (list(winners), list(tied)) == ([1, 3], [True, False])


def test_it_is_solved_only_if_every_machine_is():
    model = train(Spec(Linear(), CSVC(np.inf)), X, LABELS)
    assert Outcome.SOLVED in [machine.fit.outcome for machine in model.machines]
    assert not model.converged and model.outcome is Outcome.NOT_SEPARABLE


def test_a_long_fit_is_running_until_its_last_machine_ends(monkeypatch):
    monkeypatch.setattr(ensemble, "SLICE", 0)
    *early, last = train_steps(SPEC, X, LABELS)
    assert len(early) == 2 and last.converged
    assert all(step.running and step.predicted.shape == (120,) for step in early)
    resumed = train(SPEC, X, LABELS, start=early[1])
    assert resumed.converged and resumed.machines[0].fit is last.machines[0].fit


def test_regression_and_one_class_have_one_machine():
    curve = train(Spec(Linear(), SVR(100.0, 0.01)), X, X @ [2, 1])
    assert curve.predict(Z) == pytest.approx(Z @ [2, 1], abs=0.05)
    region = train(Spec(RBF(3.0), OneClass(0.1)), X, LABELS)
    assert list(region.predict(np.array([np.median(X, axis=0), [50, 50]]))) == [1, -1]


def test_an_infeasible_nu_names_the_largest_that_suits_every_machine():
    labels = np.repeat([0, 1, 2], [20, 90, 10])
    with pytest.raises(InputError, match=r"0\.2\b"):
        train(Spec(RBF(), NuSVC(0.9)), X, labels)
