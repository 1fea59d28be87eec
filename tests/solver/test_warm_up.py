import subprocess
import sys

# In a process of its own, where nothing else has loaded any compiled code.
CODE = """
import sys
import numpy as np
from svm_core.model.spec import Spec
from svm_core.model.warm_up import warm_up
from svm_core.model.kernels import *
from svm_core.solver.ascent import block_rounds
from svm_core.solver.matrix import cache, stored
from tests.model.family import MODELS, fitted, target_for, train

def loaded():
    modules = [module for name, module in sys.modules.items() if name.startswith("svm_core")]
    return {
        (value.__name__, signature)
        for module in modules for value in vars(module).values()
        for signature in getattr(value, "signatures", ())
    }

warm_up()
before = loaded()
cache.SHARE, stored.LARGE_SET, block_rounds.WHOLE = 150_000, 130, 0
for shape in ((6, 1), (110, 2), (20, 13), (150, 13)):
    X = np.asfortranarray(np.random.default_rng(0).normal(1, 1, shape))
    X.flags.writeable = False
    for model in MODELS:
        y = target_for(model, X, (-1.0) ** np.arange(len(X)))
        for kernel in [RBF(2)] if len(X) == 150 else [Linear(), Polynomial(2), RBF(2)]:
            fit = fitted(model, kernel, X, y)
            weights = 1 + np.arange(len(X) - 1) % 2
            fitted(model, kernel, X[1:], y[1:], sample_weight=weights, start=fit)
            fit.decision(X)
    for model in MODELS[:2] if len(X) > 20 else ():
        for way in ("ovo", "ovr"):
            many = train(Spec(RBF(2), type(model)(0.3), way), X, np.arange(len(X)) % 3)
            many.scores(X), many.predict(X[:1]), many.predicted
assert len(before) > 10 and loaded() == before, loaded() - before
"""


def test_no_fit_needs_code_that_warming_up_missed():
    subprocess.run([sys.executable, "-c", CODE], check=True)
