"""What a request is that needs more than the scene."""

from svm_core.engine.editor import Editor
from svm_core.scene.request import Request
from svm_core.scene.scene import Scene


class Command(Request):
    def handle(self, editor: Editor) -> Scene | None:
        """The next scene, if it changes."""
        return None
