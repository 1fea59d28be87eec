"""`svm-lab tune`: cross-validate a grid of settings, then fit at the best."""

import argparse
import json
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from svm_core.analysis.evaluation import grids
from svm_core.analysis.evaluation.grids import Axis
from svm_core.analysis.evaluation.search import Search
from svm_core.analysis.evaluation.validation import Folds, Sample, usual_folds
from svm_core.cli import fit, flags
from svm_core.cli.problem import read_problem
from svm_core.cli.terminal import progress_display, say, warn
from svm_core.cli.tune_report import SearchReport
from svm_core.errors import InputError
from svm_core.model.spec import Spec
from svm_core.solver.jit import announce_compiling

MAX_FITS = 10_000_000
BAR_SECONDS = 0.1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_arguments(parser, number=_values)
    about = (
        "Each of the model's numbers may be a list, 0.1,1,10, or a geometric range with its count, "
        "2^-5:2^15:11. With neither, the usual values are tried. --cv is 5 unless given."
    )
    parser.add_argument_group("the search", about).add_argument(
        "--repeats",
        type=flags.argument(flags.whole_number),
        default=1,
        metavar="R",
        help="deal the folds this many times (default: 1)",
    )


def _values(name: str) -> flags.Reader:
    def read(text: str) -> object:
        return grids.typed_axis(name, text) if grids.is_list(text) else flags.one_number(name)(text)

    return read


def run(args: argparse.Namespace) -> int:
    typed = {name: axis for name in flags.NUMBERS if isinstance(axis := getattr(args, name), Axis)}
    model = flags.model_of(args, **{name: axis.values[0] for name, axis in typed.items()})
    if idle := [flag for flag in flags.idle_flags(args, model) if flag.lstrip("-") in typed]:
        raise InputError(f"With this model and kernel, {idle[0]} has no effect to search for.")
    if args.predict and not model.task.supervised:
        raise InputError("One-class has no best setting to predict with. Choose one, and use fit.")
    problem = read_problem(args)
    spec, train = problem.spec(model, args), problem.train
    count = usual_folds(spec, train) if args.cv is None else args.cv
    folds = Folds(spec, train, count, args.repeats, args.seed)
    search = _search(spec, folds, list(typed.values()) or _usual_axes(args, spec, train))
    with announce_compiling():
        finished = _run(search)

    report = SearchReport(search, folds)
    has_stdout = not (args.json or (args.predict and not args.output))
    if has_stdout or not args.json:
        (say if has_stdout else warn)(report.as_text())
    if warning := report.warning():
        warn(warning)
    if finished and report.best is not None:
        best = spec.changed(**search.values_at(report.best))
        return fit.finish(args, problem, best, extra_json=report.as_json())
    if args.json:
        say(json.dumps(report.as_json(), allow_nan=False))
    if not finished:
        raise KeyboardInterrupt
    return 1 if spec.task.supervised else 0


def _usual_axes(args: argparse.Namespace, spec: Spec, train: Sample) -> list[Axis]:
    """The page's, but for the parameters that a flag has fixed."""
    fixed = {name for name in flags.NUMBERS if getattr(args, name) is not None}
    if "gamma" in fixed:
        fixed.add("sigma" if "sigma" in spec.parameters else "scale")
    names = [name for name in grids.usual_pair(spec) if name not in fixed]
    if not names:
        raise InputError("There is nothing to search. Give a list, such as -C 0.1,1,10.")
    return [grids.usual_axis(name, spec, train) for name in names]


def _search(spec: Spec, folds: Folds, axes: list[Axis]) -> Search:
    if (fits := len(folds) * grids.count_cells(axes)) > MAX_FITS:
        raise InputError(f"This would take {fits:,} fits; the limit is {MAX_FITS:,}.")
    return Search(spec, folds, axes)


def _run(search: Search) -> bool:
    """Whether it came to its end. A terminal gets a bar, and a log a line now and then."""
    show, due = progress_display(), 0.0
    bar = tqdm(total=search.fits, unit="fit", leave=False, disable=not sys.stderr.isatty())

    def go_on() -> bool:
        nonlocal due
        if (now := time.monotonic()) > due:
            due = now + BAR_SECONDS
            if bar.disable:
                show(f"{search.done:,} of {search.fits:,} fits")
            else:
                bar.update(search.done - bar.n)
        return not interrupted.is_set()

    with bar, _interruption() as interrupted:
        search.run(go_on)
    return search.done == search.fits


@contextmanager
def _interruption() -> Iterator[threading.Event]:
    """Ctrl+C reaches only the main thread, so the others are told by an event."""
    event = threading.Event()
    usual = signal.signal(signal.SIGINT, lambda *_: event.set())
    try:
        yield event
    finally:
        signal.signal(signal.SIGINT, usual)
