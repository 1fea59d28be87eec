from itertools import islice

import numpy as np
import pytest
from sklearn import model_selection
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from svm_core.analysis.datasets import generate
from svm_core.analysis.evaluation import validation
from svm_core.analysis.evaluation.choosing import best_cell, simplest_cell
from svm_core.analysis.evaluation.grids import Axis, typed_axis, usual_axis
from svm_core.analysis.evaluation.learning import within_folds
from svm_core.analysis.evaluation.search import HELD, SEEN, Search, Table
from svm_core.analysis.evaluation.validation import Folds, Sample
from svm_core.errors import InputError
from svm_core.model.spec import make_spec


def sample(X, y):
    return Sample(X, (y > 0).astype(np.int64), np.ones(len(y)))


def searched(spec, rows, count=5, repeats=1, losses=(), **values):
    axes = [Axis(name, each) for name, each in values.items()]
    search = Search(spec, Folds(spec, rows, count, repeats), axes, losses=losses)
    search.run()
    return search


@pytest.fixture
def fits(monkeypatch):
    """The number of rows that each fit sees."""
    seen, train_steps = [], validation.train_steps

    def counting(*given, sample_weight, **named):
        seen.append(np.count_nonzero(sample_weight))
        return train_steps(*given, sample_weight=sample_weight, **named)

    monkeypatch.setattr(validation, "train_steps", counting)
    return seen


@pytest.mark.parametrize("standardize", [False, True])
def test_the_cells_and_their_spread_match_scikit_learn(standardize):
    X, y = generate("moons", 50, 0.5, 3)
    X[0] *= 12  # an outlier, so that a fold's own scaling is not the whole set's
    X, spec = X * [1, 2], make_spec(standardize=standardize)
    peers = {"error": "accuracy", "balanced": "balanced_accuracy", "auc": "roc_auc"}
    search = searched(spec, sample(X, y), 5, 2, [*peers], C=(1.0, 100.0), gamma=(0.125, 2.0))
    splits = [(split.seen, split.held) for split in map(search.splits.__getitem__, range(10))]
    for cell in np.ndindex(2, 2):
        svc = SVC(**search.values_at(cell), tol=1e-7)
        model = make_pipeline(StandardScaler(), svc) if standardize else svc
        expected = model_selection.cross_validate(model, X, y, cv=splits, scoring=peers)
        for loss in peers:
            table, scores = search.table(loss), expected[f"test_{loss}"]
            assert 1 - table.loss[cell] == pytest.approx(scores.mean())
            assert table.spread[cell] == pytest.approx(scores.std(ddof=1) / 5**0.5)


@pytest.mark.parametrize("count", [4, 30])
def test_the_rmse_is_that_of_all_the_held_out_predictions(count):
    places = generate("wave", 30, 0.2, 0)[0]
    X, y = places[:, :1].copy(), places[:, 1].copy()
    spec = make_spec("svr", C=5, gamma=0.5)
    search = searched(spec, Sample(X, y, np.ones(30)), count, epsilon=(0.0, 0.3))
    split = model_selection.PredefinedSplit(search.splits.dealt[0])
    for at, epsilon in enumerate((0.0, 0.3)):
        peer = SVR(C=5, epsilon=epsilon, gamma=0.5, tol=1e-7)
        missed = model_selection.cross_val_predict(peer, X, y, cv=split) - y
        assert search.table().loss[at] == pytest.approx(np.sqrt(np.mean(missed**2)), rel=1e-3)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_leave_one_out_matches_scikit_learn_and_refits_only_support_vectors(kernel, fits):
    X, y = generate("moons", 40, 0.5, 0)
    search = searched(make_spec(kernel=kernel, C=3, gamma=2), sample(X, y), 40)
    svc = SVC(C=3, kernel=kernel, gamma=2, tol=1e-7)
    missed = model_selection.cross_val_predict(svc, X, y, cv=model_selection.LeaveOneOut()) != y
    assert missed.any() and search.table().loss == pytest.approx(missed.mean())
    assert fits == [40] + [39] * len(svc.fit(X, y).support_)


def test_a_search_fills_in_from_coarse_to_fine_and_resumes_to_the_same_cells(fits):
    spec, rows = make_spec(), sample(*generate("moons", 30, 0.5, 0))
    axes = [typed_axis("C", "2^-3:2^7:11"), typed_axis("gamma", "2^-4:2^2:7")]
    whole, stopped = (Search(spec, Folds(spec, rows, 2), axes) for _ in range(2))
    list(islice(stopped.steps(), 18))
    known = np.argwhere(np.isfinite(stopped.table().loss))
    assert [sorted(set(each)) for each in known.T.tolist()] == [[2, 5, 8], [1, 3, 5]]
    list(stopped.steps())
    assert len(fits) == stopped.done == stopped.fits == 154
    whole.run()
    assert np.array_equal(whole.ledger, stopped.ledger)


def test_fits_that_cannot_finish_are_never_the_best():
    X, y = generate("overlap", 20, 0.8, 0)
    losses = searched(make_spec(kernel="linear"), sample(X * 1e60, y), C=(1, 10)).table().loss
    assert np.isinf(losses).all() and best_cell(losses) is None

    losses = searched(make_spec("nu", sigma=1), sample(X[6:], y[6:]), 4, nu=(0.4, 0.9)).table().loss
    assert np.isinf(losses).tolist() == [False, True]


def test_ties_go_to_the_middle_of_the_good_region():
    losses = np.full((7, 9), 0.3)
    losses[0, 0] = losses[1, :] = losses[1:6, 4:9] = 0.1
    losses[6, :2] = np.nan, np.inf
    assert best_cell(losses) == (3, 6)
    assert best_cell(np.array([0.1, 0.1, 0.1, 0.2, 0.1, 0.5])) == (1,)
    assert best_cell(np.array([[0.1, 0.1, 0.105, 0.105, 0.5]])) == (0, 1)
    assert best_cell(np.zeros((1, 1))) == (0, 0)
    losses[0, 0] = 0.09
    assert best_cell(losses) == (0, 0)


@pytest.mark.parametrize(
    ("model", "names", "simplest"),
    [
        ("svc", ("C", "gamma"), (1, 0)),
        ("svc", ("C", "sigma"), (1, 2)),
        ("nu", ("nu", "sigma"), (2, 2)),
    ],
)
def test_the_simplest_is_the_smoothest_within_one_standard_error(model, names, simplest):
    search = Search(make_spec(model), [], [Axis(name, (0.1, 0.2, 0.3)) for name in names])
    losses = np.array([[0.3, 0.121, np.inf], [0.12, 0.1, 0.11], [0.2, 0.105, 0.115]])
    assert simplest_cell(search, Table(losses, np.full((3, 3), 0.02)), (1, 1)) == simplest


def test_a_learning_curve_matches_scikit_learn():
    X, y = generate("moons", 60, 0.6, 1)
    spec = make_spec(gamma=0.5)
    growing = within_folds(spec.task, Folds(spec, sample(X, y), 3))
    search = Search(spec, growing, scores_seen=True)
    search.run()
    assert growing.sizes == [5, 10, 20, 40]
    for at, size in enumerate(growing.sizes):
        errors = []
        for split in (growing[3 * at + fold] for fold in range(3)):
            seen, held = split.sample[split.seen], split.sample[split.held]
            assert (len(seen), len(held), len(np.unique(split.sample.X, axis=0))) == (
                size,
                20,
                size + 20,
            )
            peer = SVC(gamma=0.5, tol=1e-7).fit(seen.X, seen.target)
            errors.append([1 - peer.score(rows.X, rows.target) for rows in (held, seen)])
        found = [growing.curve(search, "error", rows).loss[at] for rows in (HELD, SEEN)]
        assert found == pytest.approx(np.mean(errors, axis=0))


def test_the_usual_values_follow_the_units():
    X, y = generate("moons", 40, 0.3, 0)
    for name, factor in (("sigma", 1e3), ("gamma", 1e-6), ("C", 1)):
        usual, wide = (usual_axis(name, make_spec(), sample(Z, y)).values for Z in (X, 1000 * X))
        assert wide == pytest.approx(factor * np.array(usual))


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("C", "2^-5:2^15:11", [2.0**power for power in range(-5, 16, 2)]),
        ("C", "1000 : 10^-2 : 6", [0.01, 0.1, 1, 10, 100, 1000]),
        ("C", "10 1;0.5", [0.5, 1, 10]),
        ("C", "0.1,1,10,1e2,0.5", [0.1, 0.5, 1, 10, 100]),
        ("gamma", "1/4, max(2, 3), 2 ^ 3, 1:4:3,", [0.25, 1, 2, 3, 4, 8]),
        ("coef0", "−1 -0.5 0", [-1, -0.5, 0]),
        ("degree", "1:8:4", [1, 2, 4, 8]),
    ],
)
def test_values_are_typed_as_lists_and_ranges(name, text, values):
    assert list(typed_axis(name, text).values) == values


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,1; 1", "comma"), ("1, 1,000", "comma"), ("1,1,000", "comma"),
        ("1, ten", "not a number"), ("", "1 to 50"),
        ("0, 1", "positive"), ("inf", "finite"), ("1:10", "first:last:count"), ("0:1:3", "above 0"),
        ("1:2:10^9", "from 2 to 50"), ("1:2:2.5", "whole"), ("1:2:50, 3", "1 to 50"),
    ],
)  # fmt: skip
def test_a_bad_list_names_its_fault(text, cause):
    with pytest.raises(InputError, match=cause):
        typed_axis("C", text)
