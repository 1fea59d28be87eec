"""SVM Lab. The names in ``__all__`` are the public interface; every submodule is private."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from svm_core.estimators.classifier import KernelSVM, NuSVM
    from svm_core.estimators.novelty import OneClassSVM
    from svm_core.estimators.regressor import KernelSVR, NuSVR
    from svm_core.server.notebook import Lab
    from svm_core.tables import read_dataset, read_points

__all__ = [
    "KernelSVM",
    "KernelSVR",
    "Lab",
    "NuSVM",
    "NuSVR",
    "OneClassSVM",
    "read_dataset",
    "read_points",
]

_HOMES = {
    "KernelSVM": "estimators.classifier",
    "NuSVM": "estimators.classifier",
    "KernelSVR": "estimators.regressor",
    "NuSVR": "estimators.regressor",
    "OneClassSVM": "estimators.novelty",
    "Lab": "server.notebook",
    "read_dataset": "tables",
    "read_points": "tables",
}

sys.modules["svm_core.estimator"] = sys.modules[
    __name__
]  # where the first pickles look; see pickling.py


def __getattr__(name: str) -> Any:
    # On first use, so that the solver can be had without loading Panel.
    if name not in _HOMES:
        raise AttributeError(f"module 'svm_core' has no attribute {name!r}")
    return getattr(import_module(f"svm_core.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
