"""What the Points and Worksheet views share: which scenes can be set as homework."""

from svm_core.analysis.homework.exact import MAX_POINTS
from svm_core.errors import InputError
from svm_core.formula.expansion import MAX_COLUMNS
from svm_core.render.needs import C_SVM, Need
from svm_core.scene.snapshot import Snapshot


def _is_small(snapshot: Snapshot) -> bool:
    X = snapshot.training.train.X
    return len(X) <= MAX_POINTS and len(X.T) <= MAX_COLUMNS


def _has_two_classes(snapshot: Snapshot) -> bool:
    training = snapshot.training
    return len(set(training.train.target.tolist())) == 2 and training.has_enough


def _is_convex(snapshot: Snapshot) -> bool:
    try:
        return snapshot.training.spec.kernel.on(snapshot.X).convex
    except InputError:
        return False


NEEDS = (
    C_SVM,
    Need(_is_small, f"at most {MAX_POINTS} training points and {MAX_COLUMNS} features"),
    Need(_has_two_classes, "points of exactly two classes"),
    Need(lambda snapshot: snapshot.training.spec.scaler is None, "features that are not scaled"),
    Need(_is_convex, "a positive semi-definite kernel"),
)


def why_not_by_hand(snapshot: Snapshot) -> str:
    """What it needs and this scene lacks, to end a sentence; empty if nothing."""
    return next((need.wanted for need in NEEDS if not need.met(snapshot)), "")


def sides_remark(snapshot: Snapshot) -> str:
    """The class with the higher index is the positive one."""
    names, machine = snapshot.scene.data.class_names, snapshot.machine
    present = sorted(set(snapshot.labels.tolist())) if machine is None else []
    negative, positive = (names[n] for n in present) if present else snapshot.side_names()
    return f"y = +1 for {positive}, and −1 for {negative}."
