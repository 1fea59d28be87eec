"""A view at work on one scene, with no engine round it."""

from dataclasses import replace
from itertools import islice

from svm_core.render.blocks import Buttons, Note
from svm_core.render.view import Options, Studied
from svm_core.scene import edits
from svm_core.scene.presets import preset_scene
from svm_core.scene.snapshot import solved
from svm_core.views import VIEWS


class Open:
    """A view on a preset or a scene."""

    def __init__(self, slug, scene, options=(), **settings):
        if isinstance(scene, str):
            scene = preset_scene({"name": scene, "n": 40})
        scene = replace(scene, settings=replace(scene.settings, **settings))
        self.scene = scene.with_options({f"{slug}.{k}": v for k, v in dict(options).items()})
        self.view, self.snapshot = VIEWS[slug], solved(self.scene)
        self.given = self.snapshot, Options(self.snapshot, slug)

    def study(self, slices=None):
        if self.view.study_key(*self.given) is None:
            return None
        return [None, *filter(None, islice(self.view.study(*self.given), slices))][-1]

    def draw(self, studied=None):
        return self.view.draw(*self.given, studied or Studied(self.study()))

    def act(self, action, value=None):
        return self.view.act(*self.given, action, value)


def words(drawing):
    return " ".join(block.text for block in drawing.blocks if isinstance(block, Note))


def actions(drawing):
    return [a for block in drawing.blocks if isinstance(block, Buttons) for a, _ in block.actions]


def first(kind, drawing):
    return next(block for block in drawing.blocks if isinstance(block, kind))


def edited(order, *messages):
    scene = preset_scene(order)
    for message in messages:
        scene = edits.apply(scene, message)
    return scene
