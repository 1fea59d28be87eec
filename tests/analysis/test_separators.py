"""Lines, a drawn line's score, and the cloud of separators."""

import math

import numpy as np
import pytest

from svm_core.analysis.datasets import generate
from svm_core.analysis.plane.lines import Line
from svm_core.analysis.solution.hulls import closest_points
from svm_core.analysis.solution.separators import Trial, separators
from svm_core.model.kernels import Linear
from tests.model.family import solve


def test_a_chord_is_the_part_of_a_line_in_the_box():
    line = Line.through(np.array([0.0, 1.0]), np.array([2.0, 2.0]))
    assert np.array(sorted(line.chord((0, 8, 0, 3)).tolist())) == pytest.approx(
        np.array([[0, 1], [4, 3]])
    )
    assert line.chord((0, 1, 5, 6)).shape == (0, 2)


def test_feet_lie_on_the_level_along_w():
    line = Line(np.array([3.0, 4.0]), -5.0)
    X = np.array([[3.0, 4.0], [0.0, 0.0]])
    assert line.distances(X) == pytest.approx([4, -1])
    assert line.feet(X, np.array([0.0, 5.0])) == pytest.approx(np.array([[0.6, 0.8], [1.2, 1.6]]))


@pytest.mark.parametrize("C", [0.003, 1, 50])
def test_a_lines_objective_is_the_least_over_its_scales(C):
    X, y = generate("overlap", 40, 0.8, 0)
    fit = solve(X, y, Linear(), C)
    optimum = Trial.of(Line(fit.weights, fit.intercept).scaled(7), X, y)
    assert optimum.objective(C) == pytest.approx(fit.primal)
    norms = np.append(0, np.geomspace(1e-4, 100, 8000))
    for start, end in np.random.default_rng(0).normal(size=(8, 2, 2)):
        trial = Trial.of(Line.through(start, end), X, y)
        tried = norms**2 / 2 + C * np.maximum(0, 1 - np.outer(norms, trial.distances)).sum(axis=1)
        assert fit.primal <= trial.objective(C) <= tried.min() * (1 + 1e-12)
        assert trial.objective(C) == pytest.approx(tried.min(), rel=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_the_cloud_spans_every_direction_that_separates(seed):
    X, y = generate("blobs", 2 + 20 * seed, 0.45, seed)
    bridge = closest_points(X, y)
    cloud = separators(X, y, bridge.bisector, 30)
    trials = [Trial.of(line, X, y) for line in cloud.lines]
    assert [trial.errors for trial in trials] == [0] * 30
    assert cloud.margins == pytest.approx([trial.margin for trial in trials])
    assert 0 < cloud.margins.min() < cloud.margins.max() < bridge.length / 2

    turns = np.linspace(-np.pi, np.pi, 4001)
    angles = turns + math.atan2(*bridge.difference[::-1])
    heights = X @ np.array([np.cos(angles), np.sin(angles)])
    separating = turns[heights[y > 0].min(axis=0) > heights[y < 0].max(axis=0)]
    assert cloud.limits == pytest.approx((separating.min(), separating.max()), abs=2e-3)
