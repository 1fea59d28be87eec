"""The map and the curves: a search's results, and using one of them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from svm_core.analysis.evaluation import grids
from svm_core.analysis.evaluation.grids import SYMBOLS, Axis
from svm_core.analysis.evaluation.search import Cell, Search
from svm_core.model.kernels import PARAMETERS
from svm_core.render import captions, phrases, searching
from svm_core.render.blocks import Block, Facts, Field, Fold, Note, Select, Toggle, figure
from svm_core.render.scores import unbroken
from svm_core.render.view import Drawing, Options, Studied
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Place, checked
from svm_core.scene.snapshot import Snapshot
from svm_core.views.tune import charts, dealing, plan
from svm_core.views.tune.plan import NOTHING, Plan
from svm_core.views.tune.results import Findings, Results, Searches
from svm_core.views.tune.score import SCORE_STYLES, ScoreStyle, score_select
from svm_core.views.tune.settings_map import setting, settings_map

USE = "use"  # with a place on the curves' chart, or followed by settings: "use C=1 sigma=2"
MANY_ROWS = 2000


def study(snapshot: Snapshot, options: Options) -> Iterator[Results | str | None]:
    """Yields a sentence, if the search is refused."""
    asked = Plan.of(options)
    folds = asked.dealing.folds(asked.spec, searching.sample_of(snapshot.training.train))
    fits = len(folds) * grids.count_cells(asked.axes(snapshot))
    if fits > searching.MAX_FITS:
        yield searching.too_many(fits)
        return
    searches = Searches.of(asked, snapshot, folds)
    yield from searching.frames(searches.all, options.flag("stopped"), searches.results)


def use(snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
    chosen: dict[str, Any] = dict(word.partition("=")[::2] for word in action.split()[1:])
    if not chosen:
        axis = Plan.of(options).axes(snapshot)[0]
        chosen = {axis.name: charts.nearest(axis, checked(Place, value)[0])}
    soft = {"hard": False} if "C" in chosen else {}
    return replace(snapshot.scene, settings=snapshot.scene.settings.changed({**chosen, **soft}))


def draw(snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
    results = studied.value
    if isinstance(results, str):
        return Drawing([Note(results, "warning"), *_choices(options, None)])
    if not isinstance(results, Results) or (
        results.searches.plan.spec.task is not snapshot.training.spec.task
    ):
        return Drawing([searching.waiting(snapshot)])
    score = options.choice("score", [*results.findings])
    search, found, style = results.searches.all[0], results.findings[score], SCORE_STYLES[score]
    now = [_value_now(snapshot, axis) for axis in search.axes]
    caption = _caption(snapshot, results)
    if len(search.axes) == 2:
        chart: Block = settings_map(found, style, search.axes, now, caption, studied.stale)
    else:
        chart = charts.curves(found, style, search.axes[0], now[0], caption, studied.stale)
    stopped = options.flag("stopped")
    blocks = [
        chart,
        *([Facts(_summary(search, found, style), studied.stale)] if found.chosen else []),
        *searching.progress(results.done, results.fits, stopped, *_uses(search, found)),
        *_choices(options, results),
        *_remarks(snapshot, results, found),
    ]
    numbers = {"folds": results.searches.folds.count, "progress": results.done / results.fits}
    return Drawing(blocks, numbers={} if studied.stale else numbers | _numbers(results, score))


def _caption(snapshot: Snapshot, results: Results) -> str:
    """What all the cells share."""
    searches = results.searches
    varied = tuple(
        f"{SYMBOLS['sigma' if name == 'gamma' else name]} = " for name, _ in searches.plan.typed
    )
    parts = captions.model_caption(snapshot).split(", ")
    shared = [part for part in parts if not part.startswith(varied)]
    if varied.count("C = "):
        shared = [part for part in shared if part != "hard margin"]
    about = "" if searches.plan.by_test else " ± is a standard error."
    return f"{', '.join(shared)}; {_scoring_gist(results)}.{about}"


def _value_now(snapshot: Snapshot, axis: Axis) -> float:
    values = snapshot.training.spec.parameters
    if axis.name == "gamma":
        return 0.5 / values.get("sigma", math.nan) ** 2
    return values.get(axis.name, math.nan)


def _summary(search: Search, found: Findings, style: ScoreStyle) -> list[tuple[str, str]]:
    def fact(title: str, cell: Cell | None) -> tuple[str, str]:
        if cell is None:
            return title, "–"
        values = search.values_at(cell).items()
        where = ", ".join(f"{SYMBOLS[name]} = {figure(value, 3)}" for name, value in values)
        table = found.deciding
        return f"{title}: {unbroken(where)}", style.full(table.loss[cell], table.spread[cell])

    return [fact(which.title(), cell) for which, cell in found.chosen.items()]


def _uses(search: Search, found: Findings) -> list[tuple[str, str]]:
    return [
        (" ".join([USE, *map(setting, search.axes, cell)]), f"Use the {which}")
        for which, cell in found.chosen.items()
        if cell
    ]


def _numbers(results: Results, score: str) -> dict[str, float]:
    found, search = results.findings[score], results.searches.all[0]
    if found.best is None:
        return {}
    losses, least = found.deciding.loss, float(found.deciding.loss[found.best])
    numbers = {"best_score": SCORE_STYLES[score].value(least)}
    for which, cell in found.chosen.items():
        values = search.values_at(cell) if cell else {}
        numbers |= {f"{which}_{name.lower()}": value for name, value in values.items()}
    if not results.searches.plan.by_test:
        numbers["best_spread"] = float(found.deciding.spread[found.best])
        if score in ("error", "balanced"):
            numbers |= {"best_cv_error": least, "worst_cv_error": losses[np.isfinite(losses)].max()}
    return numbers


def _choices(options: Options, results: Results | None) -> list[Block]:
    training, names = options.snapshot.training, plan.varied(options)
    offered = grids.searchable(training.spec)
    if plan.is_curves(options):
        selects = [("along", "Against", names[0], offered)]
    else:
        selects = [("x", "x axis", names[0], offered)]
        ups = [*plan.others(names[0], offered), NOTHING]
        selects.append(("y", "y axis", [*names, NOTHING][1], ups))
    shown = {axis.name: axis for axis in results.searches.all[0].axes} if results else {}
    grid: list[Block] = []
    for option, label, name, choices in selects:
        if len(choices) > 1:
            grid.append(Select(option, label, name, [(each, _title(each)) for each in choices]))
        if name != NOTHING:
            usual = grids.written(shown[name]) if name in shown else ""
            typed = plan.typed_text(options, name)
            grid.append(Field(name, f"Values of {SYMBOLS[name]}", typed, usual))
    grid.append(Note("Type a list, or first:last:count, such as 2^-5:2^15:11."))
    scoring = [*score_select(options, [*results.findings] if results else [])]
    scoring += dealing.fields(options)
    if len(training.test) and training.spec.task.supervised:
        label = "Choose by the test points: they are a validation set"
        scoring.append(Toggle("validation", label, options.flag("validation")))
    return [
        Fold("Grid", grid, " × ".join(SYMBOLS[name] for name in names)),
        Fold("Scoring", scoring, _scoring_gist(results)),
    ]


def _scoring_gist(results: Results | None) -> str:
    if results is None:
        return ""
    searches = results.searches
    return "by the test points" if searches.plan.by_test else dealing.gist(searches.folds)


def _title(name: str) -> str:
    if name in PARAMETERS:
        return f"{SYMBOLS[name]}: {PARAMETERS[name].meaning}"
    return "Nothing" if name == NOTHING else "γ = 1/2σ²"


def _remarks(snapshot: Snapshot, results: Results, found: Findings) -> Sequence[Block]:
    searches, rows = results.searches, len(snapshot.training.train)
    spec, sentences = searches.plan.spec, []
    if results.done < results.fits and len(searches.folds.sample) > MANY_ROWS:
        sentences.append("For a quicker answer, use fewer rows under Scoring.")
    if searches.plan.by_test:
        sentences.append("Points that choose the settings can no longer test them fairly.")
    if searches.folded:
        sentences += [dealing.explanation(spec, searches.folds, rows), "± is a standard error."]
    if "simplest" in found.chosen:
        sentences[-1] = "± is a standard error; the simplest setting lies within one of the best."
    if spec.task.supervised:
        sentences.append("The best score flatters: it was picked from many.")
    else:
        sentences.append("Without labels no setting is best: pick the share outside you accept.")
    if np.isinf(found.deciding.loss).any():
        sentences.append("A ? was refused, as an infeasible ν is, or not solved within its budget.")
    return phrases.remarks(*sentences)
