"""An instance of the training problem: a model and a kernel, with one machine's data."""

from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from svm_core.arrays import Floats, Ints
from svm_core.model.formulations import Formulation
from svm_core.model.kernels import Kernel


class Rows(NamedTuple):
    """Some rows of a table."""

    table: Floats
    rows: Ints


class _Gathered:
    """A field that also takes ``Rows``, and gathers them each time that it is read.

    So the 4,950 machines of 100 classes do not hold 99 copies of the data.
    """

    def __get__(self, instance: Any, owner: Any = None) -> Floats:
        if instance is None:
            raise AttributeError("X")  # which tells dataclasses that there is no default
        X: Floats | Rows = vars(instance)["X"]
        return X.table[X.rows] if isinstance(X, Rows) else X

    def __set__(self, instance: Any, X: Floats | Rows) -> None:
        vars(instance)["X"] = X


@dataclass(frozen=True, eq=False, kw_only=True)
class Instance:
    formulation: Formulation
    kernel: Kernel
    X: Floats = cast(Floats, _Gathered())  # noqa: RUF009
    y: Floats  # ±1, the target of a regression, or all ones
    sample_weight: Floats
