"""A script that repeats the fit in scikit-learn, and says when run whether the two agree."""

import math
import re
import textwrap
from dataclasses import asdict
from itertools import groupby

import numpy as np

from svm_core.errors import InputError
from svm_core.model.fit import FREE, Fit
from svm_core.model.predictor import Predictor
from svm_core.model.tasks import Score
from svm_core.scene.snapshot import Snapshot
from svm_core.scene.training import Rows, Training
from svm_core.tables import GAP

MAX_ITERATIONS = 10_000_000  # LIBSVM's own least limit; scikit-learn's default is none
_PROBES = 12  # rows at which the script compares f
_HEADROOM = 10  # of a hard margin's stand-in C, over the largest alpha

_MODULES = {
    "config_context": "sklearn",
    "ColumnTransformer": "sklearn.compose",
    "SimpleImputer": "sklearn.impute",
    "OneVsRestClassifier": "sklearn.multiclass",
    "make_pipeline": "sklearn.pipeline",
    "MinMaxScaler": "sklearn.preprocessing",
    "OneHotEncoder": "sklearn.preprocessing",
    "StandardScaler": "sklearn.preprocessing",
}

_COMPARISON = """\
for name, value in found.items():
    print(f"{{name}}: {{value}}")

# What SVM Lab found, and its f at some of the training rows.
lab = {lab!a}
rows = {rows}
lab_f = np.array({lab_f})
f = np.reshape({decisions}, lab_f.shape)
apart = np.abs(f - lab_f).max()
same_f = apart <= 1e-3 * {size}

if any(machine.fit_status_ for machine in machines):
    print(f"WARNING: {estimator} stopped early, at its limit of {{MAX_ITERATIONS:,}} steps.")
    print({slow!a})
elif not same_f:
    print(f"WARNING: {estimator}'s f differs from SVM Lab's, by up to {{apart:.2g}}.")
    print({different!a})
elif found != lab:
    print("Note: the fit is SVM Lab's, but a count is not. Points that coincide, or lie exactly on")
    print("the margin or the boundary, can be counted either way.")
else:
    print("This agrees with SVM Lab.")
if found != lab:
    print("SVM Lab had", ", ".join(f"{{value}} {{name}}" for name, value in lab.items()) + ".")
"""


def sklearn_script(snapshot: Snapshot) -> str:
    """Names appear only through ``ascii``, so they stay text."""
    training, predictor = snapshot.training, snapshot.predictor
    if predictor is None or not all(machine.fit.has_function for machine in predictor.machines):
        raise InputError("There is no fit to reproduce yet.")
    kernel, fitting = predictor.spec.kernel, _preparing(snapshot) + "\n" + _model(predictor)
    sections = [
        _imports(predictor, fitting),
        _data(snapshot),
        "" if kernel.sklearn_arguments else kernel.source,
        _weights(training),
        fitting,
        _scoring(training),
        _comparison(training, predictor),
    ]
    return "\n\n".join(section.rstrip() for section in sections if section) + "\n"


def _is_one_against_rest(predictor: Predictor) -> bool:
    return predictor.machines[0].negative is None and len(predictor.machines) > 1


def _imports(predictor: Predictor, code: str) -> str:
    called = set(re.findall(r"(\w+)\(", code))
    lines = ['"""A fit from SVM Lab, repeated in scikit-learn."""', "", "import numpy as np"]
    lines += [f"from {module} import {name}" for name, module in _MODULES.items() if name in called]
    return "\n".join([*lines, f"from sklearn.svm import {predictor.spec.formulation.twin}"])


def _data(snapshot: Snapshot) -> str:
    scene, training = snapshot.scene, snapshot.training
    names, count = scene.data.column_names, len(scene.inputs)
    lines = [f"feature_names = {tuple(names[column] for column in scene.inputs)!a}"]
    if scene.target_column is not None:
        lines.append(f"target_name = {names[scene.target_column]!a}")
    elif training.spec.task.has_classes:
        lines.append(f"class_names = {list(scene.data.class_names)!a}  # y indexes these")
    if training.spec.fill_gaps:
        lines.append("nan = np.nan  # a gap")
    lines += [
        "# Each row holds the features, y and a weight.",
        f"train = {_matrix(snapshot, training.train)}",
        f"X, (y, weight) = train[:, :{count}], train[:, {count}:].T.astype(float)",
    ]
    if len(training.test):
        lines += [
            f"test = {_matrix(snapshot, training.test)}",
            f"X_test, y_test = test[:, :{count}], test[:, {count}].astype(float)",
        ]
    return "\n".join(lines)


def _matrix(snapshot: Snapshot, rows: Rows) -> str:
    """As the file has them: a category is one column of words."""
    coding = snapshot.training.coding
    points = snapshot.scene.data.X[rows.indices][:, snapshot.scene.inputs].astype(object)
    for column, levels in enumerate(coding.levels):
        if levels:
            points[:, column] = [
                GAP if math.isnan(c) else levels[int(c)] for c in points[:, column]
            ]
    weights = [1] * len(rows) if rows.weights is None else rows.weights.tolist()
    cells = zip(points.tolist(), rows.target.tolist(), weights, strict=True)
    lines = "".join(f"    {[*point, y, weight]!a},\n" for point, y, weight in cells)
    return f"np.array([\n{lines}]{', dtype=object' * bool(coding.indicators)})"


def _preparing(snapshot: Snapshot) -> str:
    """What comes before the SVM. The coded columns keep their order, which a formula may name."""
    spec, coding, lines = snapshot.training.spec, snapshot.training.coding, []
    if spec.scaler:
        numbers = spec.scaler.twin
    elif spec.kernel.shift_invariant and spec.task.supervised:
        lines.append("# Centring leaves this fit as it is, and helps scikit-learn's precision.")
        numbers = "StandardScaler(with_std=False)"
    else:
        numbers = "StandardScaler(with_mean=False, with_std=False)"
    if spec.fill_gaps:
        numbers = f"make_pipeline(SimpleImputer(keep_empty_features=True), {numbers})"
    if not coding.indicators:
        return "\n".join([*lines, f"prepare = {numbers}.fit(X[weight > 0])"])

    lines += [
        f"numbers = {numbers}",
        "",
        "def category(*levels):",
        '    """A 0/1 column for each of these levels. Any other level gives zeros."""',
        '    return OneHotEncoder(categories=[list(levels)], handle_unknown="ignore")',
        "",
        "prepare = ColumnTransformer([",
    ]
    # One step for each category, and for each run of numbers between them.
    for category, run in groupby(
        range(len(coding.parts)),
        lambda i: coding.parts[i][1] is not None and coding.parts[i][0] + 1,
    ):
        coded = list(run)
        columns = sorted({coding.parts[i][0] for i in coded})
        step = "numbers"
        if category:
            prefix = len(coding.columns[columns[0]]) + 1
            # The lab leaves a level at 0 if only rows of weight 0 have it.
            unseen = snapshot.scaling.unseen
            levels = [f"not seen {i}" if i in unseen else coding.names[i][prefix:] for i in coded]
            step = f"category({', '.join(map(ascii, levels))})"
        lines.append(f'    ("x{columns[0] + 1}", {step}, {columns}),')
    return "\n".join([*lines, "], sparse_threshold=0).fit(X[weight > 0])"])


def _weights(training: Training) -> str:
    """A class's weight goes into its rows', because NuSVC would ignore ``class_weight``."""
    spec, lines = training.spec, ["sample_weight = weight"]
    if spec.task.has_classes and spec.class_weight == "balanced":
        lines = [
            "sizes = np.bincount(y[weight > 0].astype(int), minlength=len(class_names))",
            "class_weight = sizes.sum() / (np.count_nonzero(sizes) * sizes.clip(1))  # balanced",
            "sample_weight = weight * class_weight[y.astype(int)]",
        ]
    elif spec.task.has_classes and isinstance(spec.class_weight, tuple):
        count = int(training.train.target.max()) + 1
        factors = [*spec.class_weight, *[1.0] * count][:count]
        lines = [
            f"class_weight = np.array({factors})",
            "sample_weight = weight * class_weight[y.astype(int)]",
        ]
    return "\n".join([*lines, "used = sample_weight > 0"])


def _model(predictor: Predictor) -> str:
    spec, lines = predictor.spec, [f"MAX_ITERATIONS = {MAX_ITERATIONS:_}"]
    values = asdict(spec.formulation)
    if math.isinf(values.get("C", 0)):
        lines.append("# SVC has no hard margin, but any C above every alpha gives the same fit.")
        values["C"] = _HEADROOM * max(_least_hard_price(m.fit) for m in predictor.machines)
    arguments = [
        spec.kernel.sklearn_arguments or "kernel=kernel",
        *(f"{name}={value!r}" for name, value in values.items()),
        "tol=1e-8, max_iter=MAX_ITERATIONS",
    ]
    if len(predictor.machines) > 1 and not _is_one_against_rest(predictor):
        arguments.append('decision_function_shape="ovo"')
    lines.append(f"svm = {spec.formulation.twin}({', '.join(arguments)})")
    fit = "svm.fit(prepare.transform(X[used]), y[used], sample_weight=sample_weight[used])"
    if _is_one_against_rest(predictor):
        lines += [
            "with config_context(enable_metadata_routing=True):",
            "    svm = OneVsRestClassifier(svm.set_fit_request(sample_weight=True))",
            f"    {fit}",
            "machines = svm.estimators_",
        ]
    else:
        lines += [fit, "machines = [svm]"]
    return "\n".join([*lines, "model = make_pipeline(prepare, svm)"])


def _least_hard_price(fit: Fit) -> float:
    return float((fit.alpha[fit.support] / fit.sample_weight[fit.support]).max())


def _scoring(training: Training) -> str:
    task = training.spec.task
    title, remark = next(iter(task.figures.values())), task.script.remark
    lines = [
        "def score(X, y):",
        *([f"    # {remark}"] if remark else []),
        f"    return {task.script.score}",
        "",
        "support = set().union(*(machine.support_ for machine in machines))",
        f'found = {{"support vectors": len(support), "training {title}": score(X, y)}}',
    ]
    if len(training.test):
        lines.append(f'found["test {title}"] = score(X_test, y_test)')
    return "\n".join(lines)


def _comparison(training: Training, predictor: Predictor) -> str:
    train, task, twin = training.train, predictor.spec.task, predictor.spec.formulation.twin
    lab: dict[str, float] = {"support vectors": len(predictor.support)}
    lab |= _first_figure("training", task.score(train.target, predictor.predicted))
    if len(training.test):
        lab |= _first_figure("test", task.score(training.test.target, training.test_predicted))
    rows = np.unique(np.linspace(0, len(train) - 1, _PROBES).astype(int))
    lab_f = np.nan_to_num(predictor.decisions(train.X[rows]))
    # Of a pair among many, scikit-learn takes the earlier class as positive.
    in_pairs = len(predictor.machines) > 1 and not _is_one_against_rest(predictor)
    return _COMPARISON.format(
        lab=lab,
        rows=rows.tolist(),
        lab_f=[[float(f"{value:.12g}") for value in row] for row in lab_f.tolist()],
        decisions=f"{'-' * in_pairs}model.{task.script.values}(X[rows])",
        size=task.script.size,
        estimator=twin,
        slow=_wrapped(f"It crawls where C or the kernel's values are large. {_advice(predictor)}"),
        different=_wrapped(_why_different(predictor, twin)),
    )


def _first_figure(part: str, score: Score) -> dict[str, float]:
    key, value = next(iter(score.figures.items()))
    rounded = value if isinstance(value, int) else float(f"{np.nan_to_num(value):.4g}")
    return {f"{part} {score.task.figures[key]}": rounded}


def _why_different(predictor: Predictor, estimator: str) -> str:
    if not predictor.spec.kernel.convex:
        return "This kernel is not positive semi-definite, so each solver may find its own answer."
    if not predictor.converged:
        return "SVM Lab's fit had not reached a certified optimum when this script was saved."
    if all(_is_pinned(machine.fit) for machine in predictor.machines):
        return (
            f"{estimator} keeps the kernel's values in single precision, which is too coarse "
            f"where they or C are large. {_advice(predictor)}"
        )
    return (
        "No free support vector pins a margin down, so a whole range of fits is optimal. "
        f"On unscaled data, {estimator}'s single precision can also move it."
    )


def _is_pinned(fit: Fit) -> bool:
    """Whether free support vectors fix b. Under ν, that takes one of each sign."""
    return len(np.unique(np.sign(fit.coefficients[fit.status == FREE]))) >= len(fit.biases)


def _advice(predictor: Predictor) -> str:
    spec = predictor.spec
    loosen = "lower C" if "C" in spec.formulation.parameters() else "raise nu"
    cure = loosen if spec.scaler else f"standardise the features or {loosen}"
    certified = predictor.converged and spec.kernel.convex
    standing = "SVM Lab's fit is the certified optimum. " if certified else ""
    return f"{standing}To bring the two closer, {cure}."


def _wrapped(text: str) -> str:
    return textwrap.fill(text, width=90)
