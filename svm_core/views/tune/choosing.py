"""The map and the curves: a search's results, and adopting one of them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svm_core.analysis.evaluation.search import (
    SCORES,
    TEST,
    TRAINING,
    Search,
    best_cell,
    fold_count,
    price_name,
)
from svm_core.arrays import Floats
from svm_core.model.kernels import RBF
from svm_core.render import phrases
from svm_core.render.blocks import Block, Chart, Facts, Field, Note, Select, Toggle
from svm_core.render.view import Drawing, Options, Studied
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import Snapshot
from svm_core.views.tune import charts, grid, progress
from svm_core.views.tune.plan import ALONG, Plan, sample_of
from svm_core.views.tune.score import SCORE_STYLES

TOO_FEW = "This needs at least two points of each class."


@dataclass(frozen=True, eq=False)
class Results:
    plan: Plan
    search: Search
    ledger: Floats

    def values(self, name: str) -> Sequence[float]:
        return (self.search.sigmas or ()) if name == "sigma" else self.search.prices

    def deciding(self, score: str) -> Floats:
        """The losses by which the best is chosen."""
        return self.search.table(self.ledger, score, TEST if self.plan.by_test else None)

    def best(self, score: str) -> tuple[int, int] | None:
        """Without labels there is none: the widest region always leaves out the least."""
        return None if self.search.task == "novelty" else best_cell(self.deciding(score))

    def settings_at(self, cell: tuple[int, int]) -> dict[str, float]:
        row, column = cell
        return {n: self.values(n)[row if n == "sigma" else column] for n in self.plan.varied}


def has_enough(snapshot: Snapshot) -> bool:
    training = sample_of(snapshot.training.train)
    return fold_count(snapshot.training.spec, training.target[training.weights > 0]) >= 2


def study(snapshot: Snapshot, options: Options) -> Iterator[Results | None]:
    plan = Plan.of(options)
    search = plan.search(snapshot)
    yield from progress.frames(search, options.flag("stopped"), partial(Results, plan, search))


def adopt(snapshot: Snapshot, options: Options, place: Sequence[float] | None) -> Scene:
    """The scene with the settings nearest a place on the chart, or with the best."""
    scene, plan = snapshot.scene, Plan.of(options)
    if not has_enough(snapshot):
        return scene
    search = plan.search(snapshot)
    results = Results(plan, search, search.ledger)
    if place is not None:
        along = zip(plan.varied, place, strict=False)
        chosen = {name: _nearest(results.values(name), at) for name, at in along}
    elif best := results.best(options.choice("score", SCORES[search.task])):
        chosen = results.settings_at(best)
    else:
        return scene
    soft = {"hard": False} if "C" in chosen else {}
    return replace(scene, settings=scene.settings.changed({**chosen, **soft}))


def _nearest(values: Sequence[float], target: float) -> float:
    return min(values, key=lambda value: abs(math.log(value) - math.log(max(target, 1e-300))))


def draw(snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
    task, results = snapshot.training.spec.task, studied.value
    if not has_enough(snapshot):
        return Drawing([Note(TOO_FEW if task == "classes" else "This needs at least two points.")])
    if not isinstance(results, Results) or results.search.task != task:
        return Drawing([Note("Cross-validation starts when the solver has finished.")])
    search, score = results.search, options.choice("score", SCORES[task])
    done = search.fits - len(search.waiting(results.ledger))
    facts, numbers = _summary(results, score)
    use = [("adopt_best", "Use the best")] if task != "novelty" else []
    blocks = [
        replace(_chart(results, score, snapshot), stale=studied.stale),
        *([Facts(facts, studied.stale)] if use else []),
        *progress.controls(done, search.fits, options.flag("stopped"), *use),
        *_choices(snapshot, options, results, score),
        *_remarks(results, score),
    ]
    numbers |= {"folds": search.folds, "progress": done / search.fits}
    return Drawing(blocks, numbers={} if studied.stale else numbers)


def _summary(results: Results, score: str) -> tuple[list[tuple[str, str]], dict[str, float]]:
    style, table, best = SCORE_STYLES[score], results.deciding(score), results.best(score)
    varied = results.plan.varied
    names = [style.best, "at " + " and ".join(grid.PARAMETERS[name] for name in varied)]
    if best is None:
        return [(name, "–") for name in names], {}
    settings, least = results.settings_at(best), float(table[best])
    shown = [
        style.exact(style.plotted(table)[best]),
        " and ".join(f"{settings[n]:,g}" for n in varied),
    ]
    numbers = {f"best_{name.lower()}": value for name, value in settings.items()}
    numbers["best_score"] = 1 - least if score == "auc" else least
    if score in ("error", "balanced") and not results.plan.by_test:
        numbers |= {"best_cv_error": least, "worst_cv_error": table[np.isfinite(table)].max()}
    return [*zip(names, shown, strict=True)], numbers


def _chart(results: Results, score: str, snapshot: Snapshot) -> Chart:
    plan, search, settings = results.plan, results.search, snapshot.scene.settings
    now = {"C": settings.price, "nu": settings.nu, "sigma": settings.sigma}
    axes = [charts.Values(grid.PARAMETERS[n], results.values(n), now[n]) for n in plan.varied]
    style, best = SCORE_STYLES[score], results.best(score)
    deciding = "Validation" if plan.by_test else "Cross-validation"
    if len(axes) == 2:
        return charts.cells(deciding, style, results.deciding(score), axes, best)
    slots: dict[str, int | None] = {deciding: TEST if plan.by_test else None}
    if plan.curves:
        slots = {"Training": TRAINING, "Cross-validation": None}
        if len(search.test):
            slots["Validation" if plan.by_test else "Test"] = TEST
    lines = {
        name: search.table(results.ledger, score, slot).ravel() for name, slot in slots.items()
    }
    return charts.curves(deciding, style, lines, axes[0], None if best is None else max(best))


def _choices(snapshot: Snapshot, options: Options, results: Results, score: str) -> list[Block]:
    spec, plan, blocks = snapshot.training.spec, results.plan, list[Block]()
    if plan.curves and isinstance(spec.kernel, RBF):
        along = [*zip(ALONG, (grid.PARAMETERS[price_name(spec)], "σ, the bandwidth"), strict=True)]
        blocks.append(Select("along", "Against", options.choice("along", ALONG), along))
    if len(scores := SCORES[spec.task]) > 1:
        blocks.append(Select("score", "Score", score, [(s, SCORE_STYLES[s].title) for s in scores]))
    for name in plan.varied:
        values = grid.typed(options, name) or results.values(name)
        blocks.append(Field(name, f"Values of {grid.PARAMETERS[name]}", grid.written(values)))
    if len(snapshot.training.test) and spec.task != "novelty":
        label = "Choose by the test points: they are a validation set"
        blocks.append(Toggle("validation", label, options.flag("validation")))
    return blocks


def _remarks(results: Results, score: str) -> list[Block]:
    search, plan, sentences = results.search, results.plan, []
    if plan.by_test:
        sentences.append("Points that choose the settings can no longer test them fairly.")
    if plan.curves or not plan.by_test:
        kept = " that keep the classes' shares" if search.task == "classes" else ""
        scaled = (
            "standardised with those alone" if plan.spec.standardize else "without standardising"
        )
        sentences.append(
            f"The points are dealt into {search.folds} folds{kept}. "
            f"Each fold is predicted from the others, {scaled}."
        )
        if len(search.sample) < len(search.training):
            sentences.append(
                f"The folds sample {len(search.sample):,} of {len(search.training):,} points, "
                "weighted to stand for them all."
            )
    if search.task == "novelty":
        sentences.append(
            "Without labels no setting is best: pick the share outside that you accept."
        )
    else:
        sentences.append("The best score flatters: it was picked from many.")
    if np.isinf(results.deciding(score)).any():
        infeasible = ", or its ν is infeasible" if plan.spec.formulation.name == "nu" else ""
        sentences.append(f"A ? did not converge within its budget{infeasible}.")
    return phrases.remarks(*sentences)
