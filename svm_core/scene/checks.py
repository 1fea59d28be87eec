"""Turn JSON from a browser, link, file or lesson into checked values."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from svm_core.analysis.field import Box
from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.model.kernels import PARAMETERS, check_parameter
from svm_core.scene.scene import MAX_NAME, Settings

MAX_OPTIONS = 100


def number(value: Any, name: str, low: float = -1e60, high: float = 1e60) -> float:
    if type(value) not in (int, float) or not low <= value <= high:
        raise InputError(f"{name} must be a number from {low:,g} to {high:,g}, not {value!r:.40}.")
    return float(value)


def whole(value: Any, name: str, low: int, high: int) -> int:
    if type(value) not in (int, float) or not low <= value <= high or value % 1:
        raise InputError(
            f"{name} must be a whole number from {low:,} to {high:,}, not {value!r:.40}."
        )
    return int(value)


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {value!r:.40}.")
    return value


def text(value: Any, name: str) -> str:
    if not isinstance(value, str) or len(value) > MAX_NAME:
        raise InputError(f"{name} must be text of at most {MAX_NAME} characters.")
    return value.encode(errors="replace").decode()  # JSON allows half a surrogate pair


def items(value: Any, name: str, count: int) -> list[Any]:
    if not isinstance(value, list) or len(value) != count:
        raise InputError(f"{name} must be a list of {count} values.")
    return value


def table(value: Any, name: str) -> Mapping[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{name} must be a set of named values.")
    return value


def window(value: Any) -> Box:
    left, right, bottom, top = (number(edge, "window") for edge in items(value, "window", 4))
    if not (right - left > 1e-60 and top - bottom > 1e-60):
        raise InputError("window must be left, right, bottom, top, with room between.")
    return left, right, bottom, top


def points(value: Any) -> tuple[Floats, Floats]:
    """Rows of [x₁, x₂, ±1]."""
    if not isinstance(value, list):
        raise InputError("points must be a list of [x, y, class] rows.")
    for position, row in enumerate(value, 1):
        numeric = isinstance(row, list) and all(type(cell) in (int, float) for cell in row)
        if not (numeric and len(row) == 3 and row[2] in (1, -1)):
            raise InputError(f"Point {position} must be [x, y, class], with class 1 or -1.")
        if not (abs(row[0]) < 1e300 and abs(row[1]) < 1e300):
            raise InputError(f"Point {position} has a coordinate that is not a finite number.")
    rows = np.array(value, dtype=float).reshape(-1, 3)
    return rows[:, :2].copy(), rows[:, 2].copy()


def settings(value: Any, base: Settings) -> Settings:
    """``base`` with the given settings changed."""
    merged = asdict(base)
    for name, given in table(value, "settings").items():
        if name not in merged:
            raise InputError(f"{name!r:.40} is not a setting; choose from {', '.join(merged)}.")
        if name in PARAMETERS:
            merged[name] = check_parameter(name, given)
        else:
            merged[name] = given if name == "kernel" else flag(given, name)
    if merged["C"] == math.inf:
        merged.update(C=base.C, hard=True)
    checked = Settings(**merged)
    checked.make_kernel()
    return checked


def options(value: Any) -> Mapping[str, Any]:
    """Views' options: each a flag, a number, a word, a place [x, y], or None for the default."""
    if len(table(value, "options")) > MAX_OPTIONS:
        raise InputError(f"A scene has at most {MAX_OPTIONS} options.")
    for name, option in value.items():
        text(name, "An option's name")
        if isinstance(option, str):
            text(option, name)
        elif option is not None and not isinstance(option, bool):
            for part in items(option, name, 2) if isinstance(option, list) else [option]:
                number(part, name)
    return dict(value)
