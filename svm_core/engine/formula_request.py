"""A kernel or map as it is being typed."""

from dataclasses import replace
from typing import Literal

from svm_core.engine.command import Command
from svm_core.engine.editor import Editor
from svm_core.model.kernels import Linear, NotFinite
from svm_core.scene.scene import Scene


class TypeFormula(Command):
    """Unlike `set`, it refuses what has no value at these points, so the last good fit stays."""

    op = "formula"
    kind: Literal["kernel", "map"]
    text: str

    def handle(self, editor: Editor) -> Scene:
        scene, training = editor.scene, editor.snapshot().training
        settings = scene.settings.changed({"kernel": Linear.name, "map": "", self.kind: self.text})
        if len(training.train):
            try:
                training.spec_for(settings).prepare(training.train.X, training.train.weights)
            except NotFinite as error:
                raise error.among(training.train.indices) from error
        return replace(scene, settings=settings)
