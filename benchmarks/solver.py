"""The solver and the field against their peers."""

import statistics
import time
import warnings
from unittest.mock import patch

import cvxopt
import numpy as np

from benchmarks.timing import (
    NOISE,
    capped_seconds,
    ours,
    problem,
    problems,
    report,
    seconds,
    theirs,
)
from svm_core import KernelSVM
from svm_core.analysis import field as fields
from svm_core.model.kernels import RBF
from svm_core.model.training import solve, solve_steps, warm_up
from tests.oracle import independent_gap, random_problem


def certified_seconds(model, X, y):
    taken = seconds(model.fit, X, y)
    assert model.converged_
    return taken


def cold():
    """KernelSVM against SVC at tol 1e-6; geometric means over three data sets and C = 1, 100."""
    warm_up()
    sizes = [("rbf", 200), ("rbf", 2000), ("rbf", 20_000)]
    sizes += [(kernel, count) for kernel in ("linear", "poly") for count in (200, 2000)]
    for kernel, count in sizes:
        runs = [
            (
                certified_seconds(ours(kernel, C), X, y),
                *capped_seconds(theirs(ours(kernel, C)).fit, X, y, cap=45),
            )
            for X, y, C in problems(count)
        ]
        report(f"{kernel}, N = {count:,}", runs)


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


def warm():
    """A warm RBF refit at N = 2,000 (the mean of 20) against a cold SVC."""
    warm_up()
    everything = []
    for edit in ("add", "move", "delete", "C x 1.1", "sigma x 1.05"):
        runs, random = [], np.random.default_rng(0)
        for X, y, C in problems(2000):
            times, peer = [], seconds(theirs(ours("rbf", C)).fit, X, y)
            for _ in range(20):
                model = ours("rbf", C, warm_start=True).fit(X, y)
                changed = edited(edit, model, X, y, random)
                began = time.perf_counter()
                model.fit(*changed)
                times.append(time.perf_counter() - began)
                assert model.converged_
            runs.append((statistics.mean(times), peer, False))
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
    newton = "solver.run.FUNDING", 0
    low_rank = "model.training.low_rank_start", lambda _: False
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


def slices(X, y, kernel, C):
    """The seconds of each slice of a cold fit, and whether it was solved."""
    steps = [(time.perf_counter(), False)]
    steps += [(time.perf_counter(), fit.converged) for fit in solve_steps(X, y, kernel, C)]
    return np.diff([moment for moment, _ in steps]), steps[-1][1]


def slowest():
    """The slowest cold RBF fits on overlapping blobs, and the longest that an edit would wait."""
    warm_up()
    for count in (200, 2000, 20_000):
        X, y = problem("overlap", count)
        for C in (1, 1e3, 1e6):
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
