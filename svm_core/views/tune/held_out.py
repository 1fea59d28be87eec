"""The present settings on points that they were not fitted to, and by leave-one-out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svm_core.analysis.evaluation.search import LeaveOneOut, train_within_budget
from svm_core.analysis.plane.regions import regions
from svm_core.arrays import Bools, Floats, Ints
from svm_core.model import metrics, sampling
from svm_core.model.fit import Outcome
from svm_core.model.predictor import Predictor
from svm_core.render import charts, phrases, theme
from svm_core.render.blocks import Block, Facts, Note, figure
from svm_core.render.marks import Mark, path
from svm_core.render.scores import confusion_tables, percent
from svm_core.render.view import Drawing, Options, Studied, without_fit
from svm_core.scene import presets
from svm_core.scene.snapshot import Rows, Snapshot
from svm_core.views.tune import choosing, progress
from svm_core.views.tune.plan import sample_of

FRESH, MAX_LEAVE_OUT, MAX_DOTS = 500, 1000, 500  # points
HELD_OUT = 0.3


@dataclass(frozen=True, eq=False)
class Trial:
    second: Predictor | None  # trained on a split, where there are no other points to test on
    job: LeaveOneOut | None = None
    ledger: Floats | None = None


def study(snapshot: Snapshot, options: Options) -> Iterator[Trial | None]:
    predictor, training, second = snapshot.predictor, sample_of(snapshot.training.train), None
    assert predictor is not None
    if _needs_a_split(snapshot) and choosing.has_enough(snapshot):
        second = yield from train_within_budget(predictor.spec, training[~_held(snapshot)])
    if _why_no_leave_out(predictor):
        yield Trial(second)
    else:
        job = LeaveOneOut(predictor, training)
        yield from progress.frames(job, options.flag("stopped"), partial(Trial, second, job))


def draw(snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
    if snapshot.fit is None or snapshot.predictor is None:
        return without_fit(snapshot)
    trial = studied.value if isinstance(studied.value, Trial) and not studied.stale else None
    tested = _test(snapshot, snapshot.predictor, trial)
    left_out = _leave_one_out(snapshot.predictor, trial, options.flag("stopped"))
    numbers = {**tested.numbers, **left_out.numbers}
    return Drawing([*tested.blocks, *left_out.blocks], tested.overlay, numbers)


def _needs_a_split(snapshot: Snapshot) -> bool:
    return len(snapshot.training.test) == 0 and not presets.can_draw_more(snapshot.scene)


def _held(snapshot: Snapshot) -> Bools:
    rows, by_class = snapshot.training.train, snapshot.training.spec.task == "classes"
    return sampling.held_out(rows.target if by_class else np.zeros(len(rows)), HELD_OUT)


def _test(snapshot: Snapshot, predictor: Predictor, trial: Trial | None) -> Drawing:
    scene, training = snapshot.scene, snapshot.training
    if len(training.test):
        source = f"The scene's {phrases.counted(len(training.test), 'test point')}."
        return _report(snapshot, training.test.target, training.test_predicted, source)
    if scene.recipe and not _needs_a_split(snapshot):
        recipe = replace(scene.recipe, n=FRESH, seed=scene.recipe.seed + 1)
        fresh = replace(scene, data=presets.draw(recipe).with_classes(len(scene.data.class_names)))
        rows = Rows.of(fresh, test=False)
        source = f"{len(rows)} fresh points from the preset, which the solver never saw."
        predicted = predictor.predict(rows.X)
        marks = _dots(snapshot, fresh.places, rows.target, predicted, size=6)
        return _report(snapshot, rows.target, predicted, source, marks)
    if not choosing.has_enough(snapshot):
        return Drawing([Note(choosing.TOO_FEW)])
    if trial is None:  # the report's blocks, still blank, so that nothing jumps when it comes
        nothing = np.zeros(0, dtype=np.int64)
        return replace(
            _report(snapshot, nothing, nothing, "Fitting without some points."), numbers={}
        )
    if trial.second is None:
        return Drawing([Note("The fit without the held-out points did not converge.", "warning")])
    held = _held(snapshot)
    target, predicted = training.train.target[held], trial.second.predict(training.train.X[held])
    scaled = ", standardised with those alone" if training.spec.standardize else ""
    source = f"Testing on {held.sum():,} points. A second fit saw only the other {(~held).sum():,}"
    # These are the scene's own points, so the marks must show round them.
    marks = _dots(snapshot, scene.places[training.train.indices[held]], target, predicted, size=17)
    if marks and training.spec.task != "regression":
        line = regions(trial.second, snapshot.canvas_box, snapshot.embed).boundary
        marks.insert(0, path("Line", line, label="Second fit", line_color=theme.BLUE, line_width=2))
    return _report(snapshot, target, predicted, f"{source}{scaled}.", marks)


def _report(
    snapshot: Snapshot,
    target: Ints | Floats,
    predicted: Ints | Floats,
    source: str,
    marks: list[Mark] | None = None,
) -> Drawing:
    task, numbers = snapshot.training.spec.task, {"held_out_points": float(len(target))}
    blocks: list[Block]
    if task == "regression":
        numbers["held_out_rmse"] = metrics.rmse(target.astype(float), predicted)
        explained = figure(metrics.r_squared(target.astype(float), predicted), 3)
        blocks = [Facts([("RMSE", figure(numbers["held_out_rmse"])), ("R²", explained)])]
    elif task == "novelty":
        blocks = [Facts([("Outside", percent(metrics.share(predicted < 0)))])]
    else:
        names = snapshot.scene.data.class_names
        counts = metrics.confusion(target.astype(np.int64), predicted, len(names))
        numbers["held_out_accuracy"] = metrics.share(predicted == target)
        numbers["recall_negative"], numbers["recall_positive"] = metrics.recall(counts)[:2].tolist()
        facts = [
            ("Accuracy", numbers["held_out_accuracy"]),
            ("Balanced error", metrics.balanced_error(counts)),
        ]
        blocks = [
            Facts([(name, percent(x)) for name, x in facts]),
            *confusion_tables(counts, names),
        ]
        source += " Recall is the share of a class that is called right."
    sampled = phrases.part_remark("The canvas marks", MAX_DOTS, len(target)) if marks else ""
    return Drawing([*blocks, *phrases.remarks(source, sampled)], marks or [], numbers)


def _dots(
    snapshot: Snapshot, places: Floats, target: Ints | Floats, predicted: Ints | Floats, size: float
) -> list[Mark]:
    if snapshot.shows_scores:  # where another fit's points would lie means nothing there
        return []
    drawn, task = charts.thinned(np.arange(len(places)), MAX_DOTS), snapshot.training.spec.task
    places, target, predicted = places[drawn], target[drawn], predicted[drawn]
    groups: list[tuple[str | None, Floats, str]] = [("Held out", places, theme.MUTED)]
    if task == "classes":
        # The legend's one entry stands for every class's colour.
        groups = [("Held out", places[:0], theme.MUTED)]
        groups += [(None, places[target == n], theme.CLASSES[n].color) for n in np.unique(target)]
    marks = [
        path(
            "Scatter", members, label=label, marker="square", size=size,
            fill_color="white", line_color=color, line_width=1.2,
        )
        for label, members, color in groups
    ]  # fmt: skip
    if task == "classes":
        missed = places[predicted != target]
        cross = {"marker": "x", "size": size + 5, "line_color": theme.INK, "line_width": 1.5}
        marks.append(path("Scatter", missed, label="Called wrong", **cross))
    return marks


def _why_no_leave_out(predictor: Predictor) -> str:
    if predictor.outcome is not Outcome.SOLVED:
        return "Leave-one-out and its bound need a certified optimum, which this fit is not."
    if len(predictor.X) > MAX_LEAVE_OUT:
        return f"Leave-one-out is skipped above {MAX_LEAVE_OUT:,} points."
    return ""


def _leave_one_out(predictor: Predictor, trial: Trial | None, stopped: bool) -> Drawing:
    spec, why_not = predictor.spec, _why_no_leave_out(predictor)
    if predictor.outcome is not Outcome.SOLVED:
        return Drawing([Note(why_not)])
    loss, controls = np.nan, list[Block]()
    if trial and trial.job and trial.ledger is not None:
        controls = progress.controls(
            int((~np.isnan(trial.ledger)).sum()), trial.ledger.size, stopped
        )
        loss = trial.job.loss(trial.ledger)
        if np.isinf(trial.ledger).any():
            loss, why_not = np.nan, "Some of those fits did not converge, so the result is unknown."
    how = "Leave one point out, fit again, predict it"
    if spec.task != "classes":
        fact = ("Leave-one-out RMSE", figure(loss))
        facts = [fact if spec.task == "regression" else ("Left out, then outside", percent(loss))]
        return Drawing([Facts(facts), *controls, *phrases.remarks(f"{how}.", why_not)])
    numbers = {"loo_bound": len(predictor.support) / len(predictor.X)}
    if np.isfinite(loss):
        numbers["loo_error"] = loss
    exact = (
        spec.formulation.name == "svc" and not spec.standardize and spec.class_weight != "balanced"
    )
    facts = [("Leave-one-out error", percent(loss))]
    facts.append((f"{'≤ ' if exact else ''}Support vectors / N", percent(numbers["loo_bound"])))
    why = f"{how}: only a support vector can be missed."
    if not exact:
        why = f"{how}. Each fit has its own scaling, weights or C, so the bound holds only roughly."
    return Drawing([Facts(facts), *controls, *phrases.remarks(why, why_not)], numbers=numbers)
