"""`svm-lab fit`: from its flags to a model, trained, scored and asked to predict."""

import argparse
import json
from collections.abc import Mapping
from typing import Any, cast

from svm_core.analysis.evaluation.validation import Folds, Sample, Validated, cross_validate
from svm_core.cli import flags
from svm_core.cli.fit_report import Report
from svm_core.cli.predictions import write_predictions
from svm_core.cli.problem import Problem, read_problem
from svm_core.cli.terminal import progress_display, say, warn
from svm_core.errors import InputError
from svm_core.model.predictor import Predictor
from svm_core.model.scaling import scales_differ
from svm_core.model.spec import Spec
from svm_core.solver.cores import all_cores
from svm_core.solver.jit import announce_compiling

add_arguments = flags.add_arguments


def run(args: argparse.Namespace) -> int:
    model = flags.model_of(args)
    problem = read_problem(args)
    spec = problem.spec(model, args)
    validated = None
    if args.cv is not None:  # First, since the ν that it may ask for suits the whole fit too.
        with announce_compiling(), all_cores():
            validated = _cross_validated(spec, problem.train, args)
    return finish(args, problem, spec, validated)


def finish(
    args: argparse.Namespace,
    problem: Problem,
    spec: Spec,
    validated: Validated | None = None,
    extra_json: Mapping[str, Any] | None = None,
) -> int:
    """Train, report and predict. The exit status is 1 if any fit is not certified."""
    with announce_compiling(), all_cores():
        predictor = _trained(spec, problem.train)
        _print(Report(problem, predictor, args.cv, validated), args, extra_json or {})
        if problem.new_rows:
            write_predictions(problem, problem.new_rows, predictor, args.output)
    return 0 if predictor.certified and (validated is None or validated.converged) else 1


def _print(report: Report, args: argparse.Namespace, extra_json: Mapping[str, Any]) -> None:
    spec = report.predictor.spec
    if idle := flags.idle_flags(args, spec):
        warn(f"With this model and kernel, {' and '.join(idle)} has no effect.")
    if not spec.scaler and scales_differ(report.train.X, spec.indicators):
        warn("The features' scales differ widely: consider --standardize.")
    if args.json:
        for warning in report.warnings():
            warn(warning)
        say(json.dumps({**report.as_json(), **extra_json}, allow_nan=False))
    elif args.predict and not args.output:  # Standard output is for the predictions.
        warn(report.as_text())
    else:
        say(report.as_text())


def _cross_validated(spec: Spec, train: Sample, args: argparse.Namespace) -> Validated:
    show = progress_display()
    try:
        steps = cross_validate(spec, Folds(spec, train, args.cv, seed=args.seed))
        while True:
            show(f"cross-validation, {next(steps):.0%} done")
    except StopIteration as finished:
        return cast(Validated, finished.value)
    except InputError as error:
        raise InputError(f"--cv: {error}") from None


def _trained(spec: Spec, train: Sample) -> Predictor:
    show = progress_display()
    for predictor in train.train_steps(spec):
        show(_progress(predictor))
    return predictor


def _progress(predictor: Predictor) -> str:
    fits = [machine.fit for machine in predictor.machines]
    if len(fits) > 1:
        return f"{sum(fit.converged for fit in fits):,} of {len(fits):,} classifiers solved"
    return f"{fits[0].iterations:,} steps, gap {predictor.gap:.1e}"
