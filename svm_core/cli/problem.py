"""The files that the flags name: read, split into training and test rows, and coded."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from svm_core.analysis.evaluation.validation import Sample
from svm_core.arrays import Bools
from svm_core.cli import flags
from svm_core.errors import InputError
from svm_core.model.formulations import FORMULATIONS
from svm_core.model.sampling import held_out
from svm_core.model.spec import Spec
from svm_core.model.tasks import Task
from svm_core.tables import (
    Choice,
    Coding,
    Doubt,
    FileData,
    NewRows,
    NoLabelError,
    NoTestLabelsError,
    choose_dataset,
    local_tables,
    match_rows,
    match_test,
)
from svm_core.tables.text import listed, quoted


@dataclass(frozen=True, eq=False)
class Problem:
    data: FileData
    coding: Coding
    train: Sample
    test: Sample  # May be empty.
    test_file: FileData | None
    new_rows: NewRows | None  # To predict.
    notes: tuple[str, ...]  # What was guessed, skipped or passed over, in any of the files.

    def spec(self, model: Spec, args: argparse.Namespace) -> Spec:
        """The model, with what it needs to know of the columns and classes."""
        names = self.data.class_names
        return replace(
            model,
            indicators=self.coding.indicators,
            class_names=names,
            class_weight=flags.class_weight(args.class_weight, names),
        )


def read_problem(args: argparse.Namespace) -> Problem:
    """The file's own test rows never train, and test only if no others are given."""
    _check(args)
    data, test_file = _training_file(args), None
    is_test = data.test
    if args.test_fraction is not None:
        data, is_test = _with_rows_held_out(data, args)
    rows = _sample(data)
    train, test = rows[~data.test] if data.test.any() else rows, rows[is_test]
    notes = _notes(data)
    if data.doubt:
        notes.insert(0, f"{data.doubt.sentence} For that, add {_flags_for(data.doubt, data.task)}.")
    if args.test is not None:
        test_file = _test_file(args, data)
        test = _sample(test_file)
        notes += [f"--test: {note}" for note in _test_notes(test_file, data)]
    if args.cv is not None and not 2 <= args.cv <= len(train):
        raise InputError(f"--cv must be from 2 to the {len(train):,} training rows, not {args.cv}.")

    coding = Coding.of(train.X, data.feature_names, data.levels)
    notes.append(coding.unseen(test.X, (test_file or data).levels))
    new_rows = None
    if args.predict is not None:
        with _about("--predict"):
            tables = local_tables(args.predict, encoding=args.encoding, keep_text=True)
            new_rows = match_rows(tables, data.schema)
    return Problem(
        data=data,
        coding=coding,
        train=replace(train, X=coding.apply(train.X)),
        test=replace(test, X=coding.apply(test.X)),
        test_file=test_file,
        new_rows=new_rows,
        notes=tuple(filter(None, notes)),
    )


def _check(args: argparse.Namespace) -> None:
    if args.test_fraction is not None and not 0 < args.test_fraction < 1:
        raise InputError(f"--test-fraction must lie between 0 and 1, not {args.test_fraction:g}.")
    if args.test_labels and not args.test:
        raise InputError("--test-labels needs --test, the file with their rows.")
    if args.output and not args.predict:
        raise InputError("--output needs --predict, the file with the rows to predict.")
    if args.predict and args.json and not args.output:
        raise InputError("--json and --predict would share standard output: add --output FILE.")
    if args.output and Path(args.output).exists():
        for name in (args.file, args.labels, args.test, args.test_labels, args.predict):
            if name and Path(name).exists() and Path(name).samefile(args.output):
                raise InputError(f"--output would overwrite the input {quoted(name)}.")


def _training_file(args: argparse.Namespace) -> FileData:
    task = FORMULATIONS[args.model].task
    choice = Choice(
        sheet=args.sheet,
        features=tuple(args.features) if args.features else None,
        label=args.label,
        positive=args.positive,
        negative=args.negative,
        exclude=tuple(args.exclude or ()),
        task=task,
        weights=args.weights,
        categorical=tuple(args.categorical or ()),
        keep_gaps=args.missing == "mean",
    )
    try:
        return choose_dataset(local_tables(args.file, args.labels, args.encoding), choice)
    except NoLabelError as error:
        ways = ["name a column with --label, or a file with --labels"]
        if error.doubt:
            name, rule = error.doubt.name, _flags_for(error.doubt, task)
            ways.insert(0, f"to predict the number in {quoted(name)}, add {rule}")
        advice = ". Or ".join(ways)
        raise InputError(f"{error} {advice[0].upper()}{advice[1:]}.") from None


def _with_rows_held_out(data: FileData, args: argparse.Namespace) -> tuple[FileData, Bools]:
    """The data with those rows among its test rows, and which they are."""
    training = ~data.test
    strata = data.task.strata(_sample(data).target[training])
    is_held = np.zeros(len(training), bool)
    is_held[training] = held_out(strata, args.test_fraction, args.seed)
    if not is_held.any():
        raise InputError("There are too few rows to hold any out for testing.")
    if not (data.selection.threshold and data.task.has_classes):
        return replace(data, test=data.test | is_held), is_held
    # A median is learnt too, so the classes are cut again without the test rows.
    table = data.table
    table = replace(table, test=~table.training | np.isin(table.rows, data.rows[is_held]))
    again = choose_dataset(
        [table],
        replace(
            data.choice,
            label=args.label,
            threshold=None,
            positive=args.positive,
            negative=args.negative,
        ),
    )
    selection = replace(again.selection, left_out=data.selection.left_out)
    return replace(again, selection=selection), is_held


def _flags_for(doubt: Doubt, task: Task) -> str:
    model = "" if doubt.task is task else f"--model {doubt.task.first_model} "
    return f"{model}--label {doubt.number}"


def _test_file(args: argparse.Namespace, train: FileData) -> FileData:
    with _about("--test"):
        tables = local_tables(args.test, args.test_labels, args.encoding)
        try:
            return match_test(tables, train.schema, train.choice.keep_gaps)
        except NoTestLabelsError as error:
            raise InputError(
                f"{error} To predict its rows, give it as --predict. "
                "If the labels are in another file, add --test-labels."
            ) from None


def _notes(data: FileData) -> list[str]:
    notes = [data.skipped_summary, *data.notes]
    if data.table.assumed_encoding:
        notes.append("--encoding names another code page.")
    return list(filter(None, notes))


def _test_notes(test: FileData, train: FileData) -> list[str]:
    known = {name for name, _ in train.left_out} | {train.label_name}
    if train.selection.weight is not None:
        known.add(train.table.column_name(train.selection.weight))
    extra = [name for name, _ in test.left_out if name not in known]
    notes = [f"Read sheet {quoted(test.table.name)}."] if len(test.selection.sheets) > 1 else []
    notes += [f"Left out what training lacks: {listed(extra)}."] if extra else []
    return notes + _notes(test)


def _sample(data: FileData) -> Sample:
    target = data.labels if data.target is None else data.target
    return Sample(data.X, np.ones(len(data.X)) if target is None else target, data.weights)


@contextmanager
def _about(flag: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{flag}: {error}") from None
