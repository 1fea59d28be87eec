"""Compile, or load from the disk cache, everything that any model's fit or prediction needs."""

import numpy as np

from svm_core.model.formulations import CSVC, NuSVC
from svm_core.model.kernels import RBF, Linear
from svm_core.model.predictor import KernelCache, train_steps
from svm_core.model.spec import Spec
from svm_core.model.steps import finish
from svm_core.solver.ascent.block_rounds import TINY
from svm_core.solver.compiling import compile_for_large
from svm_core.solver.matrix.tiles import MANY_FEATURES


def warm_up() -> None:
    wide = np.random.default_rng(0).normal(size=(200, MANY_FEATURES))
    X, labels, spec = wide[:, :2], (wide[:, 0] > 0).astype(np.int64), Spec(RBF(10.0), CSVC(100.0))
    finish(train_steps(Spec(RBF(), CSVC()), X[:TINY], labels[:TINY]))
    for points in (X, wide):
        fitted = finish(train_steps(spec, points, labels, shared=KernelCache()))
        finish(train_steps(spec, points[1:], labels[1:], start=fitted)).predict(points)
    finish(train_steps(Spec(Linear(), NuSVC()), X, labels))
    finish(train_steps(spec, X, np.arange(len(X)) % 3)).predict(X)
    compile_for_large()
