"""The files that the page offers. Pictures are made in the browser."""

from collections.abc import Callable

from svm_core.errors import InputError
from svm_core.model.fit import STATUS_NAMES
from svm_core.scene.saving import to_json
from svm_core.scene.snapshot import Snapshot
from svm_core.tables import points_csv


def csv_text(snapshot: Snapshot) -> str:
    scene, fit = snapshot.scene, snapshot.fit
    points = (scene.data.X, snapshot.y, scene.data.column_names, scene.data.class_names)
    if fit is None or not fit.converged:  # the file could not say that its numbers are uncertified
        return points_csv(*points)
    status = [STATUS_NAMES[kind] for kind in fit.status]
    return points_csv(*points, fit.alpha, fit.values, fit.slack, status)


def sklearn_script(snapshot: Snapshot) -> str:
    """Names appear only through ``ascii``, so they stay text."""
    scene, fit, settings = snapshot.scene, snapshot.fit, snapshot.scene.settings
    if fit is None:
        raise InputError("There is no fit to reproduce yet.")
    shape, definition = fit.kernel.sklearn_arguments, ""
    if shape is None:
        shape, definition = "kernel=kernel", fit.kernel.source
    notes = [
        f"# SVM Lab found {len(fit.support)} support vectors and {fit.errors} training errors."
    ]
    if settings.hard:
        notes.append("# SVC has no hard margin, but any C above every alpha gives the same fit.")
    if snapshot.state != "solved" or not fit.kernel.convex:
        notes.append("# That fit is not a certified optimum, so SVC may find another.")
    C = 10 * float(fit.alpha.max()) if settings.hard else settings.C
    scaler = f"StandardScaler(with_std={settings.standardize})"
    if not settings.standardize and not fit.kernel.shift_invariant:
        scaler = '"passthrough"'  # centring, which helps SVC's precision, would change these
    rows = "".join(
        f"    [{a!r}, {b!r}, {label:.0f}],\n"
        for (a, b), label in zip(scene.data.X.tolist(), snapshot.y, strict=True)
    )
    remarks = "\n".join(notes)
    return f"""\
import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

feature_names = {scene.data.column_names!a}
class_names = {dict(zip((-1, 1), scene.data.class_names, strict=True))!a}
data = np.array([
{rows}])
X, y = data[:, :2], data[:, 2]

{definition}{remarks}
svc = SVC({shape}, C={C!r}, tol=1e-8, max_iter=50_000_000)
model = make_pipeline({scaler}, svc).fit(X, y)
print("support vectors:", len(svc.support_))
print("training errors:", np.sum(model.predict(X) != y))
"""


EXPORTS: dict[str, tuple[str, Callable[[Snapshot], str]]] = {
    "scene": ("svm-lab-scene.json", lambda snapshot: to_json(snapshot.scene)),
    # Without the byte-order mark, Excel garbles names.
    "csv": ("svm-lab-points.csv", lambda snapshot: "\ufeff" + csv_text(snapshot)),
    "script": ("svm_lab_fit.py", sklearn_script),
}
