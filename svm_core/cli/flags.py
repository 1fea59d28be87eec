"""The flags that `fit` and `tune` share, and the model that they state."""

import argparse
import math
import re
from collections.abc import Callable
from typing import Any

from svm_core.errors import InputError
from svm_core.formula import parse_number, typed_number
from svm_core.model.formulations import FORMULATIONS
from svm_core.model.kernels import KERNELS, PARAMETERS
from svm_core.model.spec import GAMMA_RULES, MULTI_CLASS, ClassWeight, Spec, make_spec
from svm_core.tables import find_class
from svm_core.tables.text import quoted

Reader = Callable[[str], Any]

NUMBERS = (*PARAMETERS, "gamma")  # The model's and the kernel's, each with a flag.
_FORMATS = "delimited text, LIBSVM, ARFF, KEEL, JSON records, xlsx, MATLAB or npz"
_DEFAULT = " (default: %(default)s)"


def flag(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name}"


def argument(read: Reader) -> Reader:
    """As an argparse type, which would otherwise drop the error's words."""

    def typed(text: str) -> Any:
        try:
            return read(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return typed


def one_number(name: str) -> Reader:
    rules = GAMMA_RULES if name == "gamma" else ()
    return lambda text: text if text in rules else typed_number(text)


def whole_number(text: str) -> int:
    value = typed_number(text)
    if not isinstance(value, int) or value < 0:
        raise InputError(f"{quoted(text)} is not a whole number of 0 or more.")
    return value


def add_arguments(
    parser: argparse.ArgumentParser, number: Callable[[str], Reader] = one_number
) -> None:
    """`number` gives the reader for each of NUMBERS."""
    # Before Python 3.14, argparse takes -1/2, or the class weight -1=5, for an unknown option.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    parser.add_argument("file", metavar="FILE", help=_FORMATS)
    parser.add_argument("--json", action="store_true", help="print one JSON object")

    about = "A number may be typed as 1/3, 2^-5 or sqrt(2)."
    add = parser.add_argument_group("the model", about).add_argument
    add("--model", choices=list(FORMULATIONS), default="svc", help="which SVM" + _DEFAULT)
    kernels = f"{', '.join(KERNELS)}, or a formula such as 'exp(-dist1/sigma)' (default: rbf)"
    add("--kernel", help=kernels)
    add("--map", metavar="FORMULAS", help="features for a linear SVM: 'x1, x2, x1^2 + x2^2'")
    for name in PARAMETERS:
        add(flag(name), type=argument(number(name)), help=_about_parameter(name))
    about = "a number, scale or auto; replaces --sigma and --scale"
    add("--gamma", type=argument(number("gamma")), help=about)
    add("--multi-class", choices=list(MULTI_CLASS), default="ovo", help="pairs or rests" + _DEFAULT)
    several: dict[str, Any] = {"nargs": "+", "action": "extend"}
    add("--class-weight", **several, metavar="CLASS=W", help="for each class, or the word balanced")

    about = "COL is a header name, a 1-based number or a range such as 2-10."
    data = parser.add_argument_group("the data", about)
    add = data.add_argument
    add("--label", metavar="COL", help="the classes or the target, or a rule: 'mpg > median'")
    add("--labels", metavar="FILE", help="a second file, with a label for each row")
    add("--positive", metavar="VALUE", help="set this class against the rest")
    add("--negative", metavar="VALUE", help="... or against this class only")
    add("--features", **several, metavar="COL", help="(default: numbers and categories, no ids)")
    add("--exclude", **several, metavar="COL", help="columns to leave out")
    add("--categorical", **several, metavar="COL", help="numeric codes to take as categories")
    add("--weights", metavar="COL", help="how much each row counts")
    about = "skip a row with a gap, or fill it with the training mean"
    add("--missing", choices=["skip", "mean"], default="skip", help=about + _DEFAULT)
    add("--sheet", metavar="NAME", help="a workbook's sheet (default: the first with data)")
    add("--encoding", metavar="NAME", help="of text files, such as cp1252 (default: guessed)")
    add = data.add_mutually_exclusive_group().add_argument
    add("--standardize", action="store_true", help="scale features to mean 0 and variance 1")
    add("--min-max", action="store_true", help="scale features to run from -1 to 1")

    scoring, whole = parser.add_argument_group("scoring and predicting"), argument(whole_number)
    add = scoring.add_mutually_exclusive_group().add_argument
    add("--test", metavar="FILE", help="test rows, with the training file's columns")
    about = "hold out this share of each class"
    add("--test-fraction", type=argument(parse_number), metavar="F", help=about)
    add = scoring.add_argument
    add("--test-labels", metavar="FILE", help="the test rows' labels, if they are apart")
    add("--cv", type=whole, metavar="K", help="K folds; as many as rows is leave-one-out")
    add("--seed", type=whole, default=0, metavar="N", help="for the split and the folds" + _DEFAULT)
    add("--predict", metavar="FILE", help="write these rows as CSV, with their predictions")
    add("--output", metavar="FILE", help="where --predict writes (default: standard output)")


def model_of(args: argparse.Namespace, **values: Any) -> Spec:
    """All of the model that needs no data, so that a bad flag is refused at once.

    `values` take the place of the flags' numbers.
    """
    record = FORMULATIONS[args.model]
    given = {name: getattr(args, name) for name in NUMBERS} | values
    for name in PARAMETERS:
        users = _models_with(name)
        if given[name] is not None and users and args.model not in users and name != "C":
            raise InputError(f"{flag(name)} needs --model {' or '.join(users)}.")
    if args.class_weight and not record.task.has_classes:
        raise InputError(f"--class-weight needs classes, and --model {args.model} has none.")
    return make_spec(
        args.model,
        args.kernel or ("linear" if args.map else "rbf"),
        map=args.map,
        multi_class=args.multi_class,
        standardize=args.standardize,
        min_max=args.min_max,
        fill_gaps=args.missing == "mean",
        **given,
    )


def idle_flags(args: argparse.Namespace, spec: Spec) -> list[str]:
    """The numbers that were given, and that this model and kernel have no use for."""
    used = set(spec.parameters)
    if args.gamma is not None and (width := "sigma" if "sigma" in used else "scale") in used:
        used = used - {width} | {"gamma"}
    return [flag(name) for name in NUMBERS if getattr(args, name) is not None and name not in used]


def class_weight(words: list[str] | None, classes: tuple[str, ...]) -> ClassWeight:
    if not words:
        return None
    if words == ["balanced"]:
        return "balanced"
    weights: dict[int, float] = {}
    for word in words:
        name, equals, text = word.rpartition("=")
        if not (equals and 0 <= (weight := parse_number(text)) < math.inf):
            raise InputError(
                "--class-weight takes balanced alone, or CLASS=W with a weight of 0 or more, "
                f"not {quoted(word)}."
            )
        index = find_class(classes, name if name in classes else name.replace("<=", "≤"))
        if index in weights:
            raise InputError(f"--class-weight names class {quoted(classes[index])} twice.")
        weights[index] = weight
    return tuple(weights.get(index, 1.0) for index in range(len(classes)))


def _models_with(name: str) -> list[str]:
    return [model for model, record in FORMULATIONS.items() if name in record.parameters()]


def _about_parameter(name: str) -> str:
    owners: dict[str, Any] = {**FORMULATIONS, **KERNELS}
    users = [user for user, kind in owners.items() if name in kind.parameters()]
    default = "from the data" if name == "sigma" else f"{getattr(owners[users[0]], name):g}"
    meaning = PARAMETERS[name].meaning + ("; inf is a hard margin" if name == "C" else "")
    return f"{meaning} (for {', '.join(users)}; default: {default})"
