"""The golden files were written by commits 91425cd and dad60eb, with what each predicted."""

import copy
import pickle
import pickletools
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from svm_core import KernelSVM, KernelSVR, NuSVM, OneClassSVM

GOLDEN = Path(__file__).parent / "golden" / "release-0.1"
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


@pytest.fixture
def golden():
    return pickle.loads(GOLDEN.with_name("release-0.1.pickle").read_bytes())


def test_released_pickles_load_in_a_process_that_imported_nothing_of_ours():
    code = f"""
import pickle
with open({f"{GOLDEN}.pickle"!r}, "rb") as file:
    golden = pickle.load(file)
print(*golden["models"]["linear"].predict(golden["Z"]) == golden["predicted"]["linear"])
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["True"] * 10


@pytest.mark.parametrize("suffix", ["pickle", "joblib"])
def test_released_pickles_predict_the_same(suffix):
    golden = joblib.load(f"{GOLDEN}.{suffix}")
    for name, model in golden["models"].items():
        for loaded in (model, pickle.loads(pickle.dumps(model))):
            values = loaded.decision_function(golden["Z"])
            assert values == pytest.approx(golden["values"][name], abs=1e-12), name
            assert list(loaded.predict(golden["Z"])) == list(golden["predicted"][name])
    assert golden["unfitted"].get_params() == KernelSVM("poly", degree=2, sigma=1.0).get_params()
    assert golden["unfitted"].fit(golden["X"], golden["y"]).converged_
    assert golden["models"]["linear"].coef_.shape == (2,)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_a_released_pickle_refits_warm(golden, kernel):
    X, y, model = golden["X"], golden["y"], golden["models"][kernel]
    assert copy.copy(model).fit(X, y).n_iter_ == 1
    cold = KernelSVM(**model.get_params()).fit(X[1:], y[1:]).decision_function(X)
    assert model.fit(X[1:], y[1:]).decision_function(X) == pytest.approx(cold, abs=1e-5)


def values(model, Z):
    return getattr(model, "decision_function", model.predict)(Z)


def test_pickles_of_the_second_format_keep_their_fits_and_bandwidths():
    golden = pickle.loads(GOLDEN.with_name("second-format.pickle").read_bytes())
    for name, model in golden["models"].items():
        for loaded in (model, pickle.loads(pickle.dumps(model))):
            assert values(loaded, golden["Z"]) == pytest.approx(golden["values"][name], abs=1e-9)
            assert list(loaded.predict(golden["Z"])) == pytest.approx([*golden["predicted"][name]])
            for attribute, value in golden["attributes"][name].items():
                assert getattr(loaded, attribute) == pytest.approx(value), (name, attribute)
    refitted = clone(golden["models"]["default"]).fit(golden["X"], np.arange(30) % 3 > 0)
    assert values(refitted, golden["Z"]) == pytest.approx(golden["values"]["default"], abs=1e-5)
    assert golden["unfitted"].get_params() == KernelSVR(sigma=1.0).get_params()


@pytest.mark.parametrize("kind", [KernelSVM, NuSVM, KernelSVR, OneClassSVM])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_a_pickle_holds_other_rows_than_support_vectors_only_to_start_warm(kind, kernel):
    y = np.arange(90) % 3
    X = np.random.default_rng(0).normal(size=(90, 2)) / 9 + y[:, None] + 1
    model = kind(kernel=kernel).fit(X, y, sample_weight=np.arange(90) > 5)

    def rows_held():
        return [row for row in range(90) if X[row, 0].tobytes() in pickle.dumps(model)]

    assert rows_held() == list(model.support_) and len(model.support_) < 80
    loaded = pickle.loads(pickle.dumps(model))
    assert np.array_equal(loaded.alpha_, model.alpha_)
    assert np.array_equal(values(loaded, X), values(model, X))
    model.set_params(warm_start=True).fit(X, y)
    assert rows_held() == list(range(90))
    model.set_params(warm_start=False)
    assert rows_held() == list(model.support_)


def named_in(pickled):
    """The classes and functions that a pickle of protocol 2 would import, but NumPy's own."""
    names = {arg for op, arg, _ in pickletools.genops(pickled) if op.name == "GLOBAL"}
    return {name for name in names if not name.startswith(("numpy", "_codecs", "__builtin__"))}


def test_a_pickle_holds_plain_arrays_and_public_names_only(golden):
    fresh = KernelSVM("poly", C=np.float64(2)).fit(golden["X"], golden["y"])
    for model in (fresh, golden["models"]["rbf"], golden["unfitted"]):
        assert named_in(pickle.dumps(model, protocol=2)) == {"svm_core KernelSVM"}
    for kind in (KernelSVM, NuSVM, KernelSVR, OneClassSVM):
        model = kind().fit(pd.DataFrame(golden["X"], columns=["a", "b"]), np.arange(30) % 3)
        getattr(model, "estimators_", model.dual_coef_)  # what is cached stays out
        assert named_in(pickle.dumps(model, protocol=2)) == {f"svm_core {kind.__name__}"}
