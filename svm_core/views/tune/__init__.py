"""Tune: choose the settings by points that a fit has not seen."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any

from svm_core.render.blocks import Select
from svm_core.render.view import Drawing, Options, Studied, View
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Name, Place, checked, choice_of
from svm_core.scene.snapshot import Snapshot
from svm_core.views.tune import choosing, grid, held_out
from svm_core.views.tune.plan import ALONG, MODES, Plan
from svm_core.views.tune.score import SCORE_STYLES


class Tune(View):
    slug, title = "tune", "Tune"
    summary = "Choose C and σ by cross-validation"
    option_types = {
        "mode": choice_of(MODES),
        "along": choice_of(ALONG),
        "score": choice_of(SCORE_STYLES),
        "validation": bool,
        "stopped": bool,
        **{name: grid.option_type(name) for name in grid.PARAMETERS},
    }
    number_names = (
        "folds", "progress", "best_c", "best_nu", "best_sigma", "best_score", "best_cv_error",
        "worst_cv_error", "held_out_points", "held_out_accuracy", "held_out_rmse",
        "recall_positive", "recall_negative", "loo_error", "loo_bound",
    )  # fmt: skip

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        mode = options.choice("mode", [*MODES])
        draw = held_out.draw if mode == "held_out" else choosing.draw
        body = draw(snapshot, options, studied)
        return replace(body, blocks=[Select("mode", "Show", mode, [*MODES.items()]), *body.blocks])

    def study_key(self, snapshot: Snapshot, options: Options) -> Hashable:
        stopped = options.flag("stopped")
        if options.choice("mode", [*MODES]) == "held_out":
            recipe = snapshot.scene.recipe
            return (snapshot.training.spec, recipe, stopped) if snapshot.fit else None
        return (Plan.of(options), stopped) if choosing.has_enough(snapshot) else None

    def study(self, snapshot: Snapshot, options: Options) -> Iterator[Any]:
        """Stopping and resuming each start this anew. The ledgers remember what was done."""
        if options.choice("mode", [*MODES]) == "held_out":
            return held_out.study(snapshot, options)
        return choosing.study(snapshot, options)

    def act(self, snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
        if action in ("stop", "resume"):
            return options.changed(stopped=action == "stop" or None)
        if action in grid.PARAMETERS:
            typed = grid.parse(action, checked(Name, value))
            return options.changed(**{action: grid.written(typed) or None})
        if action == "adopt":
            return choosing.adopt(snapshot, options, checked(Place, value))
        if action == "adopt_best":
            return choosing.adopt(snapshot, options, None)
        return super().act(snapshot, options, action, value)


VIEW = Tune()
