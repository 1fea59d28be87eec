"""`svm-lab fit`: fit a file and print the result."""

import argparse
import json
import math
import sys
import time
from collections.abc import Iterable
from typing import TextIO

import numpy as np

from svm_core.estimators.classifier import KernelSVM
from svm_core.model.fit import BOUND, Fit
from svm_core.model.kernels import KERNELS, PARAMETERS, Linear, check_parameter, make_kernel
from svm_core.model.scaling import Scaling, scales_differ
from svm_core.model.training import solve_steps
from svm_core.solver.jit import announce_compiling
from svm_core.tables import Choice, Points, choose_points, read_file, read_tables
from svm_core.tables.text import listed, printable

PROGRESS_SECONDS = 2.0
_KERNEL_PARAMETERS = [name for name in PARAMETERS if name not in ("C", "nu", "epsilon")]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, defaults = parser.add_argument, KernelSVM().get_params()
    default = " (default: %(default)s)"
    add("file", metavar="FILE", help="delimited text, LIBSVM, ARFF, KEEL, xlsx or MATLAB")
    add("--kernel", choices=list(KERNELS), default=defaults["kernel"], help="kernel" + default)
    add("-C", type=float, default=defaults["C"], help="price; inf is a hard margin" + default)
    for name in _KERNEL_PARAMETERS:
        add(
            f"--{name}", type=float, default=defaults[name], help=PARAMETERS[name].meaning + default
        )
    add("--features", nargs="+", metavar="COL", help="names or numbers (default: all numeric)")
    add("--label", metavar="COL", help="a header name or a 1-based number (default: guessed)")
    add("--positive", metavar="VALUE", help="set this class against the rest")
    add("--negative", metavar="VALUE", help="... or against this class only")
    add("--sheet", metavar="NAME", help="a workbook's sheet (default: the first with data)")
    add("--standardize", action="store_true", help="scale features to mean 0 and variance 1")
    add("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    kernel = make_kernel(args.kernel, **{name: getattr(args, name) for name in _KERNEL_PARAMETERS})
    C = check_parameter("C", args.C)
    features = tuple(args.features) if args.features else None
    choice = Choice(args.sheet, features, args.label, args.positive, args.negative)
    points = choose_points(read_tables(read_file(args.file)), choice)
    X = Scaling.of(points.X).apply(points.X) if args.standardize else points.X
    if not args.standardize and scales_differ(X):
        _say("The features' scales differ widely: consider --standardize.", sys.stderr)

    with announce_compiling():
        fit = _last_showing_progress(solve_steps(X, points.y, kernel, C))
    if args.json:
        for warning in (points.skipped_summary, "" if fit.converged else fit.message):
            if warning:
                _say(warning, sys.stderr)
        print(json.dumps(_as_json(points, fit, args.standardize), allow_nan=False))
    else:
        _say(_as_text(points, fit, args.standardize), sys.stdout)
    return 0


def _last_showing_progress(fits: Iterable[Fit]) -> Fit:
    began = shown = time.monotonic()
    for fit in fits:
        if (now := time.monotonic()) - shown >= PROGRESS_SECONDS:
            shown = now
            _say(f"{now - began:.0f} s: {fit.iterations:,} steps, gap {fit.gap:.1e}", sys.stderr)
    return fit


def _as_json(points: Points, fit: Fit, standardized: bool) -> dict[str, object]:
    weights = _weights(fit)
    return {
        "n_points": len(fit.y),
        "n_support": len(fit.support),
        "n_bound": int((fit.status == BOUND).sum()),
        "train_errors": fit.errors,
        "intercept": _finite(fit.intercept),
        "coef": None if weights is None else [_finite(weight) for weight in weights],
        "margin": _finite(fit.margin),
        "dual": _finite(fit.dual),
        "gap": _finite(fit.gap),
        "converged": fit.converged,
        "n_iter": int(fit.iterations),
        "message": fit.message,
        "standardized": standardized,
        "sheet": points.choice.sheet,
        "features": points.feature_names,
        "label": points.label_name,
        "classes": points.class_names,
        "skipped_rows": points.skipped_rows,
    }


def _as_text(points: Points, fit: Fit, standardized: bool) -> str:
    negative, positive = map(printable, points.class_names)
    n_positive = int(np.sum(fit.y > 0))
    settings = [f"{name} = {getattr(fit.kernel, name):g}" for name in fit.kernel.parameters()]
    facts = {
        "Sheet": printable(str(points.choice.sheet or "")),
        "Features": listed(points.feature_names, 50) + " (standardised)" * standardized,
        "Label": printable(points.label_name),
        "Not used": listed(points.unused_columns),
        "Positive": f"{positive} ({n_positive:,} points)",
        "Negative": f"{negative} ({len(fit.y) - n_positive:,} points)",
        "Kernel": ", ".join([fit.kernel.name, *settings, f"C = {fit.C:g}"]),
        "Support vectors": f"{len(fit.support):,} ({(fit.status == BOUND).sum():,} at the bound)",
        "Training errors": f"{fit.errors:,} of {len(fit.y):,}",
        "Weights": listed([f"{weight:.6g}" for weight in _weights(fit) or ()], 50),
        "Intercept": f"{fit.intercept:.6g}",
        "Margin": f"{fit.margin:.6g}",
        "Dual objective": f"{fit.dual:.7g}",
        "Duality gap": f"{fit.gap:.1e}",
    }
    lines = [f"{name:<17}{value}" for name, value in facts.items() if value]
    return "\n".join(filter(None, [*lines, points.skipped_summary, fit.message]))


def _weights(fit: Fit) -> list[float] | None:
    if isinstance(fit.kernel, Linear) and fit.weights is not None:
        return [float(weight) for weight in fit.weights]
    return None


def _finite(value: float) -> float | None:
    """JSON has no infinity or NaN."""
    return float(value) if math.isfinite(value) else None


def _say(text: str, stream: TextIO) -> None:
    # Names come from the file, and the terminal's encoding may lack their letters.
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)
