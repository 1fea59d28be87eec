"""A third dimension in which a fit's boundary is a flat plane."""

from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Floats
from svm_core.model.fit import Fit
from svm_core.model.kernels import Kernel
from svm_core.model.lifted import Lifted

NOISE = 1e-7  # of the largest weight


@dataclass(frozen=True, eq=False)
class Lift:
    """f(x) = ⟨flat, x⟩ + slope · height(x) + offset, exactly."""

    kernel: Kernel
    fit: Fit | None
    mix: Floats | None  # of the kernel's added features in the height; None: the height is f
    flat: Floats
    slope: float = 0.0
    offset: float = 0.0

    @classmethod
    def by_features(cls, kernel: Kernel, fit: Fit | None, inputs: int) -> "Lift":
        """For the linear kernel. Several features are seen along w's part in them.

        That is an orthogonal projection which keeps all of w, so distances to the plane are true.
        """
        count = len(kernel.terms) if isinstance(kernel, Lifted) else 0
        w = np.zeros(inputs + count) if fit is None or fit.weights is None else fit.weights
        added = np.where(np.abs(w) > NOISE * np.abs(w).max(), w, 0.0)[inputs:]
        direction = added if count > 1 and added.any() else np.ones(count)
        mix = direction / np.linalg.norm(direction) if count else direction
        return cls(kernel, fit, mix, w[:inputs], float(added @ mix), fit.intercept if fit else 0.0)

    @classmethod
    def by_value(cls, fit: Fit) -> "Lift":
        """For any kernel: the place along w in its feature space, which is f."""
        return cls(fit.kernel, fit, None, np.zeros(fit.X.shape[1]), slope=1.0)

    def heights(self, X: Floats) -> Floats:
        if self.mix is not None:
            return self.mix @ self.kernel.feature_map(X)[X.shape[1] :]
        assert self.fit is not None
        return self.fit.decision(X)

    def level(self, X: Floats, heights: Floats) -> Floats:
        """The plane's function at any places in space, on the surface or off it."""
        return X @ self.flat + self.slope * heights + self.offset
