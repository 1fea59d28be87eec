"""Tune: choose the settings by points that a fit has not seen."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any

from svm_core.analysis.evaluation.grids import SYMBOLS, typed_axis
from svm_core.render.blocks import Note, Select
from svm_core.render.searching import PAUSES, sample_of
from svm_core.render.view import Drawing, Options, Studied, View
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Name, checked, choice_of
from svm_core.scene.snapshot import Snapshot
from svm_core.views.tune import choosing, dealing, learning, plan
from svm_core.views.tune.score import SCORE_STYLES

MODES = {"map": "Map of settings", "curves": "Curves", "learning": "Learning curve"}
LEAST_POINTS = 4


class Tune(View):
    slug, title = "tune", "Tune"
    summary = "Cross-validate a grid of settings; learning curve"
    option_types = {
        "mode": choice_of(MODES),
        "x": choice_of(SYMBOLS),
        "y": choice_of([*SYMBOLS, plan.NOTHING]),
        "along": choice_of(SYMBOLS),
        "score": choice_of(SCORE_STYLES),
        "validation": bool,
        "stopped": bool,
        **{name: plan.values_type(name) for name in SYMBOLS},
        **{name: count.option_type for name, count in dealing.COUNTS.items()},
    }
    number_names = (
        "folds", "progress", "best_score", "best_spread", "best_cv_error", "worst_cv_error",
        *(f"{which}_{name.lower()}" for which in ("best", "simplest") for name in SYMBOLS),
        "mean_test_score", "test_score_spread",
    )  # fmt: skip

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        mode = options.choice("mode", [*MODES])
        if _has_enough(snapshot):
            draw = learning.draw if _is_learning(options) else choosing.draw
            body = draw(snapshot, options, studied)
        else:
            wanted = snapshot.training.spec.task.wanted
            body = Drawing([Note(f"This needs {wanted}, and at least {LEAST_POINTS} in all.")])
        return replace(body, blocks=[Select("mode", "Show", mode, [*MODES.items()]), *body.blocks])

    def study_key(self, snapshot: Snapshot, options: Options) -> Hashable:
        if not _has_enough(snapshot):
            return None
        asked = learning.Plan if _is_learning(options) else plan.Plan
        return asked.of(options), options.flag("stopped")

    def study(self, snapshot: Snapshot, options: Options) -> Iterator[Any]:
        """Stopping and resuming each start this anew. The ledgers remember what was done."""
        study = learning.study if _is_learning(options) else choosing.study
        return study(snapshot, options)

    def act(self, snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
        if action in PAUSES:
            return options.changed(stopped=PAUSES[action])
        if action in SYMBOLS:
            if text := checked(Name, value).strip():
                typed_axis(action, text)
            return options.changed(**{action: text or None}, stopped=None)
        if action in dealing.COUNTS:
            count = dealing.typed_count(action, checked(Name, value), len(snapshot.training.train))
            return options.changed(**{action: count}, stopped=None)
        if action.startswith(choosing.USE) and _has_enough(snapshot):
            return choosing.use(snapshot, options, action, value)
        return super().act(snapshot, options, action, value)


def _is_learning(options: Options) -> bool:
    return options.choice("mode", [*MODES]) == "learning"


def _has_enough(snapshot: Snapshot) -> bool:
    training = snapshot.training
    return training.has_enough and (sample_of(training.train).weights > 0).sum() >= LEAST_POINTS


VIEW = Tune()
