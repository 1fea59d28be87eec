from statistics import NormalDist

import numpy as np
import pytest
from scipy.special import logsumexp

from svm_core.analysis import datasets
from svm_core.analysis.evaluation.bayes import bayes_rule


@pytest.mark.parametrize(("name", "share"), [("overlap", 0.5), ("imbalanced", 0.06)])
@pytest.mark.parametrize("noise", [0.3, 0.8, 3])
def test_two_gaussians_have_the_textbook_line_and_error(name, share, noise):
    rule, tail = bayes_rule(name, 200, noise), NormalDist(0, noise).cdf
    cut = noise**2 / 1.6 * np.log((1 - share) / share)  # along the line between means 1.6 apart
    expected = share * tail(cut - 0.8) + (1 - share) * tail(-cut - 0.8)
    assert rule.error == pytest.approx(expected, abs=1e-4)
    line = rule.boundary[np.isfinite(rule.boundary[:, 0])]
    assert len(line) > 100 and line @ [0.8, 0.6] == pytest.approx(cut, abs=1e-6)


@pytest.mark.parametrize("name", ["xor", "rings", "moons", "spiral", "three"])
def test_the_error_is_what_the_rule_makes_on_drawn_points(name):
    centres, owners = datasets.generate(name, 600, 0, 1)
    X, y = datasets.generate(name, 3000, 0.5, 2)
    logs, labels = (X @ centres.T - (centres**2).sum(axis=1) / 2) / 0.5**2, np.unique(y)
    likeliest = np.argmax([logsumexp(logs[:, owners == each], axis=1) for each in labels], axis=0)
    assert bayes_rule(name, 600, 0.5).error == pytest.approx(
        np.mean(labels[likeliest] != y), rel=0.15
    )
