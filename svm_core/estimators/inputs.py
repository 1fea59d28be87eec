"""The caller's X, y and weights as checked arrays.

scikit-learn's estimator checks look for certain phrases in these messages.
"""

import math
import sys
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError

MAX_LISTED = 5  # names in one message
MAX_CELLS = 50_000_000  # of a sparse X, which is made dense
INFINITIES = (np.inf, -np.inf)


def sklearn_exception(name: str, fallback: type) -> Any:
    """scikit-learn's exception of that name, if the caller has loaded it and so may catch it."""
    return getattr(sys.modules.get("sklearn.exceptions"), name, fallback)


def as_points(X: ArrayLike, gaps: bool = False) -> Floats:
    """``gaps`` allows NaN."""
    points = as_numbers(_dense(X), "X", gaps)
    if points.ndim != 2:
        raise InputError(f"X has {points.ndim} dimension(s). Reshape your data to (rows, features)")
    if points.size == 0:
        what = "feature(s)" if len(points) else "sample(s)"
        raise InputError(f"X has 0 {what} (shape={points.shape}) while a minimum of 1 is required.")
    return points


def _dense(X: Any) -> Any:
    if not hasattr(X, "toarray"):
        return X
    if (cells := math.prod(X.shape)) > MAX_CELLS:
        raise InputError(
            f"This sparse X, of shape {X.shape}, would take {8 * cells / 1e9:,.1f} GB as a dense "
            f"array. The limit is {MAX_CELLS:,} cells: use fewer rows or features."
        )
    return X.toarray()


def as_numbers(values: ArrayLike, name: str, gaps: bool = False) -> Floats:
    """A copy, since the fit keeps it."""
    given = _without_missing(values, name)
    if given.dtype.kind == "c":
        raise InputError("Complex data not supported")
    try:
        numbers = np.array(given, dtype=float, order="C")
    except (ValueError, TypeError) as error:
        if isinstance(error, TypeError) and column_names(values) is None:
            raise  # scikit-learn's checks ask for NumPy's own words
        is_text = np.frompyfunc(_is_text, 1, 1)(given).astype(bool)
        raise InputError(
            f"{name} has {str(given[is_text][0])!r:.40}, which is no number, "
            f"{_first(is_text, name, values)}. Encode categories, for example with OneHotEncoder"
        ) from None
    if (faults := np.isinf(numbers) if gaps else ~np.isfinite(numbers)).any():
        raise InputError(f"{name} contains NaN or infinity, {_first(faults, name, values)}")
    return numbers


def _is_text(cell: Any) -> bool:
    try:
        float(cell)
    except (ValueError, TypeError):
        return True
    return False


def as_labels(y: ArrayLike | None, count: int) -> NDArray[Any]:
    if y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None")
    labels = _without_missing(y, "y")
    if labels.ndim == 2 and labels.shape[1] == 1:
        message = "A column-vector y was passed when a 1d array was expected"
        warnings.warn(message, sklearn_exception("DataConversionWarning", UserWarning), 3)
        labels = labels[:, 0]
    if labels.shape != (count,):
        raise InputError(f"X has {count} rows, but y has shape {labels.shape}: lengths must match")
    return labels


def as_weights(sample_weight: ArrayLike | None, count: int) -> Floats | None:
    if sample_weight is None:
        return None
    weights = as_numbers(sample_weight, "sample_weight")
    if weights.shape not in ((), (count,)):
        raise InputError(f"X has {count} rows, but sample_weight has shape {weights.shape}")
    weights = np.full(count, weights)
    if weights.min() < 0:
        raise InputError(f"sample_weight is negative, {_first(weights < 0, 'sample_weight')}")
    if not weights.any():
        raise InputError("Every sample_weight is zero: there is nothing to fit")
    return weights


def as_classes(labels: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The classes, sorted, and each row's index among them."""
    try:
        # Two classes are told apart without sorting, which would take as long as a warm fit.
        is_first = labels == labels[0]
        other = int(is_first.argmin())
        is_other = labels == labels[other]
        binary = np.count_nonzero(is_first) + np.count_nonzero(is_other) == len(labels)
        rising = binary and labels[0] < labels[other]
        classes = labels.take([0, other] if rising else [other, 0]) if binary else np.unique(labels)
        if labels.dtype.kind in "fO" and any(c != c or c in INFINITIES for c in classes.tolist()):
            raise InputError("y contains NaN or infinity")
    except TypeError as error:
        raise InputError("y has missing labels, or labels of mixed types") from error
    if binary:
        return classes, (is_other if rising else is_first).astype(np.int64)
    if len(classes) == 1:
        raise InputError(f"y has only one class, {classes[0]}; an SVM needs two")
    if labels.dtype.kind == "f" and np.any(classes % 1):
        raise InputError("Unknown label type: y is continuous. KernelSVR predicts numbers")
    return classes, np.searchsorted(classes, labels)


def column_names(X: ArrayLike) -> NDArray[np.object_] | None:
    """A data frame's column names, unless they are mere positions."""
    columns = list(getattr(X, "columns", ()))
    named = any(isinstance(column, str) for column in columns)
    return np.array([str(column) for column in columns], dtype=object) if named else None


def check_column_names(X: ArrayLike, fitted: NDArray[np.object_] | None, estimator: str) -> None:
    """Refuse columns other than those of the fit, and warn where there is no telling."""
    given = column_names(X)
    if given is None or fitted is None:
        if given is not None:
            warnings.warn(
                f"X has feature names, but {estimator} was fitted without feature names",
                stacklevel=4,
            )
        elif fitted is not None:
            warnings.warn(
                f"X does not have valid feature names, but {estimator} was fitted with feature "
                "names",
                stacklevel=4,
            )
    elif not np.array_equal(given, fitted):
        unseen = _listed("Feature names unseen at fit time", set(given) - set(fitted))
        lacking = _listed("Feature names seen at fit time, yet now missing", {*fitted} - {*given})
        cause = unseen + lacking or "Feature names must be in the same order as they were in fit.\n"
        raise InputError(
            f"The feature names should match those that were passed during fit.\n{cause}"
        )


def _listed(heading: str, names: set[str]) -> str:
    shown = sorted(names)[:MAX_LISTED] + (["..."] if len(names) > MAX_LISTED else [])
    return f"{heading}:\n" + "".join(f"- {name}\n" for name in shown) if names else ""


def _without_missing(values: ArrayLike, name: str) -> NDArray[Any]:
    """An array with no masked entry, NA or NaT, which would become a wrong number or TypeError."""
    array = np.asarray(values)
    pandas = sys.modules.get("pandas")  # its missing values exist only if it is loaded
    if isinstance(values, np.ma.MaskedArray):
        missing = np.ma.getmaskarray(values)
    elif pandas and array.dtype.kind in "OMm":
        missing = pandas.isna(array)
    elif array.dtype.kind == "U" and not isinstance(values, np.ndarray):
        given = np.array(values, dtype=object)  # among text, NaN would become a class "nan"
        missing = given != given
    else:
        return array
    if np.any(missing):
        raise InputError(
            f"{name} has missing values (NaN, None or NA), {_first(missing, name, values)}"
        )
    return array


def _first(faults: NDArray[np.bool_], name: str, values: Any = None) -> str:
    place, columns = np.argwhere(np.atleast_1d(faults))[0].tolist(), column_names(values)
    named = "" if columns is None or len(place) != 2 else f", in column {columns[place[1]]!r}"
    return f"first at {name}{place}{named}"
