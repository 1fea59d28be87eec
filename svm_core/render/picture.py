"""A fit as marks on the canvas, and the read-out beneath it."""

from typing import Any

import numpy as np

from svm_core.analysis import contours, field
from svm_core.arrays import Floats
from svm_core.model.fit import BOUND, FREE, Fit
from svm_core.model.kernels import RBF
from svm_core.model.scaling import scales_differ
from svm_core.render import theme
from svm_core.render.blocks import figure
from svm_core.render.marks import Mark, path
from svm_core.scene.snapshot import Snapshot

NOWHERE = np.empty((0, 2))
BREAK = np.full((1, 2), np.nan)


def point_size(snapshot: Snapshot) -> float:
    """In pixels; smaller as the canvas fills, and on a phone."""
    count = len(snapshot.X) * max(1.0, 420 / min(snapshot.pixels)) ** 2
    steps = ((40, 15), (120, 12), (400, 9), (1000, 7), (5000, 5))
    return next((size for most, size in steps if count <= most), 3)


def field_marks(snapshot: Snapshot, fit: Fit | None) -> list[Mark]:
    """Always the same marks, empty without a fit, so that the legend stays as it is."""
    lower = boundary = upper = frame = NOWHERE
    if fit is not None and snapshot.planar:
        left, right, bottom, top = box = snapshot.box
        with np.errstate(all="ignore"):
            plane = field.Plane(box)
            values = field.decision_field(fit, plane, field.grid_size(fit, plane)).values
        corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
        curves = (*contours.outlines(values, box, (-1 - 1e-7, 0.0, 1 + 1e-7)), corners)
        lower, boundary, upper, frame = (snapshot.scaling.undo(curve) for curve in curves)

    def area(*outlines: Floats, **style: Any) -> Mark:
        # Patches fill by the even-odd rule, so a second outline cuts itself out of the first.
        joined = np.vstack([part for outline in outlines for part in (outline, BREAK)][:-1])
        return path("Patch", joined, line_color=None, **style)

    margins = np.vstack([lower, BREAK, upper])
    return [
        area(boundary, fill_color=theme.GREEN, fill_alpha=0.13),
        area(frame, boundary, fill_color=theme.PINK, fill_alpha=0.11),
        area(lower, upper, fill_color=theme.MUTED, fill_alpha=0.1),
        path(
            "Line", margins, line_color=theme.INK, line_width=1.5, line_dash=(7, 6), label="Margins"
        ),
        path("Line", boundary, line_color=theme.INK, line_width=3, label="Boundary"),
    ]


def ring_marks(snapshot: Snapshot, fit: Fit | None) -> list[Mark]:
    """A ring round each support vector, whose area grows with alpha, and a cross on each error."""
    X, size = snapshot.places[snapshot.rows], point_size(snapshot)
    status = fit.status if fit else np.zeros(len(X))
    share = fit.alpha / (fit.alpha.max() or 1.0) if fit else status
    sizes = (size * (1.45 + 0.95 * np.sqrt(share))).astype(np.float32)

    def rings(kind: int, **style: Any) -> Mark:
        chosen = status == kind
        return path("Scatter", X[chosen], size=sizes[chosen], fill_color=None, **style)

    bold, wrong = size >= 9, X[fit.misclassified] if fit else NOWHERE
    return [
        rings(BOUND, line_color=theme.AMBER, line_width=1.5 if bold else 1, label="Bound SV"),
        rings(FREE, line_color=theme.INK, line_width=2.5 if bold else 1.5, label="Free SV"),
        path(
            "Scatter",
            wrong,
            marker="x",
            size=2.3 * size,
            line_color=theme.ALARM,
            line_width=2 if bold else 1,
            label="Misclassified",
        ),
    ]


def read_out(snapshot: Snapshot, shown: Fit | None) -> dict[str, Any]:
    """Of the snapshot's fit, or of the one that a view shows in its place."""
    scene, result, fit = snapshot.scene, snapshot.result, shown or snapshot.fit
    kernel = scene.settings.make_kernel()
    if result is None:
        message = "No points yet. Click the canvas to place one, or pick a data set."
        if len(snapshot.y):
            missing = scene.data.class_names[int(snapshot.y[0] < 0)]
            message = f"One class so far. Add a point of “{missing}” to get a boundary."
    elif shown and not shown.converged:
        message = "A replay: the picture and these counts are of one step, not of the optimum."
    elif snapshot.state == "solved" and kernel.convex:
        message = f"Solved. The duality gap is {_gap(result.gap)}, which certifies the optimum."
    else:
        message = result.message
        if fit and kernel.convex and fit.gap < np.inf:
            message += f" The gap is {_gap(fit.gap)} after {fit.iterations:,} steps."
    certain = snapshot.state != "solved" or (kernel.convex and (shown is None or shown.converged))
    tone = snapshot.state if certain else "caution"
    milliseconds = 1000 * snapshot.training.seconds
    took = f"{milliseconds:.1f} ms" if milliseconds < 1000 else f"{snapshot.training.seconds:.1f} s"
    return {
        "state": snapshot.state,
        "tone": tone,
        "message": message,
        "support": len(fit.support) if fit else 0,
        "facts": [
            ("Points", f"{len(snapshot.y):,}"),
            ("Support vectors", f"{len(fit.support):,}" if fit else "–"),
            ("Margin r", figure(fit.margin) if fit and kernel.convex else "–"),
            ("Training errors", f"{fit.errors:,}" if fit else "–"),
            ("Solve time", took if result else "–"),
        ],
        "gamma": f"γ = 1/2σ² = {figure(kernel.gamma, 3)}" if isinstance(kernel, RBF) else "",
        "suggest_scaling": not scene.settings.standardize
        and len(snapshot.y) > 3
        and scales_differ(snapshot.training.train.X),
    }


def _gap(gap: float) -> str:
    return figure(gap, 1) if gap >= 1e-11 else "below 1e−11"
