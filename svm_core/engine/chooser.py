"""Goes when engine.py and editor.py have let go of it."""

from svm_core.scene.scene import Scene


def is_open(scene: Scene) -> bool:
    return False
