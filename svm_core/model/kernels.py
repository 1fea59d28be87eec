"""The kernels. Each declares its parameters, from which controls, links and checks follow."""

import inspect
import math
import textwrap
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from functools import cache
from itertools import combinations_with_replacement
from numbers import Real
from typing import Any, ClassVar

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.solver import rows

MAX_FEATURES = 100  # a larger feature map costs more than the kernel that it replaces


@dataclass(frozen=True)
class Parameter:
    """A setting and the range of its slider."""

    symbol: str
    meaning: str
    low: float
    high: float
    log: bool = False
    step: float | None = None


PARAMETERS = {
    "C": Parameter("C", "price of a violation", 1e-4, 1e6, log=True),
    "nu": Parameter("ν", "share of support vectors, at least", 0.01, 1, step=0.01),
    "epsilon": Parameter("ε", "half the tube's width", 1e-3, 1e3, log=True),
    "sigma": Parameter("σ", "bandwidth", 0.03, 100, log=True),
    "degree": Parameter("d", "degree", 1, 10, step=1),
    "scale": Parameter("a", "scale", 0.01, 10, log=True),
    "coef0": Parameter("c", "offset", -5, 5, step=0.1),
}


def check_parameter(name: str, value: Any) -> float:
    """The value as a plain number, if the maths allows it. Sliders cover less."""
    try:
        is_number = isinstance(value, (float, int, Real)) and value is not True  # Real is slow
        number = float(value) if is_number else math.nan
    except OverflowError:
        number = math.nan
    if name == "degree":
        if number not in range(1, 11):
            raise InputError(f"degree must be a whole number from 1 to 10, not {value!r:.40}")
        return int(number)
    if name == "coef0":
        if not abs(number) <= 1e100:
            raise InputError(f"coef0 must be a finite number, not {value!r:.40}")
    elif name == "nu":
        if not 1e-100 <= number <= 1:
            raise InputError(f"nu must be a number above 0 and at most 1, not {value!r:.40}")
    elif name == "epsilon":
        if not 0 <= number <= 1e100:
            raise InputError(f"epsilon must be a number from 0 to 1e100, not {value!r:.40}")
    elif not (1e-100 <= number <= 1e100 or (name == "C" and number == math.inf)):
        raise InputError(f"{name} must be a positive number (1e-100 to 1e100), not {value!r:.40}")
    return number


@dataclass(frozen=True)
class Kernel(ABC):
    """A new kernel needs the four texts, ``gram``, and a place in KERNELS."""

    name: ClassVar[str]
    title: ClassVar[str]
    formula: ClassVar[str]
    tex: ClassVar[str]  # in which $sigma stands for that parameter's value
    shift_invariant: ClassVar[bool] = False  # whether a classifier moves with its points

    @classmethod
    def parameters(cls) -> list[str]:
        return list(cls.__match_args__)  # the fields' names

    @property
    def convex(self) -> bool:
        """Whether every Gram matrix is positive semi-definite, which makes the dual convex."""
        return True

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
            f"kernel = partial(gram, SimpleNamespace(**{asdict(self)!r}))\n"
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


@dataclass(frozen=True)
class Linear(Kernel):
    name, title, formula = "linear", "Linear", "⟨x, z⟩"
    tex, sklearn_arguments = r"\langle x, z \rangle", 'kernel="linear"'
    shift_invariant = True

    @property
    def form(self) -> rows.Form:
        return rows.Form(rows.DOT)

    def gram(self, X: Floats, Z: Floats) -> Floats:
        return X @ Z.T

    def features(self, X: Floats) -> Floats:
        return np.array(X.T, order="C")


@dataclass(frozen=True)
class Polynomial(Kernel):
    name, title, formula = "poly", "Polynomial", "(a⟨x, z⟩ + c)ᵈ"
    tex = r"($scale \langle x, z \rangle + $coef0)^$degree"
    degree: int = 3
    scale: float = 1.0
    coef0: float = 1.0

    @property
    def convex(self) -> bool:
        return self.coef0 >= 0 or self.degree == 1

    @property
    def form(self) -> rows.Form:
        return rows.Form(rows.POWER, float(self.scale), float(self.coef0), self.degree)

    @property
    def sklearn_arguments(self) -> str:
        return f'kernel="poly", degree={self.degree}, gamma={self.scale!r}, coef0={self.coef0!r}'

    def gram(self, X: Floats, Z: Floats) -> Floats:
        return (self.scale * (X @ Z.T) + self.coef0) ** self.degree

    def features(self, X: Floats) -> Floats | None:
        if self.coef0 < 0 or math.comb(X.shape[1] + self.degree, self.degree) > MAX_FEATURES:
            return None
        # k is <u, v>^degree for u = (sqrt(coef0), sqrt(scale) x): expand by the multinomial rule.
        root_offset, root_scale = np.sqrt(np.array([self.coef0, self.scale], dtype=X.dtype))
        lifted = np.empty((X.shape[1] + 1, len(X)), dtype=X.dtype)
        lifted[0], lifted[1:] = root_offset, root_scale * X.T
        factors, counts = _monomials(len(lifted), self.degree)
        monomials: Floats = np.sqrt(counts.astype(X.dtype))[:, None] * lifted[factors[0]]
        for factor in factors[1:]:
            monomials *= lifted[factor]
        return monomials


@cache
def _monomials(variables: int, degree: int) -> tuple[Ints, Ints]:
    """Each monomial's factors, (degree, monomials), and how often it occurs in (Σ x)^degree."""
    terms = list(combinations_with_replacement(range(variables), degree))
    repeats = [math.prod(math.factorial(term.count(v)) for v in set(term)) for term in terms]
    return np.array(terms).T, math.factorial(degree) // np.array(repeats)


@dataclass(frozen=True)
class RBF(Kernel):
    name, title, formula = "rbf", "RBF", "exp(−‖x − z‖² / 2σ²)"
    tex = r"\exp(-\|x - z\|^2 / 2\sigma^2), \quad \sigma = $sigma"
    shift_invariant = True
    sigma: float = 1.0

    @property
    def gamma(self) -> float:
        return 0.5 / self.sigma**2

    @property
    def form(self) -> rows.Form:
        return rows.Form(rows.GAUSSIAN, self.gamma)

    @property
    def sklearn_arguments(self) -> str:
        return f'kernel="rbf", gamma=1 / (2 * {self.sigma!r}**2)'

    def gram(self, X: Floats, Z: Floats) -> Floats:
        squared = np.zeros((len(X), len(Z)), dtype=X.dtype)
        for d in range(X.shape[1]):
            squared += np.subtract.outer(X[:, d], Z[:, d]) ** 2
        return np.exp(-self.gamma * squared)


@dataclass(frozen=True)
class Tanh(Kernel):
    name, title, formula = "tanh", "tanh", "tanh(a⟨x, z⟩ + c)"
    tex = r"\tanh($scale \langle x, z \rangle + $coef0)"
    scale: float = 1.0
    coef0: float = 1.0

    @property
    def convex(self) -> bool:
        return False

    @property
    def form(self) -> rows.Form:
        return rows.Form(rows.TANH, float(self.scale), float(self.coef0))

    @property
    def sklearn_arguments(self) -> str:
        return f'kernel="sigmoid", gamma={self.scale!r}, coef0={self.coef0!r}'

    def gram(self, X: Floats, Z: Floats) -> Floats:
        return np.tanh(self.scale * (X @ Z.T) + self.coef0)


KERNELS: dict[str, type[Kernel]] = {kind.name: kind for kind in (Linear, Polynomial, RBF, Tanh)}


def make_kernel(name: str, **parameters: Any) -> Kernel:
    """The named kernel. Every parameter given is checked; those that it lacks are then ignored."""
    if not isinstance(name, str) or name not in KERNELS:
        raise InputError(f"kernel must be one of {', '.join(KERNELS)}, not {name!r:.40}")
    checked = {key: check_parameter(key, value) for key, value in parameters.items()}
    kind = KERNELS[name]
    return kind(**{key: checked[key] for key in kind.parameters() if key in checked})
