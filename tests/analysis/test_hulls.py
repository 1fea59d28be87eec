"""Reduced hulls and their closest points, against linear and quadratic programmes."""

import math

import numpy as np
import pytest
from cvxopt import matrix, solvers
from scipy.optimize import linprog

from svm_core.analysis.datasets import generate
from svm_core.analysis.solution.hulls import Hull, closest_points, matching_cap
from svm_core.model.kernels import Linear
from tests.model.family import solve

EIGHT = generate("eight", 8, 0, 0)


def random_classes(seed):
    """General, on a grid with ties, or on one line; apart or overlapping; of any sizes."""
    random = np.random.default_rng(seed)
    y = np.repeat([1.0, -1.0], random.choice([1, 2, 5, 14], 2))
    X = random.normal(size=(len(y), 2)) + np.outer(y, random.normal(size=2) * random.random())
    X = [X, np.round(X), np.outer(X[:, 0], [0.6, -1.7]) + 3][seed % 3]
    return X, y, float(random.choice([1, 0.5, random.uniform(0.05, 0.6)]))


def distance_by_qp(X, y, cap):
    signed, members = X * y[:, None], np.array([y > 0, y < 0], dtype=float)
    caps = np.maximum(cap, 1 / (members.sum(axis=1) @ members)) + 1e-9
    box = np.vstack([-np.eye(len(y)), np.eye(len(y))]), np.r_[np.zeros(len(y)), caps]
    arguments = signed @ signed.T, np.zeros(len(y)), *box, members, np.ones(2)
    options = {"show_progress": False, "abstol": 1e-10, "reltol": 1e-10}
    weights = np.ravel(solvers.qp(*map(matrix, arguments), options=options)["x"])
    return np.linalg.norm(weights @ signed)


def test_closest_points_of_the_eight_give_the_svm():
    bridge = closest_points(*EIGHT)
    assert [*bridge.c, *bridge.d] == pytest.approx([3, 0, 1, 0])
    assert [*bridge.bisector.w, bridge.bisector.b] == pytest.approx([1, 0, -2])
    assert bridge.weights == pytest.approx([0.5, 0.5, 0, 0, 1, 0, 0, 0])


@pytest.mark.parametrize(("cap", "distance"), [(1, 2), (0.5, 2.5), (0.26, 4.4), (0.25, 4.5)])
def test_reduced_hulls_of_the_eight(cap, distance):
    assert closest_points(*EIGHT, cap).length == pytest.approx(distance)


def test_closest_points_agree_with_a_quadratic_programme():
    apart = []
    for seed in range(120):
        X, y, cap = random_classes(seed)
        bridge = closest_points(X, y, cap)
        apart.append(bridge is not None)
        length = bridge.length if bridge else 0
        assert length == pytest.approx(distance_by_qp(X, y, cap), abs=1e-4), seed
        if bridge:
            assert bridge.c - bridge.d == pytest.approx(bridge.difference, abs=1e-9)
            for weights in bridge.weights[y > 0], bridge.weights[y < 0]:
                assert weights.sum() == pytest.approx(1)
                assert 0 <= weights.min() <= weights.max() <= max(cap, 1 / len(weights)) + 1e-12
    assert 20 < sum(apart) < 100


@pytest.mark.parametrize("seed", range(6))
def test_the_outline_is_the_true_reduced_hull(seed):
    """Every corner is a capped mean of the points, and no capped mean lies beyond an edge."""
    random = np.random.default_rng(seed)
    points, cap = random.normal(size=(9, 2)), [1, 0.5, 0.3][seed % 3]
    points = np.round(2 * points) if seed >= 3 else points
    corners = Hull(points, cap).outline()
    assert len(corners) >= 3
    means = np.vstack([np.ones(9), points.T])
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        assert linprog(np.zeros(9), A_eq=means, b_eq=[1, *start], bounds=(0, cap)).success
        outward = np.array([end[1] - start[1], start[0] - end[0]])
        farthest = linprog(-points @ outward, A_eq=means[:1], b_eq=[1], bounds=(0, cap))
        assert -farthest.fun == pytest.approx(start @ outward, abs=1e-8)


def test_a_coarse_outline_stays_within_its_tolerance():
    points = np.random.default_rng(0).random((300, 2))
    fine, coarse = (Hull(points, 0.03).outline(tolerance) for tolerance in (1e-12, 1e-3))
    angles = np.linspace(0, 2 * np.pi, 500)
    directions = np.array([np.cos(angles), np.sin(angles)])
    assert len(coarse) < len(fine)
    assert (coarse @ directions).max(axis=0) == pytest.approx(
        (fine @ directions).max(axis=0), abs=1e-3
    )


@pytest.mark.parametrize(
    ("points", "cap", "corners"),
    [
        ([(2, 5)], 0.3, [(2, 5)]),
        ([(2, 5)] * 4, 0.5, [(2, 5)]),
        ([(0, 0), (1, 2), (4, 8)], 1, [(0, 0), (4, 8)]),
        ([(0, 0), (1, 0), (4, 0)], 0.5, [(0.5, 0), (2.5, 0)]),
        ([(0, 0), (3, 0), (0, 6)], 1 / 3, [(1, 2)]),
        ([(0, 0), (3, 0), (0, 6)], 0.01, [(1, 2)]),
    ],
)
def test_flat_hulls(points, cap, corners):
    outline = Hull(np.array(points, dtype=float), cap).outline()
    assert np.array(sorted(outline.tolist())) == pytest.approx(np.array(corners))


@pytest.mark.parametrize(("scale", "shift"), [(1e-30, 0), (1e30, 0), (1, 1e8)])
def test_units_and_origin_do_not_matter(scale, shift):
    X, y = EIGHT
    assert closest_points(X * scale + shift, y, 0.5).length / scale == pytest.approx(2.5)


def test_the_bisector_is_the_hard_margin_svm():
    X, y = generate("blobs", 80, 0.4, 1)
    fit, line = solve(X, y, Linear(), math.inf), closest_points(X, y).bisector
    assert [*line.w, line.b] == pytest.approx([*fit.weights, fit.intercept], abs=1e-6)


@pytest.mark.parametrize("C", [0.01, 0.3, 20])
def test_the_matching_cap_gives_the_soft_margins_direction(C):
    X, y = generate("overlap", 80, 0.8, 1)
    fit = solve(X, y, Linear(), C)
    bridge = closest_points(X, y, matching_cap(fit.alpha, C))
    assert bridge.difference == pytest.approx(2 * fit.weights / fit.alpha.sum(), rel=1e-5)
