"""What the page shows of a typed kernel or map, beside the field that it was typed in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from svm_core.model.kernels import Kernel, Mapped, Standing, Typed
from svm_core.scene.dataset import column_name
from svm_core.scene.snapshot import Snapshot

MAX_NAMED = 20  # inputs, beside those that the formula uses
REMARKS = {
    Standing.PROVEN: "A kernel, by the closure rules.",
    Standing.PASSED: "No negative eigenvalue on these points. That is no proof.",
    Standing.UNTESTED: "Not known to be a kernel: there are too many points to test.",
    Standing.ASYMMETRIC: "Not a kernel: k(x, z) differs from k(z, x).",
    Standing.INDEFINITE: "Not a kernel: its Gram matrix has a negative eigenvalue.",
}
DISPROVED = (Standing.ASYMMETRIC, Standing.INDEFINITE)


@dataclass(frozen=True)
class OwnKernel:
    kind: Literal["kernel", "map"]  # the setting that holds it
    tex: str
    parameters: Sequence[str]
    remark: str
    disproved: bool
    inputs: str  # what x₁, x₂, … are


def section(snapshot: Snapshot) -> OwnKernel | None:
    kernel = (snapshot.predictor or snapshot.training).spec.kernel
    if not isinstance(kernel, Typed | Mapped):
        return None
    inputs = inputs_remark(snapshot, sorted({*range(MAX_NAMED), *kernel.columns}))
    if isinstance(kernel, Mapped):
        return OwnKernel("map", kernel.typeset, kernel.parameters(), "", False, inputs)
    remark = standing_remark(kernel) if snapshot.predictor or kernel.proven else ""
    disproved = kernel.standing in DISPROVED
    return OwnKernel("kernel", kernel.typeset, kernel.parameters(), remark, disproved, inputs)


def inputs_remark(snapshot: Snapshot, columns: Sequence[int]) -> str:
    """As in "x₁ is Age.", for those that have a name of their own."""
    names, scaler = snapshot.feature_names, snapshot.training.spec.scaler
    meanings = {column_name(column): names[column] for column in columns if column < len(names)}
    sentences = [f"{symbol} is {name}." for symbol, name in meanings.items() if symbol != name]
    return " ".join([*sentences, f"Each number is {scaler.adjective}."] if scaler else sentences)


def standing_remark(kernel: Kernel) -> str:
    if not isinstance(kernel, Typed):
        return ""
    return REMARKS[Standing.PROVEN if kernel.proven else kernel.standing]
