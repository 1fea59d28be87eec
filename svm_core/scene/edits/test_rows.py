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
from svm_core.scene.gaps import skipped_rows
from svm_core.scene.learning import with_fewer_rows
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Index, must_be


class Split(Edit):
    """Every row is dealt afresh, so a fraction of 0 gives the test rows back to training.

    Any other fraction replaces a test file, whose rows were never meant to be trained on.
    """

    op, replaces = "split", "Removed the test file's"
    fraction: Annotated[float, Field(ge=0, lt=1), must_be("a fraction from 0 to below 1")] = 0.3
    seed: Index = 0

    def apply(self, scene: Scene) -> Scene:
        if scene.data.test_file and self.fraction:
            scene = DropTest().apply(scene)
        data, used = scene.data, ~skipped_rows(scene)
        test = np.zeros(len(data), dtype=bool)
        test[used] = held_out(
            scene.settings.task.strata(data.labels[used]), self.fraction, self.seed
        )
        return replace(scene, data=replace(data, test=test, test_file=""))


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
        return with_fewer_rows(scene, replace(scene.data.take(~scene.data.test), test_file=""))
