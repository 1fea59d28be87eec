"""A third dimension in which a fit's boundary is a flat plane."""

from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Floats
from svm_core.formula.tree import Name
from svm_core.model.fit import Fit
from svm_core.model.kernels import Kernel, Linear, Mapped

NOISE = 1e-7  # of the largest weight


def added_features(kernel: Kernel, inputs: int) -> list[int] | None:
    """Which of a map's features are not the inputs. None unless it keeps all the inputs."""
    if not isinstance(kernel, Mapped):
        return [] if isinstance(kernel, Linear) else None
    items, own = kernel.items(inputs), _inputs(inputs)
    if not all(name in items for name in own):
        return None
    return sorted({*range(len(items))} - {items.index(name) for name in own})


def _inputs(count: int) -> list[Name]:
    return [Name(f"x{n + 1}") for n in range(count)]


@dataclass(frozen=True, eq=False)
class Lift:
    """f(x) = ⟨flat, x⟩ + slope · height(x) + offset, exactly."""

    kernel: Kernel
    fit: Fit | None
    mix: Floats | None  # of the added features in the height; None: the height is f
    flat: Floats
    slope: float = 0.0
    offset: float = 0.0
    added: tuple[int, ...] = ()

    @classmethod
    def by_features(cls, kernel: Kernel, fit: Fit | None, inputs: int) -> "Lift":
        """For a kernel with ``added_features``. Several are seen along w's part in them.

        That is an orthogonal projection which keeps all of w, so distances to the plane are true.
        """
        added = added_features(kernel, inputs) or []
        items = kernel.items(inputs) if isinstance(kernel, Mapped) else _inputs(inputs)
        w = np.zeros(len(items)) if fit is None or fit.weights is None else fit.weights
        part = np.where(np.abs(w) > NOISE * np.abs(w).max(), w, 0.0)[added]
        direction = part if len(added) > 1 and part.any() else np.ones(len(added))
        mix = direction / np.linalg.norm(direction) if added else direction
        flat = w[[items.index(name) for name in _inputs(inputs)]]
        return cls(
            kernel, fit, mix, flat, float(part @ mix), fit.intercept if fit else 0.0, (*added,)
        )

    @classmethod
    def by_value(cls, fit: Fit) -> "Lift":
        """For any kernel: the place along w in its feature space, which is f."""
        return cls(fit.kernel, fit, None, np.zeros(fit.X.shape[1]), slope=1.0)

    def heights(self, X: Floats) -> Floats:
        if self.mix is not None:
            return self.mix @ self.kernel.feature_map(X)[list(self.added)]
        assert self.fit is not None
        return self.fit.decision(X)

    @property
    def labels(self) -> list[str]:
        """Of the added features."""
        names = self.kernel.labels(len(self.flat)) if isinstance(self.kernel, Mapped) else []
        return [names[n] for n in self.added]

    def level(self, X: Floats, heights: Floats) -> Floats:
        """The plane's function at any places in space, on the surface or off it."""
        return X @ self.flat + self.slope * heights + self.offset
