"""Tables as practitioners have them, against SVC and, if it is installed, Intel's oneDAL.

Everyone may use all the cores. We certify a gap of 1e-8, and the peers keep their default
tolerance. oneDAL comes with `pip install scikit-learn-intelex`.
"""

import os
import statistics
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits, make_classification
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.preprocessing import MinMaxScaler, scale
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from benchmarks.timing import seconds
from svm_core import KernelSVM, read_dataset
from svm_core.analysis.evaluation.grids import typed_axis
from svm_core.analysis.evaluation.search import Search
from svm_core.analysis.evaluation.validation import Folds, Sample
from svm_core.model.spec import make_spec
from svm_core.model.warm_up import warm_up

GUIDE = Path(os.environ.get("SVMGUIDE1", Path(__file__).parents[2] / "shared/data/svmguide1"))
all_threads = threadpool_limits.wrap(os.cpu_count())


def generated(count, features, classes=2, **shape):
    shape = {"n_informative": features // 2, "n_redundant": features // 5} | shape
    if classes > 2:
        shape = {"n_clusters_per_class": 1, "class_sep": 2.0} | shape
    return make_classification(count, features, n_classes=classes, random_state=0, **shape)


MANY_CLASSES = {
    "digits, 10 classes": lambda _: load_digits(return_X_y=True),
    "4,000 x 200, 10 classes": lambda times: generated(4000 * times, 200, 10),
    "6,000 x 16, 26 classes": lambda times: generated(6000 * times, 16, 26),
    "1,800 x 24, 60 classes": lambda times: generated(1800 * times, 24, 60),
    "3,000 x 24, 100 classes": lambda times: generated(3000 * times, 24, 100),
}
MANY_FEATURES = {
    "breast cancer, 569 x 30": lambda _: load_breast_cancer(return_X_y=True),
    "8,000 x 40": lambda times: generated(8000 * times, 40),
    "4,000 x 200": lambda times: generated(4000 * times, 200),
    "2,500 x 600": lambda times: generated(2500 * times, 600),
    "1,500 x 800": lambda times: generated(1500 * times, 800),
}


@cache
def peers():
    found = {"SVC": SVC}
    with suppress(ImportError):
        from sklearnex.svm import SVC as OneDAL

        found["oneDAL"] = OneDAL
    return found


def table(make, times=1):
    """Standardised, with the settings that everyone gets: RBF, γ = 1 / features, C = 3."""
    X, y = make(times)
    return scale(X), y, {"C": 3.0, "gamma": 1 / X.shape[1]}


def _settled_seconds(work, *arguments):
    time.sleep(0.2)  # the last library's idle threads spin for a while
    return seconds(work, *arguments)


def _compare(tables):
    warm_up()
    ratios = {"fit": [], "predict": []}
    for name, make in tables.items():
        X, y, settings = table(make)
        models = {"ours": KernelSVM(**settings)} | {
            n: kind(**settings) for n, kind in peers().items()
        }
        for step, arguments in (("fit", (X, y)), ("predict", (X,))):
            taken = {n: _settled_seconds(getattr(m, step), *arguments) for n, m in models.items()}
            own = taken.pop("ours")
            ratios[step].append(min(taken.values()) / own)
            others = ", ".join(f"{peer} {1000 * each:.1f}" for peer, each in taken.items())
            print(
                f"  {name:<26}{step:<8}{ratios[step][-1]:6.1f} x  ({1000 * own:.1f} ms; {others})"
            )
        assert models["ours"].converged_ and models["ours"].gap_ <= 1e-8
        assert np.mean(models["ours"].predict(X) == models["SVC"].predict(X)) > 0.995
    for step, found in ratios.items():
        mean = statistics.geometric_mean(found)
        print(f"  {'all':<26}{step:<8}{mean:6.1f} x  (least {min(found):.1f})")


@all_threads
def classes():
    """10 to 100 classes: fit, and predict the same rows, against the faster peer."""
    _compare(MANY_CLASSES)


@all_threads
def wide():
    """Two classes with 30 to 800 features: the same."""
    _compare(MANY_FEATURES)


@all_threads
def one_row():
    """Predict one row with 100 classes, against SVC."""
    X, y, settings = table(MANY_CLASSES["3,000 x 24, 100 classes"])
    own, peer = (seconds(kind(**settings).fit(X, y).predict, X[:1]) for kind in (KernelSVM, SVC))
    print(f"  {peer / own:.1f} x  ({1000 * own:.2f} ms against {1000 * peer:.2f} ms)")


def guide_search():
    raw, y = read_dataset(GUIDE)
    X, labels = (
        MinMaxScaler((-1, 1)).fit_transform(raw),
        np.unique(y, return_inverse=True)[1],
    )
    spec, axes = make_spec(), [typed_axis("C", "2^-5:2^15:11"), typed_axis("gamma", "2^-15:2^3:10")]
    return Search(spec, Folds(spec, Sample(X, labels, np.ones(len(X))), 5), axes)


def grid():
    """The LIBSVM guide's 110 cells and 5 folds on svmguide1, against GridSearchCV(SVC)"""
    if not GUIDE.exists():
        print("  Skipped: set SVMGUIDE1 to the file of that name from the LIBSVM data sets.")
        return
    warm_up()
    taken = {}
    for cores in sorted({1, os.cpu_count()}):
        with threadpool_limits(cores):
            search, began = guide_search(), time.perf_counter()
            search.run()
            taken[cores] = time.perf_counter() - began
    sample, cells = search.splits.sample, {axis.name: axis.values for axis in search.axes}
    peer = GridSearchCV(SVC(), cells, cv=PredefinedSplit(search.splits.dealt[0]), refit=False)
    theirs = seconds(peer.fit, sample.X, sample.target)
    apart = np.abs(1 - peer.cv_results_["mean_test_score"] - search.table().loss.ravel()).max()
    assert np.isfinite(apart), "a cell was not certified"
    for cores, own in taken.items():
        print(
            f"  {cores} core(s): {theirs / own:.1f} x  ({own:.2f} s against {theirs:.1f} s on one)"
        )
    print(f"  the cells' errors differ by {apart:.4f} at most")
