"""What a view is. Views keep no state, so one instance serves every visitor."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.model.fit import Fit
from svm_core.render.blocks import Block, Note
from svm_core.render.marks import Mark
from svm_core.render.needs import Need, obstacle
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import Snapshot


@dataclass(frozen=True)
class Options:
    """One view's options. A link may hold anything, so each getter falls back or clamps."""

    snapshot: Snapshot
    slug: str

    def _get(self, name: str) -> Any:
        return self.snapshot.scene.options.get(f"{self.slug}.{name}")

    def number(self, name: str, default: float, low: float, high: float) -> float:
        value = self._get(name)
        return float(min(max(value if type(value) in (int, float) else default, low), high))

    def flag(self, name: str, default: bool = False) -> bool:
        value = self._get(name)
        return value if isinstance(value, bool) else default

    def choice(self, name: str, choices: Sequence[str]) -> str:
        """The first choice is the default."""
        value = self._get(name)
        return str(value) if value in choices else choices[0]

    def place(self, name: str, handles: Mapping[str, tuple[float, float]]) -> Floats:
        """Where a handle stands, in a MachineView's coordinates. It is saved in the canvas's."""
        value = self._get(name)
        place = value if isinstance(value, list) else _in_window(self.snapshot.scene, handles[name])
        return self.snapshot.plane_scaling.apply(np.array(place))

    def changed(self, **values: Any) -> Scene:
        return self.snapshot.scene.with_options({f"{self.slug}.{k}": v for k, v in values.items()})


def _in_window(scene: Scene, shares: tuple[float, float]) -> list[float]:
    left, right, bottom, top = scene.window
    return [left + shares[0] * (right - left), bottom + shares[1] * (top - bottom)]


@dataclass(frozen=True)
class Studied:
    """The latest that a view's study has yielded, if anything."""

    value: Any = None
    stale: bool = False  # it belongs to an earlier scene, whose rows may be gone


@dataclass(frozen=True, eq=False)
class Drawing:
    blocks: Sequence[Block]
    overlay: Sequence[Mark] = ()  # on the canvas
    numbers: Mapping[str, float] = field(default_factory=dict)  # what lessons may quote
    shown: Fit | None = None  # drawn on the canvas in place of the optimum
    caption: str = ""  # over the canvas, to say so


class View:
    slug: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str] = ""  # one short line, for the menu
    # What a lesson may set and quote. A lesson that names anything else is refused.
    option_types: ClassVar[Mapping[str, Any]] = {}
    number_names: ClassVar[Sequence[str]] = ()
    handles: ClassVar[Mapping[str, tuple[float, float]]] = {}  # at first, as shares of the window
    needs: ClassVar[Sequence[Need]] = ()  # without one, it leaves the menu and shows only why
    safe_when_hidden: ClassVar[bool] = False  # it works out no solution of its own to show

    def obstacle(self, snapshot: Snapshot) -> str:
        return obstacle(self.needs, snapshot)

    def lingers(self, options: Options) -> bool:
        """Whether an option keeps its marks and numbers on the canvas while it is closed."""
        return False

    def anchored(self, scene: Scene) -> Scene:
        """With the handles fixed in the data, so that panning does not carry them along."""
        places = {f"{self.slug}.{name}": _in_window(scene, at) for name, at in self.handles.items()}
        return scene.with_options({**places, **scene.options})

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        """Runs on a worker for every frame, so it should take a millisecond or two."""
        raise NotImplementedError

    def study_key(self, snapshot: Snapshot, options: Options) -> Hashable:
        """What the study depends on besides the data and the chosen machine. None: no study."""
        return None

    def study(self, snapshot: Snapshot, options: Options) -> Iterator[Any]:
        """Slow work, in the background, once the fit is final.

        Yield every few tens of milliseconds: a new immutable result to have it drawn, or None
        just to let others run. It is dropped at a yield when its key or the points change.
        """
        return iter(())

    def act(self, snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
        """The scene after a press of a button or a click on a chart. Must be quick."""
        raise InputError(f"The {self.title} view has no action {action!r:.40}.")


class MachineView(View):
    """A view of the chosen machine alone.

    Its marks and tables count that machine's rows, and its overlay is in the coordinates of
    ``Snapshot.box`` and ``Snapshot.spots``. Any other view uses the scene's rows and the canvas's.
    """


def without_fit(snapshot: Snapshot) -> Drawing:
    """What a view that needs a fit shows when there is none."""
    wanted = snapshot.training.spec.task.wanted
    why = snapshot.result.message if snapshot.result else f"Add {wanted} to see this."
    return Drawing([Note(snapshot.training.refusal or why)])
