"""The learning curve: what more points would buy at the present settings."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Self

import numpy as np

from svm_core.analysis.evaluation.learning import Growing, sizes_up_to, within_folds
from svm_core.analysis.evaluation.search import HELD, SEEN, Search, Table
from svm_core.analysis.evaluation.validation import Folds, Sample, Split
from svm_core.model.spec import Spec
from svm_core.render import phrases, searching
from svm_core.render.blocks import Block, Chart, Facts, Fold, Note
from svm_core.render.view import Drawing, Options, Studied
from svm_core.scene import presets
from svm_core.scene.scene import Recipe, Scene
from svm_core.scene.snapshot import Snapshot
from svm_core.scene.training import Training
from svm_core.views.tune import charts, dealing
from svm_core.views.tune.dealing import Dealing
from svm_core.views.tune.results import FOLDED, TEST, TRAINING
from svm_core.views.tune.score import SCORE_STYLES, score_select

TEST_POINTS = 1000  # of each fresh draw
MORE, MOST = 5, 2000  # fresh draws go on to this many times the points, and to this many
FAR_SEEDS = 10**6  # from the preset's own, and from those of its test points


@dataclass(frozen=True)
class Plan:
    spec: Spec
    dealing: Dealing
    recipe: Recipe | None  # set where fresh points can be drawn
    draws: int

    @classmethod
    def of(cls, options: Options) -> Self:
        scene = options.snapshot.scene
        recipe = scene.recipe if presets.can_draw_more(scene) else None
        spec, draws = options.snapshot.training.spec, dealing.count_of(options, "draws")
        return cls(spec, Dealing.of(options), recipe, draws)


@dataclass(frozen=True, eq=False)
class Learnt:
    growing: Growing
    folds: Folds | None  # None: the points were drawn afresh
    curves: Mapping[str, Mapping[str, Table]]  # by loss, then by the rows that they score
    done: int


def study(snapshot: Snapshot, options: Options) -> Iterator[Learnt | str | None]:
    plan, rows, folds = Plan.of(options), snapshot.training.train, None
    if plan.recipe:
        growing, losses = _fresh(snapshot, plan), list(plan.spec.task.losses)
    else:
        folds = plan.dealing.folds(plan.spec, searching.sample_of(rows))
        growing, losses = within_folds(plan.spec.task, folds), dealing.losses_for(plan.spec, folds)
    if len(growing) > searching.MAX_FITS:
        yield searching.too_many(len(growing))
        return
    search = Search(plan.spec, growing, losses=losses, scores_seen=True)
    search = searching.remembered(search, searching.digest(rows), plan)
    scored = {TRAINING: SEEN, FOLDED if folds else TEST: HELD}

    def frame() -> Learnt:
        curves = {
            loss: {name: growing.curve(search, loss, which) for name, which in scored.items()}
            for loss in losses
        }
        return Learnt(growing, folds, curves, search.done)

    yield from searching.frames([search], options.flag("stopped"), frame)


def _fresh(snapshot: Snapshot, plan: Plan) -> Growing:
    assert plan.recipe is not None
    first = plan.recipe.seed + FAR_SEEDS + 1000 * plan.dealing.seed
    drawn = lru_cache(maxsize=None)(partial(_drawn, snapshot.scene, plan.recipe, TEST_POINTS))

    def make(size: int, number: int) -> Split:
        assert plan.recipe is not None
        training = _drawn(snapshot.scene, plan.recipe, size, first + 2 * number)
        return Split.of(training, drawn(first + 2 * number + 1))

    count, classes = len(snapshot.training.train), len(snapshot.scene.data.class_names)
    largest = max(count, min(MORE * count, MOST))
    return Growing(sizes_up_to(largest, 2 * classes + 2, count), plan.draws, make)


def _drawn(scene: Scene, recipe: Recipe, size: int, seed: int) -> Sample:
    data = presets.draw(replace(recipe, n=size, seed=seed % 2**32))
    return searching.sample_of(Training.of(replace(scene, data=data)).train)


def draw(snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
    learnt, spec, rows = studied.value, snapshot.training.spec, len(snapshot.training.train)
    if isinstance(learnt, str):
        return Drawing([Note(learnt, "warning"), Fold("Scoring", dealing.fields(options))])
    if not isinstance(learnt, Learnt):
        return Drawing([searching.waiting(snapshot)])
    score, sizes = options.choice("score", [*learnt.curves]), learnt.growing.sizes
    style, tables, folds = SCORE_STYLES[score], learnt.curves[score], learnt.folds
    marks, up = charts.lines(np.array(sizes, dtype=float), tables, style, rows)
    across = charts.axis_round(
        "training points", np.array([sizes[0], max(sizes[-1], rows)]), log=True
    )
    at, held = sizes.index(rows) if rows in sizes else -1, tables[FOLDED if folds else TEST]
    facts = [
        (f"{name}, {sizes[at]:,} points", style.full(table.loss[at], table.spread[at]))
        for name, table in tables.items()
    ]
    if folds:
        fields, gist = dealing.fields(options), dealing.gist(folds)
        how = dealing.explanation(spec, folds, rows) + " Ever more of them are used."
    else:
        fields = [dealing.count_field(options, name) for name in ("draws", "seed")]
        gist = f"{learnt.growing.count} fresh draws"
        how = f"Each draw has new training points, and {TEST_POINTS:,} new test points."
    unsolved = "A size is left out if one of its fits was refused or not solved."
    blocks: list[Block] = [
        Chart(
            f"{style.title} against the number of points",
            across,
            up,
            marks,
            charts.HEIGHT,
            stale=studied.stale,
        ),
        Facts(facts, studied.stale),
        *searching.progress(learnt.done, len(learnt.growing), options.flag("stopped")),
        Fold("Scoring", [*score_select(options, [*learnt.curves]), *fields], gist),
        *phrases.remarks(
            how,
            f"± is the standard deviation over the {'folds' if folds else 'draws'}.",
            unsolved if np.isinf(held.loss).any() else "",
        ),
    ]
    numbers = {
        "progress": learnt.done / len(learnt.growing),
        "mean_test_score": style.value(float(held.loss[at])),
        "test_score_spread": float(held.spread[at]),
    }
    finite = {name: value for name, value in numbers.items() if np.isfinite(value)}
    return Drawing(blocks, numbers={} if studied.stale else finite)
