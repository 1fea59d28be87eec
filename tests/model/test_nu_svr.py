"""ν-SVR against its own primal and the ε-SVR, and in all that follows from its record."""

import json

import numpy as np
import pytest

from svm_core import NuSVR, cli
from svm_core.model.fit import BOUND
from svm_core.model.formulations import SVR
from svm_core.model.formulations import NuSVR as Record
from svm_core.model.kernels import RBF
from svm_core.scene.snapshot import solved
from tests.model.family import fitted, random_task
from tests.opening import from_link
from tests.views.opened import Open


def independent_gap(fit):
    X, beta, w = fit.X.astype(np.longdouble), fit.coefficients, fit.sample_weight
    sums, budget = fit.kernel.gram(X, X) @ beta, fit.formulation.nu * fit.C * w.sum()
    assert (fit.alpha <= fit.C * w).all() and fit.alpha.sum() <= budget * (1 + 1e-12)
    assert abs(beta.sum()) <= 1e-12 * budget
    slack = np.maximum(0, np.abs(fit.y - sums - fit.intercept) - fit.epsilon)
    primal = beta @ sums / 2 + budget * fit.epsilon + fit.C * w @ slack
    return (primal - (beta @ fit.y - beta @ sums / 2)) / primal


@pytest.mark.parametrize("seed", range(2, 80, 4))
def test_random_problems_are_certified(seed):
    svr, kernel, X, y, weights = random_task(seed)
    nu = np.random.default_rng(seed).choice([0.02, 0.3, 0.7, 1.0])
    fit = fitted(Record(nu, svr.C), kernel, X, y, sample_weight=weights)
    assert fit.converged
    assert not kernel.convex or independent_gap(fit) <= 1e-8


def test_it_is_the_svr_at_the_tube_that_it_finds():
    snapshot = solved(from_link("preset=wave&model=nu-svr&nu=0.3"))
    fit = snapshot.fit
    assert np.mean(fit.status == BOUND) <= 0.3 <= np.mean(fit.alpha > 0)
    same = fitted(SVR(fit.C, fit.epsilon), fit.kernel, fit.X, fit.y)
    assert fit.epsilon > 0.1 and fit.values == pytest.approx(same.values, abs=1e-5)
    assert f"{fit.epsilon:.4g}" in str(Open("formulas", snapshot.scene).draw().blocks)


@pytest.mark.parametrize("y", [[7.0, 7.0, 7.0], [0.1, 0.1, 0.1], [3.0]])
def test_a_constant_target_needs_no_tube(y):
    fit = fitted(Record(), RBF(), np.arange(len(y))[:, None], np.array(y))
    assert fit.converged and fit.epsilon == 0 and fit.values == pytest.approx(y)


def test_the_command_fits_and_tunes_it(tmp_path, capsys):
    X = np.linspace(0, 6, 40)[:, None]
    y = np.sin(X[:, 0]) + np.random.default_rng(0).normal(0, 0.2, 40)
    np.savetxt(path := tmp_path / "a.csv", np.c_[X, y], delimiter=",", header="x,y", comments="")
    flags = ["--model", "nu-svr", "--nu", "0.2,0.6", "-C", "1,10", "--json"]
    assert cli.main(["tune", str(path), *flags]) == 0
    report = json.loads(capsys.readouterr().out)
    model = NuSVR(report["best"]["nu"], report["best"]["C"]).fit(X, y)
    assert len(report["cells"]) == 4 and report["n_support"] == len(model.support_)
