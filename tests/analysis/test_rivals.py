import cvxopt
import numpy as np
import pytest
from sklearn.kernel_approximation import Nystroem, RBFSampler
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Perceptron, Ridge
from sklearn.preprocessing import KernelCenterer
from sklearn.svm import SVC, LinearSVC

from svm_core.analysis.datasets import generate
from svm_core.analysis.rivals import RIVALS, ascent, features, newton, perceptron
from svm_core.errors import InputError
from svm_core.model.kernels import RBF, Linear, Polynomial, make_kernel
from svm_core.model.sampling import stable_order

EIGHT, NINE = generate("eight", 0, 0, 0), generate("nine", 0, 0, 0)
MOONS = generate("moons", 80, 0.3, 1)
OVERLAP = generate("overlap", 120, 0.8, 1)
NEW = np.random.default_rng(0).normal(size=(20, 2)) * 2
WEIGHTS = np.random.default_rng(1).uniform(0.2, 3, 80)
KERNELS = {
    "linear": Linear(),
    "rbf": RBF(0.8),
    "typed": make_kernel("exp(-dist1) + 0.5 linear"),
    "map": make_kernel("linear", "x, x1^2, x2^2"),
}
every_kernel = pytest.mark.parametrize("kernel", KERNELS.values(), ids=KERNELS)


def fitted(name, X, y, C=1.0, kernel=KERNELS["linear"], rank=0):
    *_, last = RIVALS[name].steps(kernel, X, y, C * np.ones(len(y)), rank)
    return last


def eigenfeatures(kernel, X):
    """Of X and NEW together, by another way than the rivals' own."""
    values, vectors = np.linalg.eigh(kernel.gram(*[np.vstack([X, NEW])] * 2))
    return np.split(vectors * np.sqrt(values.clip(0)), [len(X)])


def dual_optimum(gram, y, caps, free_bias):
    count = len(y)
    problem = [np.outer(y, y) * gram, -np.ones(count), -np.eye(count), np.zeros(count)]
    if caps is not None:
        problem[2:] = np.vstack([problem[2], np.eye(count)]), np.append(problem[3], caps)
    if free_bias:
        problem += [y[None, :], np.zeros(1)]
    options = {"show_progress": False, "abstol": 1e-11, "reltol": 1e-11, "feastol": 1e-11}
    found = cvxopt.solvers.qp(*map(cvxopt.matrix, problem), options=options)
    return np.ravel(found["x"]) * y, sum(found["y"]), -found["primal objective"]


@every_kernel
@pytest.mark.parametrize("y", [MOONS[1], 1000 + np.sin(MOONS[0][:, 0])], ids=["labels", "target"])
def test_least_squares_is_kernel_ridge_with_a_free_b(kernel, y):
    X = MOONS[0]
    centring = KernelCenterer().fit(kernel.gram(X, X))
    ridge = KernelRidge(alpha=1 / 20, kernel="precomputed")
    ridge.fit(centring.transform(kernel.gram(X, X)), y - y.mean())
    expected = ridge.predict(centring.transform(kernel.gram(NEW, X))) + y.mean()
    rival = fitted("least_squares", X, y, 10, kernel)
    assert rival.linear.converged
    assert rival.decision(NEW) == pytest.approx(expected, abs=1e-5)


def test_least_squares_takes_weights_and_badly_scaled_columns():
    X, y = MOONS[0] * [1, 500] + [3e4, -7], MOONS[1]
    expected = Ridge(alpha=0.5).fit(X, y, WEIGHTS).predict(X)
    assert fitted("least_squares", X, y, WEIGHTS).values == pytest.approx(expected, abs=1e-8)
    assert fitted("least_squares", X, np.full(80, 0.1)).linear.converged


@pytest.mark.parametrize(("t", "crossing"), [(6, 2.333), (80, 3.969)])
def test_an_outlier_drags_least_squares(t, crossing):
    line = fitted("least_squares", np.vstack([EIGHT[0], [t, 0]]), np.append(EIGHT[1], 1), 10).linear
    assert -line.intercept / line.weights[0] == pytest.approx(crossing, abs=1e-3)


@every_kernel
@pytest.mark.parametrize("C", [1e-3, 1, 1e3])
def test_logistic_matches_scikit_learn(kernel, C):
    (X, y), (train, new) = MOONS, eigenfeatures(kernel, MOONS[0])
    theirs = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(train, y, WEIGHTS)
    rival = fitted("logistic", X, y, C * WEIGHTS, kernel)
    assert rival.linear.converged
    assert rival.decision(NEW) == pytest.approx(theirs.decision_function(new), abs=1e-3)


@every_kernel
@pytest.mark.parametrize("name", ["no_bias", "penalised_bias", "squared_hinge"])
def test_the_other_svms_match_their_duals(name, kernel):
    (X, y), C, constant = MOONS, 3 * WEIGHTS, float(name == "penalised_bias")
    if name == "squared_hinge":
        beta, b, objective = dual_optimum(kernel.gram(X, X) + np.diag(0.5 / C), y, None, True)
    else:
        beta, b, objective = dual_optimum(kernel.gram(X, X) + constant, y, C, False)
    rival = fitted(name, X, y, C, kernel)
    assert rival.linear.converged
    assert rival.linear.objective == pytest.approx(objective, rel=1e-6)
    expected = (kernel.gram(NEW, X) + constant) @ beta + b
    assert rival.decision(NEW) == pytest.approx(expected, abs=5e-3)


@pytest.mark.parametrize(("name", "intercept"), [("penalised_bias", True), ("no_bias", False)])
def test_the_ascent_matches_liblinear(name, intercept):
    X, y = np.vstack([OVERLAP[0] + [2, 1], [0, 0]]), np.append(OVERLAP[1], 1)
    theirs = LinearSVC(loss="hinge", fit_intercept=intercept, tol=1e-8, max_iter=10**6).fit(X, y)
    assert fitted(name, X, y).values == pytest.approx(theirs.decision_function(X), abs=2e-3)


def test_a_penalised_bias_feels_a_shift():
    X, y = NINE
    here, there = (fitted("penalised_bias", Z, y, 10).linear for Z in (X, X + np.array([10, 0])))
    assert here.converged and there.converged
    assert np.hypot(*here.weights) == pytest.approx(0.8, abs=1e-4)
    assert (here.objective, there.objective) == pytest.approx((37.3, 47.778), abs=1e-3)


def test_the_compiled_ascent_matches_plain_numpy():
    random = np.random.default_rng(0)
    Z, order = random.normal(size=(30, 3)), random.integers(30, size=200)
    alpha, weights, plain = np.zeros(30), np.zeros(3), np.zeros(30)
    ascent.ascend_singly(Z, np.full(30, 0.7), order, alpha, weights)
    for n in order:
        plain[n] = np.clip(plain[n] + (1 - Z[n] @ (plain @ Z)) / (Z[n] @ Z[n]), 0, 0.7)
    assert alpha == pytest.approx(plain)
    assert weights == pytest.approx(plain @ Z)


@every_kernel
def test_the_perceptron_matches_scikit_learn_pass_for_pass(kernel, monkeypatch):
    monkeypatch.setattr(perceptron, "MAX_PASSES", 30)
    (X, y), (train, new) = MOONS, eigenfeatures(kernel, MOONS[0])
    theirs = Perceptron(shuffle=False, tol=None, max_iter=30)
    theirs.fit(train[stable_order(80)], y[stable_order(80)])
    rival = fitted("perceptron", X, y, kernel=kernel)
    assert rival.decision(NEW) == pytest.approx(theirs.decision_function(new), abs=1e-4)
    assert rival.linear.converged == (theirs.score(train, y) == 1)


def test_rivals_that_run_out_of_steps_say_so(monkeypatch):
    monkeypatch.setattr(ascent, "SLICES", 2)
    monkeypatch.setattr(newton, "MAX_STEPS", 1)
    assert not fitted("penalised_bias", OVERLAP[0] + 1000, OVERLAP[1], 1e6).linear.converged
    assert not fitted("logistic", *OVERLAP).linear.converged


def test_only_a_kernel_with_no_short_map_limits_the_points():
    X, y = generate("moons", features.MAX_FEATURES + 2, 0.3, 1)
    assert fitted("logistic", X, y, kernel=Polynomial(3)).linear.converged
    with pytest.raises(InputError, match="at most 1,500 points"):
        fitted("logistic", X, y, kernel=RBF())


def test_nystrom_matches_scikit_learn_on_the_same_landmarks():
    (X, y), kernel = MOONS, RBF(0.8)
    rival = fitted("nystrom", X, y, 10, kernel, rank=12)
    centres = X[rival.features.landmarks]
    theirs = Nystroem(gamma=kernel.gamma, n_components=12, random_state=0).fit(centres)
    svm = SVC(kernel="linear", C=10, tol=1e-8).fit(theirs.transform(X), y)
    assert rival.decision(NEW) == pytest.approx(
        svm.decision_function(theirs.transform(NEW)), abs=1e-3
    )


def test_nystrom_is_exact_once_it_spans_the_features():
    X, y = MOONS
    rival = fitted("nystrom", X, y, kernel=Polynomial(2), rank=20)
    expected = SVC(kernel="poly", degree=2, gamma=1, coef0=1, tol=1e-8).fit(X, y)
    assert len(rival.linear.weights) == 6
    assert rival.values == pytest.approx(expected.decision_function(X), abs=1e-3)


def test_fourier_features_imitate_the_kernel_as_well_as_scikit_learns():
    X, y, kernel = MOONS[0][::3], MOONS[1][::3], RBF(0.6)
    theirs = RBFSampler(gamma=kernel.gamma, n_components=4000, random_state=0).fit_transform(X)
    rival = fitted("fourier", X, y, kernel=kernel, rank=4000)
    ours = rival.features.train
    our_error, their_error = (np.abs(F @ F.T - kernel.gram(X, X)).mean() for F in (ours, theirs))
    assert our_error < min(0.02, 1.5 * their_error)
    expected = SVC(kernel="linear", tol=1e-8).fit(ours, y).decision_function(ours)
    assert rival.decision(X) == pytest.approx(expected, abs=1e-3)


def test_a_higher_rank_keeps_the_landmarks_and_waves_of_a_lower():
    def features_of(name):
        return (fitted(name, *MOONS, kernel=RBF(), rank=rank).features for rank in (5, 20))

    few, many = features_of("nystrom")
    assert list(many.landmarks[:5]) == list(few.landmarks)
    few, many = features_of("fourier")
    assert many.train[:, :5] * 2 == pytest.approx(few.train)
