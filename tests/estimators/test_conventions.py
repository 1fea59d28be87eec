"""The estimators in scikit-learn's tools, and against its own SVMs."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context, svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris, make_blobs
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

from svm_core import KernelSVM, KernelSVR, NuSVM, NuSVR, OneClassSVM

X, y = make_blobs(90, n_features=3, centers=4, cluster_std=4.0, random_state=3)
X = X / 5
Z = np.random.default_rng(0).normal(size=(2000, 3))
TWO, HEIGHT = y % 2, np.sin(X[:, 0]) + X[:, 1] / 2
WEIGHTS = np.random.default_rng(1).uniform(0.3, 3, len(y))
FAMILY = [
    (KernelSVM, svm.SVC, TWO, {"C": 3}),
    (NuSVM, svm.NuSVC, TWO, {"nu": 0.6}),
    (KernelSVR, svm.SVR, HEIGHT, {"C": 3, "epsilon": 0.05}),
    (NuSVR, svm.NuSVR, HEIGHT, {"nu": 0.4, "C": 3}),
    (OneClassSVM, svm.OneClassSVM, TWO, {"nu": 0.25}),
]
family = pytest.mark.parametrize(("ours", "theirs", "target", "parameters"), FAMILY)
# Their weights leave ν = 0.5 with no solution. scikit-learn excuses its own NuSVC from these.
LOPSIDED = {
    "check_class_weight_classifiers",
    "check_sample_weight_equivalence_on_dense_data",
    "check_sample_weight_equivalence_on_sparse_data",
}


def values(model, points=Z):
    return getattr(model, "decision_function", model.predict)(points)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model",
    [
        KernelSVM(),
        KernelSVM("linear"),
        KernelSVM("precomputed"),
        NuSVM(),
        KernelSVR(),
        NuSVR(),
        OneClassSVM(),
    ],
    ids=repr,
)
def test_passes_the_checks_of_scikit_learn(model):
    results = estimator_checks.check_estimator(model, on_fail=None)
    assert len(results) > 40
    failed = {r["check_name"]: str(r["exception"]) for r in results if r["status"] == "failed"}
    assert set(failed) == (LOPSIDED if isinstance(model, NuSVM) else set())
    assert all("largest feasible ν" in cause for cause in failed.values())
    estimator_checks.check_dataframe_column_names_consistency(type(model).__name__, model)


def test_weights_equal_repeated_rows_at_a_feasible_nu():
    estimator_checks.check_sample_weight_equivalence_on_dense_data("NuSVM", NuSVM(0.3))


@family
@pytest.mark.parametrize("gamma", [0.7, "scale", "auto"])
def test_agrees_with_scikit_learn_in_sign_and_scale(ours, theirs, target, parameters, gamma):
    mine = ours(gamma=gamma, **parameters).fit(X, target, sample_weight=WEIGHTS)
    peer = theirs(gamma=gamma, tol=1e-9, **parameters).fit(X, target, sample_weight=WEIGHTS)
    assert values(mine) == pytest.approx(values(peer), abs=1e-3)
    order = np.argsort(peer.support_)
    assert list(mine.support_) == list(peer.support_[order])
    assert mine.dual_coef_ == pytest.approx(peer.dual_coef_[:, order], abs=1e-2)
    assert np.array_equal(mine.support_vectors_, X[mine.support_])
    assert list(mine.n_support_) == list(peer.n_support_)
    assert isinstance(mine.intercept_, float) and mine.alpha_.shape == (90,)


@family
def test_weight_zero_leaves_a_row_out(ours, theirs, target, parameters):
    kept = np.arange(90) % 3 > 0
    weighed = ours(gamma="scale", **parameters).fit(X, target, sample_weight=kept)
    without = ours(gamma="scale", **parameters).fit(X[kept], target[kept])
    assert values(weighed) == pytest.approx(values(without), abs=1e-5)
    assert list(weighed.support_) == list(np.flatnonzero(kept)[without.support_])


@family
def test_works_in_a_searched_pipeline_and_pickles(ours, theirs, target, parameters):
    pipeline = make_pipeline(StandardScaler(), ours(**parameters))
    grid = {f"{ours.__name__.lower()}__gamma": [0.1, "scale"]}
    scoring = "accuracy" if ours is OneClassSVM else None
    search = GridSearchCV(pipeline, grid, cv=2, scoring=scoring, error_score="raise").fit(X, target)
    assert np.array_equal(values(pickle.loads(pickle.dumps(search))), values(search))


def test_weights_reach_it_by_metadata_routing():
    with config_context(enable_metadata_routing=True):
        routed = make_pipeline(KernelSVM()).fit(X, TWO, sample_weight=WEIGHTS)
        assert routed.score(X, TWO) == KernelSVM().fit(X, TWO, WEIGHTS).score(X, TWO)
    assert np.array_equal(values(routed), values(KernelSVM().fit(X, TWO, WEIGHTS)))


@pytest.mark.parametrize("class_weight", ["balanced", {0: 5, 2: 0.5}])
@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_many_classes_vote_as_svc_does(class_weight, kernel):
    shared = {"kernel": kernel, "gamma": 0.5, "coef0": 1, "class_weight": class_weight}
    mine = KernelSVM(**shared).fit(X[:70], y[:70])
    peer = svm.SVC(tol=1e-9, **shared).fit(X[:70], y[:70])
    votes = np.sort(np.round(peer.decision_function(Z)))
    assert (votes[:, -1] == votes[:, -2]).any()
    assert np.array_equal(mine.predict(Z), peer.predict(Z))
    assert mine.decision_function(Z) == pytest.approx(peer.decision_function(Z), abs=1e-3)
    assert list(mine.support_) == sorted(peer.support_)
    assert list(mine.n_support_) == list(peer.n_support_)


def test_the_machines_of_many_classes():
    names = np.array(["ant", "bee", "cat", "dog"])[y]
    model = pickle.loads(pickle.dumps(KernelSVM("linear").fit(X, names)))
    machines = model.estimators_
    assert [list(m.classes_) for m in machines[2:4]] == [["ant", "dog"], ["bee", "cat"]]
    assert set(model.support_) == {row for m in machines for row in m.support_}
    assert model.gap_ == max(m.gap_ for m in machines)
    rows = np.isin(names, ["bee", "cat"])
    alone = KernelSVM("linear").fit(X[rows], names[rows])
    assert list(pickle.loads(pickle.dumps(machines[3])).predict(Z)) == list(alone.predict(Z))
    assert list(machines[3].n_support_) == list(alone.n_support_)
    assert Z @ model.coef_[3] + model.intercept_[3] == pytest.approx(alone.decision_function(Z))
    assert model.dual_coef_ @ model.support_vectors_ == pytest.approx(model.coef_)
    assert not hasattr(model.fit(X, TWO), "estimators_") and model.coef_.shape == (3,)


def test_one_against_the_rest():
    mine = KernelSVM(gamma=0.5, multi_class="ovr").fit(X, y)
    peer = OneVsRestClassifier(svm.SVC(gamma=0.5, tol=1e-9)).fit(X, y)
    assert mine.decision_function(Z) == pytest.approx(peer.decision_function(Z), abs=1e-4)
    assert mine.estimators_[1].score(X, y == 1) == peer.estimators_[1].score(X, y == 1)


def test_the_petals_of_iris():
    flowers, species = load_iris(return_X_y=True)
    pairs, rest = (
        KernelSVM("linear", multi_class=way).fit(flowers[:, 2:], species) for way in ("ovo", "ovr")
    )
    assert [(m.predict(flowers[:, 2:]) != species).sum() for m in (pairs, rest)] == [5, 11]
    assert list(pairs.n_support_) == [1, 13, 12]


def test_a_hundred_classes():
    places = np.array(np.divmod(np.arange(100), 10), dtype=float).T
    model = KernelSVM("linear", C=100).fit(places, np.arange(100))
    assert model.converged_ and list(model.predict(places + 0.2)) == list(range(100))


@pytest.mark.parametrize("model", [KernelSVM(C=100), NuSVM(0.2)], ids=repr)
def test_boosted_and_calibrated(model):
    assert AdaBoostClassifier(model, n_estimators=3).fit(X, y).score(X, y) > 0.7
    chances = CalibratedClassifierCV(model, cv=2).fit(X, y).predict_proba(X)
    assert np.mean(chances.argmax(axis=1) == y) > 0.7


@family
def test_decision_boundary_display(ours, theirs, target, parameters):
    from matplotlib.figure import Figure
    from sklearn.inspection import DecisionBoundaryDisplay

    frame = pd.DataFrame(X[:, :2], columns=["a", "b"])
    shown = [
        DecisionBoundaryDisplay.from_estimator(
            kind(gamma=1, tol=1e-9, **parameters).fit(frame, target),
            frame, grid_resolution=8, ax=Figure().subplots(),
        ).response
        for kind in (ours, theirs)
    ]  # fmt: skip
    assert shown[0] == pytest.approx(shown[1], abs=1e-2)


@family
def test_reordered_columns_are_refused(ours, theirs, target, parameters):
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    model = ours(**parameters).fit(frame, target)
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame[["b", "a", "c"]])
    with pytest.warns(UserWarning, match="fitted with feature names"):
        model.predict(X)
    assert not hasattr(model.fit(X, target), "feature_names_in_")


@pytest.mark.parametrize(
    "kind", ["Float64", "Int64", "boolean", "object", "string", "category", "datetime64[s]"]
)
def test_missing_values_of_any_pandas_kind(kind):
    first, second = ("2020-01-01", "2021-01-01") if "date" in kind else (0, 1)
    holed = pd.Series([first, second, None if kind != "object" else pd.NA, second], dtype=kind)
    whole = pd.DataFrame({"a": [0.0, 1, 2, 3]})
    for fit in (
        lambda: KernelSVM().fit(whole.assign(b=holed), [0, 0, 1, 1]),
        lambda: KernelSVM().fit(holed.to_frame(), [0, 0, 1, 1]),
        lambda: KernelSVM().fit(whole, holed),
        lambda: KernelSVR().fit(whole, holed),
        lambda: OneClassSVM().fit(whole, sample_weight=holed),
    ):
        with pytest.raises(ValueError, match=r"NaN"):
            fit()
