"""What the page shows of a typed kernel or map, beside the field that it was typed in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from svm_core.model.kernels import Kernel, Mapped, Standing, Typed
from svm_core.scene.snapshot import Snapshot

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


def section(snapshot: Snapshot) -> OwnKernel | None:
    kernel = (snapshot.predictor or snapshot.training).spec.kernel
    if isinstance(kernel, Mapped):
        return OwnKernel("map", kernel.typeset, kernel.parameters(), "", False)
    if not isinstance(kernel, Typed):
        return None
    remark = standing_remark(kernel) if snapshot.predictor or kernel.proven else ""
    disproved = kernel.standing in DISPROVED
    return OwnKernel("kernel", kernel.typeset, kernel.parameters(), remark, disproved)


def standing_remark(kernel: Kernel) -> str:
    if not isinstance(kernel, Typed):
        return ""
    return REMARKS[Standing.PROVEN if kernel.proven else kernel.standing]
