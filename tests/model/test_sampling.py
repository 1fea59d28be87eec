import numpy as np

from svm_core.model.sampling import folds, held_out, stratified_sample


def test_a_stratified_sample_keeps_shares_and_the_rarest_class():
    y = np.repeat([1.0, -1.0], [3000, 27_000])
    rows = stratified_sample(y, 20_000)
    assert (len(set(rows)), (y[rows] > 0).sum()) == (20_000, 2000)
    assert y[2999:][stratified_sample(y[2999:], 10)].max() == 1
    assert (y[2993:][stratified_sample(y[2993:], 600, least=5)] > 0).sum() == 5
    assert list(stratified_sample(y[2990:3010], 600)) == list(range(20))


def test_a_new_point_changes_at_most_two_rows_of_the_sample():
    y = np.random.default_rng(1).choice([-1.0, 1.0], 2001)
    assert len(np.setdiff1d(stratified_sample(y, 500), stratified_sample(y[:-1], 500))) <= 2


def test_a_split_is_seeded_keeps_shares_and_leaves_every_class_a_training_row():
    labels = np.repeat([0, 2, 3, 5], [60, 30, 9, 1])
    held = held_out(labels, 0.3, seed=1)
    assert list(np.bincount(labels[held])) == [18, 0, 9, 3]
    assert np.array_equal(held, held_out(labels, 0.3, seed=1))
    assert not np.array_equal(held, held_out(labels, 0.3, seed=2))
    assert set(labels[~held_out(labels, 0.999)]) == {0, 2, 3, 5}
    assert not held_out(labels, 0).any()


def test_folds_share_out_every_class():
    labels = np.repeat([0, 1, 2], [4983, 10, 7])
    dealt = folds(labels, 5)
    assert list(np.bincount(dealt)) == [1000] * 5
    assert sorted(np.bincount(dealt[labels == 2])) == [1, 1, 1, 2, 2]
