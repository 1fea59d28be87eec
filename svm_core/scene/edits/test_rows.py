"""Edits that make or remove test rows."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from svm_core.errors import InputError
from svm_core.model.sampling import held_out
from svm_core.scene import presets
from svm_core.scene.dataset import MAX_POINTS
from svm_core.scene.edits.edit import Edit
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Index, must_be


class Split(Edit):
    """Every row is dealt afresh, so a fraction of 0 gives the test rows back to training."""

    op = "split"
    fraction: Annotated[float, Field(ge=0, lt=1), must_be("a fraction from 0 to below 1")] = 0.3
    seed: Index = 0

    def apply(self, scene: Scene) -> Scene:
        data = scene.data
        strata = data.labels if scene.settings.task == "classes" else np.zeros(len(data))
        return replace(scene, data=replace(data, test=held_out(strata, self.fraction, self.seed)))


class DrawTest(Edit):
    op = "fresh-test"
    n: Annotated[int, Field(ge=2, le=MAX_POINTS)] = 200

    def apply(self, scene: Scene) -> Scene:
        recipe = scene.recipe
        if not (recipe and presets.can_draw_more(scene)):
            raise InputError(
                "Fresh points can be drawn only for a generated data set that was not edited. "
                "Hold some points out instead."
            )
        # A new seed each time, so that a second draw adds other points than the first.
        seed = recipe.seed + 1 + len(scene.data) - recipe.n
        fresh = presets.draw(replace(recipe, n=self.n, seed=seed))
        return replace(scene, data=scene.data.extended(replace(fresh, test=np.full(self.n, True))))


class DropTest(Edit):
    op, replaces = "drop-test", "Removed"

    def apply(self, scene: Scene) -> Scene:
        return replace(scene, data=scene.data.take(~scene.data.test))
