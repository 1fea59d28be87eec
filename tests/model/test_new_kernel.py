"""The recipe in docs/solver.md: a kernel is one class, and needs only its NumPy formula."""

import runpy
from dataclasses import dataclass

import numpy as np
import pytest

from svm_core import KernelSVM
from svm_core.analysis import datasets
from svm_core.engine.editor import Course
from svm_core.engine.engine import Engine
from svm_core.engine.script import sklearn_script
from svm_core.model.kernels import KERNELS, Kernel
from tests.frames import decode
from tests.render import drawn


@dataclass(frozen=True)
class Laplace(Kernel):
    name, title, formula = "laplace", "Laplace", "exp(−‖x − z‖ / σ)"
    tex = r"\exp(-\|x - z\| / $sigma)"
    convex = True
    sigma: float = 1.0

    def gram(self, X, Z):
        return np.exp(-np.linalg.norm(X[:, None] - Z, axis=2) / self.sigma)


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(KERNELS, Laplace.name, Laplace)


def test_it_is_fitted_cold_and_warm():
    X, y = datasets.generate("moons", 500, 0.5, 0)
    model = KernelSVM("laplace", C=3, sigma=0.7, warm_start=True)
    for count in (499, 500):
        model.fit(X[:count], y[:count])
    f = Laplace(0.7).gram(X, X) @ (model.alpha_ * y) + model.intercept_
    assert model.converged_ and model.decision_function(X) == pytest.approx(f)
    assert (y * f)[model.alpha_ < 3].min() > 1 - 1e-7 and (y * f)[model.support_].max() < 1 + 1e-7


def opened(view):
    engine = Engine(Course())
    requests = [
        {"op": "preset", "name": "rings", "n": 30},
        {"op": "set", "values": {"kernel": "laplace", "sigma": 0.75}},
        {"op": "view", "view": view},
    ]
    return engine.respond(requests, 1), engine.editor.snapshot()


def test_its_boundary_is_drawn_where_f_is_zero():
    frame, snapshot = opened("kernel")
    field, fit = decode(frame)["field"], snapshot.fit
    places = drawn.places(field, drawn.boundary(field)[:, 0])
    f = Laplace(0.75).gram(places, fit.X) @ fit.coefficients + fit.intercept
    assert len(places) > 20 and np.nanmax(np.abs(f)) < 0.02


def test_its_formula_is_shown():
    frame, _ = opened("formulas")
    assert repr(r"\exp(-\|x - z\| / {0.75})")[1:-1] in repr(decode(frame)["view"])


def test_its_exported_script_finds_the_same_fit(tmp_path):
    _, snapshot = opened("formulas")
    (tmp_path / "fit.py").write_text(sklearn_script(snapshot))
    script = runpy.run_path(tmp_path / "fit.py")
    assert script["model"].decision_function(script["X"]) == pytest.approx(
        snapshot.fit.values, abs=1e-4
    )
