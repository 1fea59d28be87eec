"""A tab's history of version-2 scenes, as the release that wrote them stored it, opens whole."""

import json

from tests.engine.page import Page
from tests.serving import ROOT

STORED = json.loads((ROOT / "tests/scene/golden/version-2-history.json").read_bytes())


def test_each_stored_scene_comes_back_by_undo_and_then_by_redo():
    with Page(stored=STORED) as page:
        table = page.scene
        assert (table.source.name, table.view, table.private) == ("flowers.csv", "columns", True)
        assert table.data.X.tolist() == STORED[2]["data"]["X"]

        lifted = page.do({"op": "undo"})
        assert (lifted.settings.map, lifted.view) == ("x, x1^2, x2^2", "compare")
        assert lifted.pins[0].curves == tuple(map(tuple, STORED[1]["pins"][0]["curves"]))

        page.ask("disconnect")
        assert page.send({"op": "undo"})
        assert not page.send({"op": "erase", "index": 0})  # only a server can read that scene
        page.connect()
        assert page.scene.hides_solution and page.scene.options["worksheet.b"] == "-2"

        again = page.do({"op": "redo"}, {"op": "redo"})
        assert (again.source, again.view, again.options) == (table.source, "columns", table.options)
        assert not page.errors
