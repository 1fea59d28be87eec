"""The Bayes boundary and its error, for a preset whose densities are known."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from svm_core.analysis.evaluation.bayes import LEAST_NOISE, bayes_rule
from svm_core.arrays import Floats
from svm_core.render import theme
from svm_core.render.blocks import Facts, Note, Toggle
from svm_core.render.marks import path
from svm_core.render.phrases import percent
from svm_core.render.view import Drawing, Options
from svm_core.scene import presets
from svm_core.scene.dataset import Dataset
from svm_core.scene.scene import Recipe, Scene
from svm_core.scene.snapshot import Snapshot

LEAST_SHARE = 0.8  # of the points, that are still the preset's
FRESH = 200  # test points, at a press of the button


def draw(snapshot: Snapshot, options: Options) -> Drawing:
    scene, recipe = snapshot.scene, snapshot.scene.recipe
    if not (recipe and presets.is_generated(recipe.name)):
        return Drawing([])
    if not presets.PRESETS[recipe.name].settings.task.has_classes:
        return Drawing([])
    toggle = Toggle("bayes", "Bayes boundary: the best possible", options.flag("bayes"))
    if not toggle.value:
        return Drawing([toggle])
    if not _mostly_the_presets(scene):
        return Drawing([toggle, Note("These points no longer follow the preset's densities.")])
    if recipe.noise < LEAST_NOISE:
        never = "With so little noise the classes all but never meet: the Bayes error is 0%."
        return Drawing([toggle, Note(never)], numbers={"bayes_error": 0.0})
    rule = bayes_rule(recipe.name, recipe.n, recipe.noise)
    line = path(
        "Line", rule.boundary[:, scene.axes], label="Bayes boundary",
        line_color=theme.BLUE, line_width=2.5, line_dash="dashed",
    )  # fmt: skip
    floor = "No rule does better on average, though one may be lucky on a few test points."
    return Drawing(
        [toggle, Facts([("Bayes error", percent(rule.error))]), Note(floor)],
        overlay=[] if snapshot.shows_scores else [line],
        numbers={"bayes_error": rule.error},
    )


def _mostly_the_presets(scene: Scene) -> bool:
    assert scene.recipe is not None
    recipe, data = scene.recipe, scene.data
    kept = np.isin(_numbered(data), _drawn(recipe, max(0, len(data) - recipe.n)))
    return bool(kept.sum() >= LEAST_SHARE * max(recipe.n, (kept | ~data.test).sum()))


@lru_cache(maxsize=16)
def _drawn(recipe: Recipe, extra: int) -> Floats:
    """The preset's rows, and ``extra`` fresh ones drawn at once or by the button."""
    draws = {(0, max(extra, 2)), *((before, FRESH) for before in range(0, extra, FRESH))}
    fresh = (replace(recipe, n=size, seed=recipe.seed + 1 + before) for before, size in draws)
    return np.concatenate([_numbered(presets.draw(each)) for each in (recipe, *fresh)])


def _numbered(rows: Dataset) -> Floats:
    """Each row as one number, which tells rows apart well enough to count them."""
    return np.asarray(rows.X @ (1, np.pi) + rows.labels).round(9)
