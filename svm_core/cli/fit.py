"""`svm-lab fit`: from its flags to a model, trained and scored."""

import argparse
import json
import math
import re
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TextIO, cast

import numpy as np

from svm_core.analysis.evaluation.validation import Sample, Validated, cross_validate_steps
from svm_core.cli.fit_report import Report
from svm_core.errors import InputError
from svm_core.estimators.base import gamma_value
from svm_core.estimators.classifier import KernelSVM
from svm_core.model.formulations import FORMULATIONS
from svm_core.model.kernels import KERNELS, PARAMETERS, check_parameter, make_kernel
from svm_core.model.predictor import Predictor
from svm_core.model.sampling import held_out
from svm_core.model.scaling import scales_differ
from svm_core.model.spec import MULTI_CLASS, ClassWeight, Spec
from svm_core.model.training import TOLERANCE
from svm_core.solver.jit import announce_compiling
from svm_core.tables import Choice, FileData, choose_dataset, match_test, read_file, read_tables
from svm_core.tables.cells.numbers import number
from svm_core.tables.choice import find_class
from svm_core.tables.text import quoted

PROGRESS_SECONDS = 2.0
_KERNEL_PARAMETERS = list(dict.fromkeys(p for kind in KERNELS.values() for p in kind.parameters()))
_MODEL_PARAMETERS = ["nu", "epsilon"]  # Besides C. Their defaults are the formulations' own.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # Before Python 3.14, argparse takes the class weight -1=5 for an unknown option.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    defaults, default = KernelSVM().get_params(), " (default: %(default)s)"
    formats = "delimited text, LIBSVM, ARFF, KEEL, JSON records, xlsx, MATLAB or npz"
    parser.add_argument("file", metavar="FILE", help=formats)
    parser.add_argument("--json", action="store_true", help="print one JSON object")

    add = parser.add_argument_group("the model").add_argument
    add("--model", choices=list(FORMULATIONS), default="svc", help="which SVM" + default)
    add("--kernel", choices=list(KERNELS), default=defaults["kernel"], help="kernel" + default)
    add("-C", type=float, default=defaults["C"], help="price; inf is a hard margin" + default)
    for name in _KERNEL_PARAMETERS:
        meaning = PARAMETERS[name].meaning + default
        add(f"--{name}", type=float, default=defaults[name], help=meaning)
    add("--gamma", metavar="G", help="a number, scale or auto; replaces --sigma and --scale")
    add("--nu", type=float, help="for nu and one-class (default: 0.5)")
    add("--epsilon", type=float, metavar="E", help="for svr: the tube's radius (default: 0.1)")
    add("--multi-class", choices=list(MULTI_CLASS), default="ovo", help="pairs or rests" + default)
    add(
        "--class-weight",
        nargs="+",
        action="extend",
        metavar="CLASS=W",
        help="for each class, or the word balanced",
    )
    add("--standardize", action="store_true", help="scale features to mean 0 and variance 1")

    about_columns = "COL is a header name, a 1-based number or a range such as 2-10."
    add = parser.add_argument_group("the data", about_columns).add_argument
    add("--features", nargs="+", metavar="COL", help="(default: every numeric column but ids)")
    add("--exclude", nargs="+", action="extend", metavar="COL", help="columns to leave out")
    add("--label", metavar="COL", help="the classes, or for svr the target (default: guessed)")
    add("--positive", metavar="VALUE", help="set this class against the rest")
    add("--negative", metavar="VALUE", help="... or against this class only")
    add("--sheet", metavar="NAME", help="a workbook's sheet (default: the first with data)")

    scoring = parser.add_argument_group("scoring")
    add = scoring.add_mutually_exclusive_group().add_argument
    add("--test", metavar="FILE", help="test rows, with the training file's columns")
    add("--test-fraction", type=float, metavar="F", help="hold out this share of each class")
    add = scoring.add_argument
    add("--cv", type=int, metavar="K", help="K folds; as many as rows is leave-one-out")
    add("--seed", type=int, default=0, metavar="N", help="for the split and the folds" + default)


def run(args: argparse.Namespace) -> int:
    spec = _spec(args)
    _check_scoring(args)
    choice = Choice(
        sheet=args.sheet,
        features=tuple(args.features) if args.features else None,
        label=args.label,
        positive=args.positive,
        negative=args.negative,
        exclude=tuple(args.exclude or ()),
        task=spec.task,
    )
    data = choose_dataset(read_tables(read_file(args.file)), choice)
    train, test = _train_and_test(data, args)
    if args.cv is not None and not 2 <= args.cv <= len(train):
        raise InputError(f"--cv must be from 2 to the {len(train):,} training rows, not {args.cv}.")
    spec = _fitted_to_data(spec, args, data, train)

    with announce_compiling():
        predictor = _trained(spec, train)
        validated = None if args.cv is None else _cross_validated(spec, train, args)
    if not args.standardize and scales_differ(train.X):
        _warn("The features' scales differ widely: consider --standardize.")
    report = Report(data, train, test, predictor, args.cv, validated)
    if args.json:
        for warning in report.warnings():
            _warn(warning)
        print(json.dumps(report.as_json(), allow_nan=False))
    else:
        _say(report.as_text(), sys.stdout)
    return 0


def _spec(args: argparse.Namespace) -> Spec:
    """All of the model that does not depend on the data, so that a bad flag is refused at once."""
    kind = FORMULATIONS[args.model]
    given = {
        name: check_parameter(name, value)
        for name in ("C", *_MODEL_PARAMETERS)
        if (value := getattr(args, name)) is not None
    }
    for name in _MODEL_PARAMETERS:
        if name in given and name not in kind.parameters():
            users = [model for model, other in FORMULATIONS.items() if name in other.parameters()]
            raise InputError(f"--{name} needs --model {' or '.join(users)}.")
    if args.class_weight and kind.task != "classes":
        raise InputError(f"--class-weight needs classes, and --model {args.model} has none.")
    return Spec(
        kernel=make_kernel(args.kernel, **{n: getattr(args, n) for n in _KERNEL_PARAMETERS}),
        formulation=kind(**{name: given[name] for name in kind.parameters() if name in given}),
        multi_class=args.multi_class,
        standardize=args.standardize,
    )


def _check_scoring(args: argparse.Namespace) -> None:
    if args.test_fraction is not None and not 0 < args.test_fraction < 1:
        raise InputError(f"--test-fraction must lie between 0 and 1, not {args.test_fraction:g}.")
    if args.seed < 0:
        raise InputError(f"--seed must be 0 or more, not {args.seed}.")


def _train_and_test(data: FileData, args: argparse.Namespace) -> tuple[Sample, Sample]:
    """The file's own test rows never train, and test only if no others are given."""
    rows = _sample(data)
    train, test = rows[~data.test], rows[data.test]
    if args.test is not None:
        test = _sample(_test_file(args.test, data))
    elif args.test_fraction is not None:
        strata = np.zeros(len(train)) if data.labels is None else train.target
        held = held_out(strata, args.test_fraction, args.seed)
        if not held.any():
            raise InputError("There are too few rows to hold any out for testing.")
        train, test = train[~held], train[held]
    return train, test


def _test_file(path: str, train: FileData) -> FileData:
    try:
        data = match_test(read_tables(read_file(path)), train.schema)
    except InputError as error:
        raise InputError(f"--test: {error}") from None
    known = {name for name, _ in train.left_out} | {train.label_name}
    data = replace(data, left_out=tuple(c for c in data.left_out if c[0] not in known))
    sheet = f"Read sheet {quoted(data.offer.sheet or '')}." if len(data.offer.sheets) > 1 else ""
    for summary in filter(None, (sheet, data.skipped_summary, data.left_out_summary)):
        _warn(f"--test: {summary}")
    return data


def _sample(data: FileData) -> Sample:
    if data.labels is not None:
        return Sample(data.X, data.labels, data.weights)
    # For one-class every row is meant to be inside, which is predicted as +1.
    target = np.ones(len(data.X)) if data.target is None else data.target
    return Sample(data.X, target, data.weights)


def _fitted_to_data(spec: Spec, args: argparse.Namespace, data: FileData, train: Sample) -> Spec:
    """With the classes' weights, and gamma, which may go by the data's variance."""
    if args.gamma is not None:
        points = spec.scaling(train.X, train.weights).apply(train.X[train.weights > 0])
        typed = number(args.gamma)
        gamma = gamma_value(args.gamma if math.isnan(typed) else typed, points)
        values = {name: getattr(args, name) for name in _KERNEL_PARAMETERS}
        values |= {"scale": gamma, "sigma": math.sqrt(0.5 / gamma)}
        spec = replace(spec, kernel=make_kernel(args.kernel, **values))
    return replace(spec, class_weight=_class_weight(args.class_weight, data.class_names))


def _class_weight(words: list[str] | None, classes: tuple[str, ...]) -> ClassWeight:
    if not words:
        return None
    if words == ["balanced"]:
        return "balanced"
    weights: dict[int, float] = {}
    for word in words:
        name, equals, text = word.rpartition("=")
        if not (equals and 0 <= number(text) < math.inf):
            raise InputError(
                "--class-weight takes balanced alone, or CLASS=W with a weight of 0 or more, "
                f"not {quoted(word)}."
            )
        index = find_class(classes, name)
        if index in weights:
            raise InputError(f"--class-weight names class {quoted(classes[index])} twice.")
        weights[index] = number(text)
    return tuple(weights.get(index, 1.0) for index in range(len(classes)))


def _cross_validated(spec: Spec, train: Sample, args: argparse.Namespace) -> Validated:
    weights = None if (train.weights == 1).all() else train.weights
    steps = cross_validate_steps(
        spec, train.X, train.target, args.cv, sample_weight=weights, seed=args.seed
    )
    show = _progress_display()
    try:
        while True:
            show(f"cross-validation, {next(steps):.0%} done")
    except StopIteration as finished:
        return cast(Validated, finished.value)
    except InputError as error:
        raise InputError(f"--cv: {error}") from None


def _trained(spec: Spec, train: Sample) -> Predictor:
    show = _progress_display()
    for predictor in train.train_steps(spec, start=None, tol=TOLERANCE):
        show(_progress(predictor))
    return predictor


def _progress_display() -> Callable[[str], None]:
    """A function that prints what it is given, but only now and then."""
    began = shown = time.monotonic()

    def show(text: str) -> None:
        nonlocal shown
        if (now := time.monotonic()) - shown >= PROGRESS_SECONDS:
            shown = now
            _warn(f"{now - began:.0f} s: {text}")

    return show


def _progress(predictor: Predictor) -> str:
    fits = [machine.fit for machine in predictor.machines]
    if len(fits) > 1:
        return f"{sum(fit.converged for fit in fits):,} of {len(fits):,} machines solved"
    return f"{fits[0].iterations:,} steps, gap {predictor.gap:.1e}"


def _warn(text: str) -> None:
    _say(text, sys.stderr)


def _say(text: str, stream: TextIO) -> None:
    # Names come from the file, and the terminal's encoding may lack their letters.
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)
