"""Undo and redo."""

from dataclasses import replace

from svm_core.scene.scene import Scene

MAX_STEPS = 200
MAX_STORED_POINTS = 200_000  # about 5 MB
OUTLOOK = ("window", "equal_axes", "view", "options")


class History:
    """Looking around is no step, and undo restores the outlook only if its step changed it."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.done: list[tuple[Scene, Scene]] = []  # before, after
        self.undone: list[tuple[Scene, Scene]] = []
        self._gesture: object = None

    def record(self, scene: Scene, gesture: object = None) -> None:
        """Move on to ``scene``. Successive edits of one gesture make one step."""
        before, self.scene = self.scene, scene
        if scene.same_problem(before) and scene.lesson == before.lesson:
            return
        if gesture is not None and gesture == self._gesture:
            before = self.done.pop()[0]
        self._gesture = gesture
        self.done.append((before, scene))
        self.undone.clear()
        sizes = {id(old.data.X): len(old.data) for old, _ in self.done}
        if len(self.done) > MAX_STEPS or sum(sizes.values()) > MAX_STORED_POINTS:
            # The scene from before a lesson stays for as long as the lesson lasts.
            del self.done[1 if all(after.lesson for _, after in self.done) else 0]

    def undo(self) -> Scene:
        return self._travel(self.done, self.undone)

    def redo(self) -> Scene:
        return self._travel(self.undone, self.done)

    def before_lesson(self) -> Scene | None:
        return next((before for before, _ in reversed(self.done) if not before.lesson), None)

    def _travel(self, source: list[tuple[Scene, Scene]], sink: list[tuple[Scene, Scene]]) -> Scene:
        if source:
            target, origin = source.pop()
            sink.append((origin, target))
            untouched = [name for name in OUTLOOK if getattr(target, name) == getattr(origin, name)]
            self.scene = replace(target, **{name: getattr(self.scene, name) for name in untouched})
            self._gesture = None
        return self.scene
