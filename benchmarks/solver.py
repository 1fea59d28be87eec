"""The solver and the field against their peers."""

import statistics
import time
import tracemalloc
import warnings
from itertools import product
from unittest.mock import patch

import cvxopt
import numpy as np
from sklearn import svm
from sklearn.datasets import load_breast_cancer, load_digits, make_classification
from threadpoolctl import threadpool_limits

from benchmarks.timing import (
    NOISE,
    PRICES,
    capped_seconds,
    ours,
    problem,
    problems,
    report,
    seconds,
    theirs,
)
from svm_core import KernelSVM, KernelSVR, NuSVM, OneClassSVM
from svm_core.analysis.plane import field as fields
from svm_core.model.formulations import CSVC
from svm_core.model.kernels import RBF, Polynomial
from svm_core.model.scaling import Scaling
from svm_core.model.training import fit_steps
from svm_core.model.warm_up import warm_up
from tests.model.family import solve
from tests.oracle import independent_gap, random_problem


def certified_seconds(model, X, y):
    taken = seconds(model.fit, X, y)
    assert model.converged_
    return taken


def cold():
    """KernelSVM against SVC at tol 1e-6; geometric means over three data sets and C = 1, 100."""
    _cold(("rbf", 200), ("rbf", 2000), ("linear", 200), ("poly", 200))


def cold_long():
    """The same where SVC takes long: linear and cubic at N = 2,000, capped at 7 s."""
    _cold(("linear", 2000), ("poly", 2000), cap=7)


def cold_large():
    """The same for RBF at N = 20,000, capped at 15 s."""
    _cold(("rbf", 20_000), cap=15)


def _cold(*sizes, cap=10):
    warm_up()
    for kernel, count in sizes:
        runs = [
            (
                certified_seconds(ours(kernel, C), X, y),
                *capped_seconds(theirs(ours(kernel, C)).fit, X, y, cap=cap),
            )
            for X, y, C in problems(count)
        ]
        report(f"{kernel}, N = {count:,}", runs)


def synthetic(count, features):
    shape = {"n_informative": features // 2, "n_redundant": features // 5}
    return make_classification(count, features, random_state=0, **shape)


@threadpool_limits.wrap(1)
def features():
    """Many standardised features against SVC, on one thread: RBF and cubic, C = 1 and 100."""
    warm_up()
    digits = load_digits()
    sets = {
        "cancer": load_breast_cancer(return_X_y=True),
        "digits": (digits.data, digits.target % 2),
    }
    sizes = ((500, 200), (2000, 100), (5000, 30), (5000, 200))
    sets |= {f"{count} x {width}": synthetic(count, width) for count, width in sizes}
    everything = []
    for name, (raw, y) in sets.items():
        X, width = Scaling.of(raw).apply(raw), raw.shape[1]
        for kernel in ("rbf", "poly"):
            models = [ours(kernel, C, sigma=(width / 2) ** 0.5, scale=1 / width) for C in PRICES]
            runs = [
                (certified_seconds(model, X, y), seconds(theirs(model).fit, X, y), False)
                for model in models
            ]
            report(f"{name}, {kernel}", runs)
            everything += runs
    report("all", everything)
    fitted, peer = models[0].fit(X, y), theirs(models[0]).fit(X, y)
    times = [seconds(model.decision_function, X) for model in (fitted, peer)]
    report("decisions, the last case", [(*times, False)])


def family():
    """ν, regression and one-class against scikit-learn at tol 1e-6: RBF, N = 2,000 in the plane."""
    warm_up()
    noise, everything = np.random.default_rng(0).normal(0, 0.2, 2000), []
    cases = {
        "ν": (NuSVM, svm.NuSVC, [{"nu": 0.4}, {"nu": 0.6}]),
        "regression": (KernelSVR, svm.SVR, [{"C": C} for C in PRICES]),
        "one-class": (OneClassSVM, svm.OneClassSVM, [{"nu": 0.1}, {"nu": 0.5}]),
    }
    for label, (own, peer, settings) in cases.items():
        runs = []
        for (X, y), setting in product((problem(name, 2000) for name in NOISE), settings):
            target = np.sin(2 * X[:, 0]) + 0.3 * y + noise if own is KernelSVR else y
            model, other = own(gamma=2.0, **setting), peer(gamma=2.0, tol=1e-6, **setting)
            runs.append(
                (certified_seconds(model, X, target), *capped_seconds(other.fit, X, target))
            )
        report(label, runs)
        everything += runs
    report("all three", everything)


def cache():
    """The most that the solver allocates in 20 s of a fit of 50,000 points x 200 features."""
    warm_up()
    raw, labels = synthetic(50_000, 200)
    X, y = Scaling.of(raw).apply(raw), 2.0 * labels - 1
    for kernel in (RBF(10.0), Polynomial(3, 1 / 200)):
        tracemalloc.start()
        until = time.perf_counter() + 20
        for fit in fit_steps(CSVC(), kernel, X, y):  # noqa: B007
            if time.perf_counter() > until:
                break
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(
            f"  {kernel.name}: {peak / 1e6:.0f} MB beside X's {X.nbytes / 1e6:.0f} MB, "
            f"at {len(fit.support):,} support vectors",
            flush=True,
        )


def large():
    """Cold fits of 100,000 points at C = 1, where every peer run would be capped."""
    warm_up()
    for kernel in ("rbf", "linear", "poly"):
        taken = [certified_seconds(ours(kernel, 1), *problem(name, 100_000)) for name in NOISE]
        print(f"  {kernel}: {min(taken):.2f} to {max(taken):.2f} s", flush=True)


def edited(edit, model, X, y, random):
    """Points are added among the data; support vectors, which matter, are moved or deleted."""
    at = random.choice(model.support_)
    if edit == "add":
        return np.vstack([X, random.normal(size=2)]), np.append(y, random.choice([-1, 1]))
    if edit == "delete":
        return np.delete(X, at, axis=0), np.delete(y, at)
    if edit == "move":
        X = X.copy()
        X[at] += random.normal(0, 0.1, 2)
    elif edit == "C x 1.1":
        model.C *= 1.1
    else:
        model.sigma *= 1.05
    return X, y


def _refit_seconds(edit, X, y, C, random):
    times = []
    for _ in range(20):
        model = ours("rbf", C, warm_start=True).fit(X, y)
        changed = edited(edit, model, X, y, random)
        began = time.perf_counter()
        model.fit(*changed)
        times.append(time.perf_counter() - began)
        assert model.converged_
    return statistics.mean(times)


def warm():
    """A warm RBF refit at N = 2,000 (the mean of 20) against a cold SVC."""
    warm_up()
    everything = []
    for edit in ("add", "move", "delete", "C x 1.1", "sigma x 1.05"):
        runs, random = [], np.random.default_rng(0)
        for X, y, C in problems(2000):
            peer = seconds(theirs(ours("rbf", C)).fit, X, y)
            runs.append((_refit_seconds(edit, X, y, C, random), peer, False))
        report(edit, runs)
        everything += runs
    report("all five", everything)


def field():
    """The RBF field on 256 x 256 nodes against SVC.decision_function, at N = 2,000."""
    box, runs = (-3.0, 3.0, -3.0, 3.0), []
    nodes = np.stack(np.meshgrid(*fields.grid_axes(box, 256)), axis=-1).reshape(-1, 2)
    for X, y, C in problems(2000):
        fit, svc = solve(X, y, RBF(0.5), C), theirs(ours("rbf", C)).fit(X, y)
        runs.append(
            (
                seconds(fields.decision_field, fit, fields.Plane(box), 256),
                *capped_seconds(svc.decision_function, nodes),
            )
        )
    report("field", runs)


def generic_qp():
    """KernelSVM against cvxopt on the standard-form dual, RBF."""

    def qp(X, y, C):
        count, eye = len(y), cvxopt.spdiag([1.0] * len(y))
        dense = (
            np.outer(y, y) * RBF(0.5).gram(X, X),
            -np.ones(count),
            np.repeat([0.0, C], count),
            y[None],
        )
        Q, linear, limits, balance = map(cvxopt.matrix, dense)
        box, quiet = cvxopt.sparse([-eye, eye]), {"show_progress": False}
        cvxopt.solvers.qp(Q, linear, box, limits, balance, cvxopt.matrix(0.0), options=quiet)

    for count in (200, 2000):
        runs = [
            (certified_seconds(ours("rbf", C), X, y), *capped_seconds(qp, X, y, C))
            for X, y, C in problems(count)
        ]
        report(f"N = {count:,}", runs)


def accelerators():
    """What each buys: the solver against itself without it."""
    warm_up()
    newton = "solver.run.NEWTON_SHARE", 0
    low_rank = "model.training.low_rank_start", lambda _: ()
    stages = "model.training.raise_in_stages", lambda _: ()
    cases = [
        ("Newton, RBF C = 100", newton, ours("rbf", 100), 2000),
        ("low rank, cubic C = 100", low_rank, ours("poly", 100), 2000),
        ("low rank, σ = 5 C = 1e4", low_rank, ours("rbf", 1e4, sigma=5), 2000),
        ("stages, C = 1e4, N = 2,000", stages, ours("rbf", 1e4), 2000),
        ("stages, C = 1e4, N = 20,000", stages, ours("rbf", 1e4), 20_000),
    ]
    for label, (name, stand_in), model, count in cases:
        runs = []
        for X, y in (problem(shape, count) for shape in NOISE):
            with patch(f"svm_core.{name}", stand_in):
                without = capped_seconds(model.fit, X, y)
            runs.append((certified_seconds(model, X, y), *without))
        report(label, runs)
    raw, y = synthetic(4000, 200)
    X, model = Scaling.of(raw).apply(raw), KernelSVM(C=3, gamma=1 / 200)
    with patch("svm_core.solver.ascent.block_rounds.MAX_SETBACKS", 0):
        without = certified_seconds(model, X, y)
    report("conjugate, 4,000 x 200", [(certified_seconds(model, X, y), without, False)])


def slices(X, y, kernel, C):
    """The seconds of each slice of a cold fit, and whether it was solved."""
    steps = [(time.perf_counter(), False)]
    steps += [(time.perf_counter(), fit.converged) for fit in fit_steps(CSVC(C), kernel, X, y)]
    return np.diff([moment for moment, _ in steps]), steps[-1][1]


def slowest():
    """The slowest cold RBF fits on overlapping blobs, and the longest that an edit would wait."""
    _slowest((200, 2000), prices=(1, 1e3, 1e6))
    _slowest((20_000,), prices=(1, 1e3))


def hardest():
    """The same at N = 20,000 and the largest C, where some fits use their whole budget."""
    _slowest((20_000,), prices=(1e6,))


def _slowest(counts, prices):
    warm_up()
    for count in counts:
        X, y = problem("overlap", count)
        for C in prices:
            runs = {sigma: slices(X, y, RBF(sigma), C) for sigma in (0.03, 0.1, 0.3, 1, 3, 100)}
            worst = max(runs, key=lambda sigma: runs[sigma][0].sum())
            stopped = [sigma for sigma, (_, solved) in runs.items() if not solved]
            print(
                f"  N = {count:,}, C = {C:g}: {runs[worst][0].sum():.3f} s at σ = {worst}; longest "
                f"slice {max(times.max() for times, _ in runs.values()):.3f} s; stopped: {stopped}",
                flush=True,
            )


def gaps():
    """Independently computed gaps on 1,000 seeded problems; then on 100 for each high degree."""
    warnings.simplefilter("ignore")
    for degree in (None, 4, 5, 7, 10):
        found = []
        for seed in range(100 if degree else 1000):
            X, y, parameters = random_problem(seed)
            model = KernelSVM(
                **parameters | ({"kernel": "poly", "degree": degree} if degree else {})
            ).fit(X, y)
            found.append(independent_gap(model, X, y) if model.converged_ else None)
        solved = [gap for gap in found if gap is not None]
        label = f"degree {degree}" if degree else "all kernels"
        print(
            f"  {label}: {len(solved)} of {len(found)} solved, worst gap {max(solved):.1e}",
            flush=True,
        )
