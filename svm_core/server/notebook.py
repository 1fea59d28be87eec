"""`Lab`: the canvas as a Panel component, for a notebook or an app of one's own."""

import asyncio
import math
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import panel as pn
import param
from numpy.typing import ArrayLike
from panel.io.state import set_curdoc

from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import Snapshot, solved
from svm_core.server import assets
from svm_core.server.admission import Admission, Seat
from svm_core.server.component import Component
from svm_core.server.display import show
from svm_core.server.exchange import Exchange
from svm_core.server.site import site_from_environment

HEIGHT = 720  # pixels


class Lab(Component):
    """The live canvas. It shows when it ends a notebook cell, or in any Panel layout.

    X has any number of columns and y up to ten classes. Without them it opens on the eight-point
    example. The keywords are the estimators' parameters, and also choose the model: ``epsilon``
    means regression on y, and ``nu`` the ν-SVM, or the one-class SVM if X comes without y. Panel's
    own keywords, such as ``width``, are taken too.
    """

    X: Any = param.Parameter(doc="The training points on the canvas, as the model takes them.")
    y: Any = param.Parameter(doc="Their labels, in the caller's own values, or their targets.")
    model: Any = param.Parameter(constant=True, doc="The canvas's fit as an estimator, or None.")

    _rename: ClassVar[dict[str, str | None]] = dict.fromkeys(["X", "y", "model"])  # not sent

    def __init__(
        self, X: ArrayLike | None = None, y: ArrayLike | None = None, **parameters: Any
    ) -> None:
        layout = {name: parameters.pop(name) for name in Component.param if name in parameters}
        site, served = site_from_environment(), pn.state.curdoc and pn.state.curdoc.session_context
        self._exchange = Exchange()
        scene = self._exchange.first_scene(site.course.first_scene, X, y, parameters)
        super().__init__(
            site.course,
            # A notebook is its owner's alone, and never says that an output has gone.
            site.admission if served else Admission(1, math.inf),
            bundle_source=site.bundle,
            katex_address=(assets.panel_address if served else assets.cdn_address)(assets.KATEX),
            **{"margin": 0, **_default_size(layout), **layout},
        )
        self._loop: asyncio.AbstractEventLoop | None = None
        self._publish(solved(scene))
        self.param.watch(self._redraw, ["X", "y"])

    def _publish(self, snapshot: Snapshot) -> None:
        self._snapshot, self._told = snapshot, self._exchange.values(snapshot)
        with param.edit_constant(self):
            self.param.update(self._told)

    def _redraw(self, *_: object) -> None:
        if self.X is self._told["X"] and self.y is self._told["y"]:
            return
        try:
            scene = self._exchange.next_scene(self._snapshot.scene, self.X, self.y)
        except ValueError:
            self._publish(self._snapshot)
            raise
        if scene is None:  # one of the two has yet to be set
            return
        self._publish(solved(scene))
        if self._loop and self._seat:
            self._loop.call_soon_threadsafe(self._show, scene)

    def _show(self, scene: Scene) -> None:
        if self._seat and self._seat.taken:
            self._seat.session.show(scene)

    def _take_seat(self) -> Seat:
        self._loop = asyncio.get_running_loop()
        self._course = replace(self._course, first_scene=self._snapshot.scene)
        seat = super()._take_seat()
        seat.session.on_frame = partial(self._follow, seat)
        return seat

    def _follow(self, seat: Seat) -> None:
        snapshot = seat.session.engine.editor.snapshot()
        if snapshot.state == "solving":
            return
        if snapshot.scene.same_problem(self._snapshot.scene):
            self._snapshot = snapshot
            return

        def publish(document: Any = None) -> None:
            with set_curdoc(document) if document else nullcontext():
                self._publish(snapshot)

        # What the watchers change in a served page, they must change under its document's lock.
        if views := self._served_views():
            document = views[0][1]
            document.add_next_tick_callback(partial(publish, document))
        else:
            publish()

    def _ipython_display_(self) -> None:
        show(self)


def _default_size(layout: dict[str, Any]) -> dict[str, Any]:
    """For whatever the caller's keywords leave open."""
    if layout.get("sizing_mode") in ("stretch_both", "stretch_height"):
        return {"min_height": HEIGHT}
    return {"height": HEIGHT, "sizing_mode": None if "width" in layout else "stretch_width"}
