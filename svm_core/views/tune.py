"""Tune: choose C and σ by cross-validation, and test a fit on points that it has not seen."""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from svm_core.analysis import contours, datasets, field, validation
from svm_core.analysis.validation import PRICES, LeaveOneOut, Model, Search
from svm_core.arrays import Floats
from svm_core.model.fit import Fit, Outcome
from svm_core.model.kernels import RBF
from svm_core.model.sampling import stratified_sample
from svm_core.model.scaling import Scaling
from svm_core.render import phrases, scores, theme
from svm_core.render.blocks import Block, Buttons, Facts, Note, Progress, Select
from svm_core.render.marks import Mark, path
from svm_core.render.view import Drawing, MachineView, Options, Studied, without_fit
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Place, checked, choice_of
from svm_core.scene.snapshot import Snapshot

MODES = {"map": "Cross-validation", "held_out": "Held-out points"}
MAX_SEARCH, MAX_LEAVE_OUT, FRESH = 600, 1000, 500  # points
SLICES_PER_FRAME = 15
TOO_FEW = "This needs at least two points of each class."


@dataclass(frozen=True, eq=False)
class Map:
    search: Search
    ledger: Floats


@dataclass(frozen=True, eq=False)
class Trial:
    model: Model | None  # trained on a split, where there is no preset to draw from
    ledger: Floats | None  # of leave-one-out


class Tune(MachineView):
    slug, title = "tune", "Tune"
    option_types = {"mode": choice_of(MODES), "stopped": bool}
    number_names = (
        "folds", "progress", "best_c", "best_sigma", "best_cv_error", "worst_cv_error",
        "held_out_points", "held_out_accuracy", "recall_positive", "recall_negative", "loo_error",
        "loo_bound",
    )  # fmt: skip

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        mode = options.choice("mode", list(MODES))
        body = (_map if mode == "map" else _held_out)(snapshot, studied, options.flag("stopped"))
        return replace(body, blocks=[Select("mode", "Show", mode, [*MODES.items()]), *body.blocks])

    def study_key(self, snapshot: Snapshot, options: Options) -> Hashable:
        scene, stopped = snapshot.scene, options.flag("stopped")
        settings, kernel = scene.settings, scene.settings.make_kernel()
        if options.choice("mode", list(MODES)) != "map":
            return (settings, _can_draw_afresh(scene), stopped) if snapshot.fit else None
        if validation.smaller_class(snapshot.y) < 2:
            return None
        return RBF.name if isinstance(kernel, RBF) else kernel, settings.standardize, stopped

    def study(self, snapshot: Snapshot, options: Options) -> Iterator[Map | Trial | None]:
        """Stopping and resuming each start this anew. The ledgers remember what was done."""
        scene, fit, stopped = snapshot.scene, snapshot.fit, options.flag("stopped")
        if options.choice("mode", list(MODES)) == "map":
            search = _search(snapshot)
            yield from _frames(search, stopped, partial(Map, search))
            return
        assert fit is not None
        model = None
        if not _can_draw_afresh(scene) and validation.smaller_class(snapshot.y) >= 2:
            kept = ~validation.stratified_split(fit.y)
            standardize = scene.settings.standardize
            model = yield from validation.train(
                fit.X[kept], fit.y[kept], fit.kernel, fit.C, standardize
            )
        if _why_no_leave_out(fit):
            yield Trial(model, None)
        else:
            yield from _frames(LeaveOneOut(fit), stopped, partial(Trial, model))

    def act(self, snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
        if action in ("stop", "resume"):
            return options.changed(stopped=action == "stop" or None)
        if action not in ("adopt", "adopt_best"):
            return super().act(snapshot, options, action, value)
        scene = snapshot.scene
        if validation.smaller_class(snapshot.y) < 2:
            return scene
        search = _search(snapshot)
        if action == "adopt":
            C, sigma = checked(Place, value)
            row = 0 if search.sigmas is None else _nearest(search.sigmas, sigma)
            column = _nearest(PRICES, C)
        elif best := validation.best_cell(search.error_rates(search.ledger)):
            row, column = best
        else:
            return scene
        sigma = scene.settings.sigma if search.sigmas is None else float(search.sigmas[row])
        settings = replace(scene.settings, C=float(PRICES[column]), sigma=sigma, hard=False)
        return replace(scene, settings=settings)


def _nearest(values: Floats, target: float) -> int:
    return int(np.abs(np.log(values) - math.log(max(target, 1e-300))).argmin())


def _search(snapshot: Snapshot) -> Search:
    y, settings = snapshot.y, snapshot.scene.settings
    rows = stratified_sample(y, MAX_SEARCH, least=validation.FOLDS)
    return Search(snapshot.X[rows], y[rows], settings.make_kernel(), settings.standardize)


def _frames(
    job: Search | LeaveOneOut, stopped: bool, frame: Callable[[Floats], Any]
) -> Iterator[Any]:
    """A frame of the ledger now and then as it fills, and None for the slices between."""
    for count, _ in enumerate(() if stopped else job.run()):
        yield None if count % SLICES_PER_FRAME else frame(job.ledger.copy())
    yield frame(job.ledger.copy())


def _controls(ledger: Floats, stopped: bool, *actions: tuple[str, str]) -> list[Block]:
    done = int((~np.isnan(ledger)).sum())
    label = f"{done:,} of {ledger.size:,} fits"
    if done < ledger.size:
        actions += (("resume", "Resume") if stopped else ("stop", "Stop"),)
        label += ", stopped" * stopped
    return [Progress(label, done / ledger.size), *([Buttons(actions)] if actions else [])]


def _map(snapshot: Snapshot, studied: Studied, stopped: bool) -> Drawing:
    if validation.smaller_class(snapshot.y) < 2:
        return Drawing([Note(TOO_FEW)])
    if not isinstance(studied.value, Map):
        return Drawing([Note("Cross-validation starts when the solver has finished.")])
    search, ledger = studied.value.search, studied.value.ledger
    rates, settings = search.error_rates(ledger), snapshot.scene.settings
    numbers = {"folds": search.folds, "progress": float((~np.isnan(ledger)).mean())}
    facts = [("Least error", "–"), ("at C", "–"), ("and σ", "–")][: 2 + (search.sigmas is not None)]
    if best := validation.best_cell(rates):
        numbers |= {"best_cv_error": float(rates[best]), "best_c": float(PRICES[best[1]])}
        numbers["worst_cv_error"] = float(rates[np.isfinite(rates)].max())
        facts[:2] = ("Least error", f"{rates[best]:.1%}"), ("at C", f"{PRICES[best[1]]:,g}")
        if search.sigmas is not None:
            numbers["best_sigma"] = float(search.sigmas[best[0]])
            facts[2] = ("and σ", f"{numbers['best_sigma']:g}")
    blocks = [
        scores.error_chart(rates, search.sigmas, settings, studied.stale),
        Facts(facts, studied.stale),
        *_controls(ledger, stopped, ("adopt_best", "Use the best")),
        *phrases.remarks(
            f"The points are dealt into {search.folds} folds that keep the classes' shares. "
            "Each fold is predicted from the others,",
            "standardised with those alone." if search.standardize else "without standardising.",
            "The least error flatters: it was picked from many.",
            "A ? did not converge within its budget." * bool(np.isinf(rates).any()),
            phrases.part_remark("This samples", MAX_SEARCH, len(snapshot.X)),
            "With more points, a smaller C acts alike." * (len(snapshot.X) > MAX_SEARCH),
        ),
    ]
    return Drawing(blocks, numbers={} if studied.stale else numbers)


def _can_draw_afresh(scene: Scene) -> bool:
    return scene.recipe is not None and scene.recipe.name in datasets.SHAPES


def _why_no_leave_out(fit: Fit) -> str:
    if fit.outcome is not Outcome.SOLVED:
        return "Leave-one-out and its bound need a certified optimum, which this fit is not."
    return f"Leave-one-out is skipped above {MAX_LEAVE_OUT:,} points." * (
        len(fit.y) > MAX_LEAVE_OUT
    )


def _held_out(snapshot: Snapshot, studied: Studied, stopped: bool) -> Drawing:
    fit = snapshot.fit
    if fit is None:
        return without_fit(snapshot)
    trial = studied.value if isinstance(studied.value, Trial) else Trial(None, None)
    tested = _test(snapshot, fit, trial.model, studied.stale)
    left_out = _leave_one_out(fit, trial.ledger, studied.stale, stopped)
    blocks, numbers = [*tested.blocks, *left_out.blocks], {**tested.numbers, **left_out.numbers}
    if snapshot.scene.settings.standardize and "loo_error" in numbers:
        blocks.append(Note("Those fits keep the whole scene's scaling, which the bound assumes."))
    return Drawing(blocks, tested.overlay, numbers)


def _test(snapshot: Snapshot, fit: Fit, model: Model | None, stale: bool) -> Drawing:
    scene, recipe = snapshot.scene, snapshot.scene.recipe
    if recipe and _can_draw_afresh(scene):
        X, y = datasets.generate(recipe.name, FRESH, recipe.noise, recipe.seed + 1)
        X, model, outline = snapshot.scaling.apply(X), Model(Scaling.identity(), fit), []
        source = f"{FRESH} fresh points from the preset, which the solver never saw."
    elif validation.smaller_class(snapshot.y) < 2:
        return Drawing([Note(TOO_FEW)])
    elif model is None or stale:
        return Drawing(scores.waiting(snapshot.side_names()))
    elif not model.fit.converged:
        return Drawing([Note("The fit without the held-out points did not converge.", "warning")])
    else:
        held = validation.stratified_split(fit.y)
        X, y, outline = fit.X[held], fit.y[held], [_outline(model, snapshot.box)]
        source = f"Testing on {len(y):,} points. A second fit saw only the other {(~held).sum():,}"
        source += ", standardised with those alone." if scene.settings.standardize else "."
    size = 17 if outline else 6  # a split marks the scene's own points, so it must show round them
    report = scores.report(X, y, model.predict(X), snapshot.side_names(), source, size)
    return replace(report, overlay=[*outline, *report.overlay])


def _outline(model: Model, box: field.Box) -> Mark:
    left, bottom, right, top = model.scaling.apply(np.reshape(box, (2, 2)).T).ravel().tolist()
    own = left, right, bottom, top
    with np.errstate(all="ignore"):
        plane = field.Plane(own)
        values = field.decision_field(model.fit, plane, field.grid_size(model.fit, plane)).sides
    (curve,) = contours.outlines(values, box, [0.0])
    return path("Line", curve, label="Second fit", line_color=theme.BLUE, line_width=2)


def _leave_one_out(fit: Fit, ledger: Floats | None, stale: bool, stopped: bool) -> Drawing:
    count, why_not = len(fit.y), _why_no_leave_out(fit)
    if fit.outcome is not Outcome.SOLVED:
        return Drawing([Note(why_not)])
    numbers, error = {"loo_bound": len(fit.support) / count}, "–"
    controls: list[Block] = []
    if ledger is not None and not why_not:
        controls = _controls(ledger, stopped)
        if np.isinf(ledger).any():
            why_not = "Some of those fits did not converge, so the error is unknown."
        elif np.isfinite(ledger).all() and not stale:
            numbers["loo_error"] = float(ledger.sum() / count)
            error = f"{numbers['loo_error']:.1%}"
    facts = [
        ("Leave-one-out error", error),
        ("≤ Support vectors / N", f"{numbers['loo_bound']:.1%}"),
    ]
    why = "Leave one point out, fit again, predict it: only a support vector can be missed."
    return Drawing([Facts(facts), *controls, *phrases.remarks(why, why_not)], numbers=numbers)


VIEW = Tune()
