"""What every edit is."""

from svm_core.errors import InputError
from svm_core.scene.request import Request
from svm_core.scene.scene import Scene


class Edit(Request):
    in_lessons = True

    def apply(self, scene: Scene) -> Scene:
        raise NotImplementedError


def checked_row(scene: Scene, index: int) -> int:
    if index >= len(scene.data):
        raise InputError(f"There is no point at index {index:,}.")
    return index
