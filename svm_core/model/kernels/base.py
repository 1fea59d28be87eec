"""What a kernel declares. Controls, links, checks and the exported script follow from it."""

import inspect
import textwrap
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from svm_core.arrays import Floats
from svm_core.solver.matrix import rows


@dataclass(frozen=True)
class Kernel(ABC):
    """A new kernel needs the four texts, ``gram``, ``convex``, and a place in KERNELS."""

    name: ClassVar[str]
    title: ClassVar[str]
    formula: ClassVar[str]
    tex: ClassVar[str]  # in which $sigma stands for that parameter's value
    shift_invariant: ClassVar[bool] = False  # whether a classifier moves with its points

    @classmethod
    def parameters(cls) -> list[str]:
        return list(cls.__match_args__)  # the fields' names

    @property
    def values(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in self.parameters()}

    @property
    def arguments(self) -> dict[str, Any]:
        """From which ``make_kernel`` makes it again."""
        return {"name": self.name, **self.values}

    @property
    @abstractmethod
    def convex(self) -> bool:
        """Whether its Gram matrix is known to be positive semi-definite, and so the dual convex."""

    def on(self, X: Floats) -> Self:
        """The kernel, with all that can be known of it on these points. Training starts here."""
        return self

    @property
    def cost(self) -> int:
        """Of one value by ``gram`` in the plane, where a plain formula's is 4."""
        return 4

    def cost_on(self, columns: int) -> int:
        return self.cost

    @property
    def form(self) -> rows.Form | None:
        """The kernel as the compiled loops know it, if they do."""
        return None

    @property
    def sklearn_arguments(self) -> str | None:
        """As source code, if scikit-learn has this kernel. If not, a script uses ``source``."""
        return None

    @property
    def source(self) -> str:
        """Code that needs only NumPy and defines ``kernel(X, Z)``, as ``gram`` is written."""
        gram = textwrap.dedent(inspect.getsource(type(self).gram))
        return (
            "from functools import partial\nfrom types import SimpleNamespace\n\n"
            f"Floats = np.ndarray\n{gram}\n"
            f"kernel = partial(gram, SimpleNamespace(**{self.values!r}))\n"
        )

    @abstractmethod
    def gram(self, X: Floats, Z: Floats) -> Floats:
        """The matrix k(X[i], Z[j]), in plain NumPy and in the precision of its arguments."""

    def matrix(self, X: Floats, Z: Floats) -> Floats:
        """``gram``, by the fastest way."""
        return self.gram(X, Z) if self.form is None else rows.matrix(self.form, X, Z)

    def features(self, X: Floats) -> Floats | None:
        """The explicit feature map by coordinate, (features, N), where it is small."""
        return None

    def feature_map(self, X: Floats) -> Floats:
        """``features``, for a caller that knows that they exist."""
        features = self.features(X)
        assert features is not None
        return features
