"""Kernel values are computed once, within a budget, and threads change no result."""

import threading

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.svm import SVC
from threadpoolctl import threadpool_info, threadpool_limits

from svm_core.errors import InputError
from svm_core.model import ensemble
from svm_core.model.formulations import CSVC, NuSVC
from svm_core.model.kernels import RBF, Linear, Polynomial, make_kernel
from svm_core.model.predictor import KernelCache
from svm_core.model.spec import Spec
from svm_core.solver import batch
from svm_core.solver.cores import all_cores, spread, stream
from svm_core.solver.matrix import cache, tiles
from tests.model.family import independent_gap, train

X, LABELS = make_blobs(240, 14, centers=6, cluster_std=9.0, random_state=0)
X = (X - X.mean(axis=0)) / X.std(axis=0)
X[-12:], LABELS[-12:] = X[:12], LABELS[:12]  # twins
SPEC = Spec(RBF(3.0), CSVC(3.0))


@pytest.fixture
def computed(monkeypatch):
    """How many kernel values each matrix product gave."""
    counts, fill = [], tiles.ProductTiles.fill

    def counting(self, left, right, place):
        counts.append(len(left.norms) * len(right.norms))
        fill(self, left, right, place)

    monkeypatch.setattr(tiles.ProductTiles, "fill", counting)
    return counts


@pytest.mark.parametrize(
    ("way", "labels"),
    [("ovo", LABELS), ("ovr", LABELS), ("ovo", LABELS % 2)],
    ids=["pairs", "rest", "two"],
)
def test_machines_folds_and_prices_compute_no_value_twice(computed, way, labels):
    shared = KernelCache()
    for fold in range(3):
        fitted, held = None, np.arange(len(X)) % 3 == fold
        for C in (0.3, 3, 30):
            spec = Spec(RBF(3.0), CSVC(C), way)
            fitted = train(spec, X, labels, sample_weight=1.0 * ~held, start=fitted, shared=shared)
    assert 0 < sum(computed) <= 0.8 * len(X) ** 2
    alone = train(spec, X[~held], labels[~held])
    assert fitted.decisions_at(held) == pytest.approx(alone.decisions(X[held]), abs=1e-6)


def test_few_features_share_their_rows_too():
    shared, held, labels = KernelCache(), np.arange(len(X)) % 3 == 0, LABELS % 2
    fitted = train(SPEC, X[:, :3], labels, shared=shared)
    for weights in (1.0 * ~held, 1.0 * held):
        fitted = train(SPEC, X[:, :3], labels, sample_weight=weights, start=fitted, shared=shared)
        assert independent_gap(fitted.worst) <= 1e-8
        assert fitted.decisions_at(held) == pytest.approx(fitted.decisions(X[held, :3]), abs=1e-9)
    (entry,) = shared._entries
    assert entry.values.misses[0] <= len(X)


def test_a_prediction_takes_each_support_vector_once(computed):
    fitted = train(SPEC, X, LABELS)
    computed.clear()
    expected = SVC(C=3, gamma=1 / 18, tol=1e-9).fit(X, LABELS).decision_function(X + 0.1)
    assert fitted.scores(X + 0.1) == pytest.approx(expected, abs=1e-4)
    assert sum(computed) == len(fitted.support) * len(X)


def test_all_caches_keep_to_one_budget_and_the_oldest_values_go(monkeypatch):
    monkeypatch.setattr(cache, "BUDGET", 250)
    monkeypatch.setattr(cache, "_caches", type(cache._caches)())
    first, second = KernelCache(), KernelCache()

    def used(owner, sigma):
        values = owner.borrow(RBF(sigma), X.copy(), "", 100, object)
        owner.give_back(values)
        return values

    a, b = used(first, 1), used(second, 2)
    assert used(first, 1) is a and used(second, 1) is not a
    assert used(first, 1) is a and used(second, 2) is not b
    lent = first.borrow(RBF(1), X, "", 100, object)
    assert lent is a and used(first, 1) is not a


@pytest.mark.parametrize("model", [CSVC(0.01), CSVC(30.0), NuSVC(0.4)], ids=str)
@pytest.mark.parametrize(
    "kernel", [Linear(), Polynomial(2, 0.2), RBF(2.0), make_kernel("exp(-dist1/9)")], ids=str
)
@pytest.mark.parametrize("features", [2, 14])
def test_pairs_fitted_together_are_those_fitted_alone(monkeypatch, model, kernel, features):
    monkeypatch.setattr(batch, "JOB_PROGRAMS", 2)
    spec, weights = Spec(kernel, model), np.random.default_rng(0).choice([0, 0.5, 1, 2], len(X))
    together = train(spec, X[:, :features], LABELS, sample_weight=weights)
    monkeypatch.setattr(ensemble.Ensemble, "_together", lambda _: ())
    apart = train(spec, X[:, :features], LABELS, sample_weight=weights)
    for ours, theirs in zip(together.machines, apart.machines, strict=True):
        assert ours.fit.outcome is theirs.fit.outcome
        if ours.fit.converged:
            assert independent_gap(ours.fit) <= max(ours.fit.gap, 1e-14) <= 1e-8
            assert ours.fit.dual == pytest.approx(theirs.fit.dual, rel=1e-8)
            assert ours.fit.values == pytest.approx(ours.fit.decision(ours.fit.X), abs=1e-7)


def test_small_pairs_need_no_fit_of_their_own_and_no_copy_of_their_rows(monkeypatch):
    monkeypatch.setattr(ensemble, "Training", None)
    fitted = train(SPEC, X, LABELS)
    assert fitted.converged
    assert all(vars(machine.fit)["X"].table is fitted.X for machine in fitted.machines)
    for machine in fitted.machines:
        free = machine.fit.X[machine.fit.status == 1]
        assert len(np.unique(free, axis=0)) == len(free)


def test_a_row_where_the_kernel_has_no_value_is_named():
    fitted = train(Spec(make_kernel("log(x1)*log(z1)"), CSVC()), X[:, :2] + 5, LABELS % 2)
    Z = np.array([[1.0, 1], [-1, 1]])
    assert np.isnan(fitted.decisions(Z)[:, 0]).tolist() == [False, True]
    with pytest.raises(InputError, match="row 2"):
        fitted.predict(Z)


def threads_used(limit):
    meeting = threading.Barrier(limit, timeout=20)

    def job(_):
        meeting.wait()
        inner = set(spread(lambda _: threading.get_ident(), range(3)))
        assert inner == {threading.get_ident()}
        return threading.get_ident()

    return set(spread(job, range(2 * limit)))


def test_threads_are_taken_only_when_allowed_and_within_the_callers_limit():
    main = {threading.get_ident()}
    with threadpool_limits(2):
        limits = threadpool_info()
        assert threads_used(1) == main
        with all_cores():
            assert len(threads_used(2) - main) == 2
        assert threadpool_info() == limits
    with threadpool_limits(1), all_cores():
        assert threads_used(1) == main


def test_a_stream_keeps_its_order_and_makes_few_jobs_ahead():
    jobs = iter(range(100))
    with threadpool_limits(2), all_cores():
        results = stream(lambda job: -job, jobs, ahead=3)
        assert [next(results), next(results)] == [0, -1]
    assert next(jobs) == 5


@pytest.mark.parametrize("labels", [LABELS, LABELS % 2], ids=["many", "two"])
def test_threads_change_no_result(monkeypatch, labels):
    monkeypatch.setattr(tiles, "WORTH_THREADS", 0)
    monkeypatch.setattr(tiles, "WIDTH", 64)
    results = []
    for limit in (1, 2):
        with threadpool_limits(limit), all_cores():
            results.append(train(SPEC, X, labels).decisions(X))
    assert np.array_equal(*results)
