"""A script that repeats the fit in scikit-learn, and says when run whether the two agree."""

import math
import textwrap

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.model.fit import FREE, Fit
from svm_core.model.formulations import NuSVC
from svm_core.model.metrics import rmse
from svm_core.model.predictor import Predictor
from svm_core.scene.snapshot import Rows, Snapshot, Training

_ESTIMATORS = {"svc": "SVC", "nu": "NuSVC", "svr": "SVR", "one-class": "OneClassSVM"}
MAX_ITERATIONS = 10_000_000  # LIBSVM's own least limit; scikit-learn's default is none
_PROBES = 12  # rows at which the script compares f
_HEADROOM = 10  # of a hard margin's stand-in C, over the largest alpha

_SCORES = {
    "classes": """\
def score(X, y):
    return "errors", int(np.sum(model.predict(X) != y))
""",
    "regression": """\
def score(X, y):
    return "RMSE", float(f"{np.sqrt(np.mean((model.predict(X) - y) ** 2)):.4g}")
""",
    "novelty": """\
def score(X, y):
    # Free support vectors lie on the boundary, where f is 0 but for rounding. They are inside.
    rounding = 1e-6 * abs(svm.intercept_[0])
    return "points outside", int(np.sum(model.decision_function(X) < -rounding))
""",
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
    sections = [
        _imports(predictor),
        _data(snapshot),
        "" if predictor.spec.kernel.sklearn_arguments else predictor.spec.kernel.source,
        _weights(training),
        _model(predictor),
        _SCORES[predictor.spec.task],
        _scoring(training),
        _comparison(training, predictor),
    ]
    return "\n\n".join(section.rstrip() for section in sections if section) + "\n"


def _is_one_against_rest(predictor: Predictor) -> bool:
    return predictor.machines[0].negative is None and len(predictor.machines) > 1


def _imports(predictor: Predictor) -> str:
    lines = ['"""A fit from SVM Lab, repeated in scikit-learn."""', "", "import numpy as np"]
    if _is_one_against_rest(predictor):
        lines += [
            "from sklearn import config_context",
            "from sklearn.multiclass import OneVsRestClassifier",
        ]
    lines += [
        "from sklearn.pipeline import make_pipeline",
        "from sklearn.preprocessing import StandardScaler",
        f"from sklearn.svm import {_ESTIMATORS[predictor.spec.formulation.name]}",
    ]
    return "\n".join(lines)


def _data(snapshot: Snapshot) -> str:
    scene, training = snapshot.scene, snapshot.training
    names, count = scene.data.column_names, len(scene.inputs)
    lines = [f"feature_names = {tuple(names[column] for column in scene.inputs)!a}"]
    if scene.target_column is not None:
        lines.append(f"target_name = {names[scene.target_column]!a}")
    elif training.spec.task == "classes":
        lines.append(f"class_names = {list(scene.data.class_names)!a}  # y indexes these")
    lines += [
        "# Each row holds the features, y and a weight.",
        f"train = {_matrix(training.train)}",
        f"X, y, weight = train[:, :{count}], train[:, {count}], train[:, {count + 1}]",
    ]
    if len(training.test):
        lines += [
            f"test = {_matrix(training.test)}",
            f"X_test, y_test = test[:, :{count}], test[:, {count}]",
        ]
    return "\n".join(lines)


def _matrix(rows: Rows) -> str:
    weights = [1] * len(rows) if rows.weights is None else rows.weights.tolist()
    cells = zip(rows.X.tolist(), rows.target.tolist(), weights, strict=True)
    lines = (f"    {[*point, y, weight]},\n" for point, y, weight in cells)
    return f"np.array([\n{''.join(lines)}])"


def _weights(training: Training) -> str:
    """A class's weight goes into its rows', because NuSVC would ignore ``class_weight``."""
    spec, lines = training.spec, ["sample_weight = weight"]
    if spec.task == "classes" and spec.class_weight == "balanced":
        lines = [
            "sizes = np.bincount(y[weight > 0].astype(int), minlength=len(class_names))",
            "class_weight = sizes.sum() / (np.count_nonzero(sizes) * sizes.clip(1))  # balanced",
            "sample_weight = weight * class_weight[y.astype(int)]",
        ]
    elif spec.task == "classes" and isinstance(spec.class_weight, tuple):
        count = int(training.train.target.max()) + 1
        factors = [*spec.class_weight, *[1.0] * count][:count]
        lines = [
            f"class_weight = np.array({factors})",
            "sample_weight = weight * class_weight[y.astype(int)]",
        ]
    return "\n".join([*lines, "used = sample_weight > 0"])


def _model(predictor: Predictor) -> str:
    spec, lines = predictor.spec, [f"MAX_ITERATIONS = {MAX_ITERATIONS:_}"]
    values = {name: getattr(spec.formulation, name) for name in spec.formulation.parameters()}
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
    if spec.standardize:
        scaler = "StandardScaler()"
    elif spec.kernel.shift_invariant and spec.task != "novelty":
        lines.append("# Centring leaves this fit as it is, and helps scikit-learn's precision.")
        scaler = "StandardScaler(with_std=False)"
    else:
        scaler = "StandardScaler(with_mean=False, with_std=False)"
    lines += [
        f"scaler = {scaler}.fit(X[weight > 0])",
        f"svm = {_ESTIMATORS[spec.formulation.name]}({', '.join(arguments)})",
    ]
    fit = "svm.fit(scaler.transform(X[used]), y[used], sample_weight=sample_weight[used])"
    if _is_one_against_rest(predictor):
        lines += [
            "with config_context(enable_metadata_routing=True):",
            "    svm = OneVsRestClassifier(svm.set_fit_request(sample_weight=True))",
            f"    {fit}",
            "machines = svm.estimators_",
        ]
    else:
        lines += [fit, "machines = [svm]"]
    return "\n".join([*lines, "model = make_pipeline(scaler, svm)"])


def _least_hard_price(fit: Fit) -> float:
    return float((fit.alpha[fit.support] / fit.sample_weight[fit.support]).max())


def _scoring(training: Training) -> str:
    tested = ', ("test", X_test, y_test)' if len(training.test) else ""
    return textwrap.dedent(f"""\
        support = set().union(*(machine.support_ for machine in machines))
        found = {{"support vectors": len(support)}}
        for part, points, truth in [("training", X, y){tested}]:
            name, value = score(points, truth)
            found[f"{{part}} {{name}}"] = value""")


def _comparison(training: Training, predictor: Predictor) -> str:
    train, task = training.train, predictor.spec.task
    lab: dict[str, float] = {"support vectors": len(predictor.support)}
    lab |= _score("training", task, train.target, predictor.predicted)
    if len(training.test):
        lab |= _score("test", task, training.test.target, training.test_predicted)
    rows = np.unique(np.linspace(0, len(train) - 1, _PROBES).astype(int))
    lab_f = np.nan_to_num(predictor.decisions(train.X[rows]))
    decisions = "model.decision_function(X[rows])"
    # Against the scale on which f matters: the margin's, the target's, or that of b.
    size = "np.abs(lab_f).max(initial=1)"
    if task == "regression":
        decisions, size = "model.predict(X[rows])", "(np.ptp(y) or 1)"
    elif task == "novelty":
        size = "np.abs(lab_f).max(initial=abs(svm.intercept_[0]))"
    elif len(predictor.machines) > 1 and not _is_one_against_rest(predictor):
        decisions = f"-{decisions}"  # of a pair, scikit-learn takes the earlier class as positive
    estimator = _ESTIMATORS[predictor.spec.formulation.name]
    return _COMPARISON.format(
        lab=lab,
        rows=rows.tolist(),
        lab_f=[[float(f"{value:.12g}") for value in row] for row in lab_f.tolist()],
        decisions=decisions,
        size=size,
        estimator=estimator,
        slow=_wrapped(f"It crawls where C or the kernel's values are large. {_advice(predictor)}"),
        different=_wrapped(_why_different(predictor, estimator)),
    )


def _score(part: str, task: str, y: Ints | Floats, predicted: Ints | Floats) -> dict[str, float]:
    if task == "regression":
        error = np.nan_to_num(rmse(y.astype(float), predicted))
        return {f"{part} RMSE": float(f"{error:.4g}")}
    if task == "novelty":
        return {f"{part} points outside": int((predicted < 0).sum())}
    return {f"{part} errors": int((predicted != y).sum())}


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
    """Whether free support vectors fix b. Under ν the margin varies too: each class needs one."""
    sides = np.unique(fit.y[fit.status == FREE])
    return len(sides) >= (2 if isinstance(fit.formulation, NuSVC) else 1)


def _advice(predictor: Predictor) -> str:
    spec = predictor.spec
    loosen = "lower C" if "C" in spec.formulation.parameters() else "raise nu"
    cure = loosen if spec.standardize else f"standardise the features or {loosen}"
    certified = predictor.converged and spec.kernel.convex
    standing = "SVM Lab's fit is the certified optimum. " if certified else ""
    return f"{standing}To bring the two closer, {cure}."


def _wrapped(text: str) -> str:
    return textwrap.fill(text, width=90)
