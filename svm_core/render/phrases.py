"""Words and numbers that several views write."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.model.fit import Fit, Outcome
from svm_core.render.blocks import Block, Note, figure
from svm_core.scene.snapshot import Snapshot


def at_optimum(fit: Fit, text: str) -> Note:
    """A claim about the optimum or, in its place, why this fit may not be the optimum."""
    return Note(text) if fit.outcome is Outcome.SOLVED else Note(fit.message, "warning")


def units_remark(snapshot: Snapshot) -> str:
    """Why lengths and right angles may not look as the figures say."""
    if scaler := snapshot.scene.settings.scaler:
        return f"Figures are in {scaler.units} units, so right angles may look skewed."
    return "" if snapshot.scene.equal_axes else "The axes' scales differ, which skews right angles."


def remarks(*sentences: str) -> list[Block]:
    """Small print. It goes last, so that its coming and going moves nothing else."""
    text = " ".join(filter(None, sentences))
    return [Note(text)] if text else []


def error_term(fit: Fit) -> str:
    return "C Σ weight × ξ" if fit.weighted else "C Σξ"


def part_remark(what: str, shown: int, total: int) -> str:
    return f"{what} {shown:,} of {total:,} points." if shown < total else ""


def percent(share: float) -> str:
    return f"{100 * share:.1f}".removesuffix(".0") + "%" if np.isfinite(share) else "–"


def coordinates(name: str, vector: Floats) -> dict[str, float]:
    """name1 and name2, without a part that is only the other's rounding."""
    clean = np.where(np.abs(vector) > 1e-7 * np.abs(vector).max(), vector, 0.0)
    return {f"{name}{axis}": part for axis, part in enumerate(clean.tolist(), 1)}


def pair(vector: Floats) -> str:
    first, second = coordinates("x", vector).values()
    return f"({figure(first, 3)}, {figure(second, 3)})"


def point_numbers(snapshot: Snapshot, rows: Ints) -> list[str]:
    """How the canvas numbers these rows of the chosen machine."""
    return [str(row + 1) for row in snapshot.rows[rows].tolist()]


def sign(label: float) -> str:
    return "+1" if label > 0 else "−1"


def linear_sum(factors: Iterable[float], names: Sequence[str]) -> str:
    """As in "x₁ − 0.5 x₂ + 2". A constant has no name."""
    terms = []
    for factor, name in zip(factors, names, strict=True):
        size = figure(abs(factor), 3)
        name = f"[{name}]" if re.search(r"^\d|\W", name) else name  # or it would read as maths
        term = name if name and size == "1" else f"{size} {name}".strip()
        if size != "0":
            terms.append(f"{'−' if factor < 0 else '+'} {term}")
    return re.sub("^− ", "−", " ".join(terms).removeprefix("+ ")) or "0"
