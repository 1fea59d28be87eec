"""The browser and the server agree on each scene, and on what is a step to undo."""

import json
import random
from itertools import count

import pytest

from svm_core.model.formulations import FORMULATIONS
from svm_core.model.kernels import KERNELS, PARAMETERS
from svm_core.scene.saving import to_json
from tests.engine.page import Page

UNDO, REDO = {"op": "undo"}, {"op": "redo"}
NUMBERS = [0.01, 0.5, 1, 1, 2, 2.5, 10, 1e7, 0, -1, 1e200, "1/3", "abc", True]
GESTURES = map(str, count())


def set_(**values):
    return {"op": "set", "values": values}


def random_requests(chance, scene):
    """One thing that a visitor does. Many change nothing, or are refused."""
    pick, data = chance.choice, scene["data"]
    index, column = chance.randrange(len(data["X"]) + 1), chance.randrange(5)
    place = [pick([0, 1, 2.5, 3, 3, 1e55]), pick([-1, 0, 1, 1])]
    live = {"gesture": next(GESTURES), "live": True}
    row = data["X"][index] if index < len(data["X"]) else [0] * 9
    home = [row[scene["projection"][axis]] or 0 for axis in ("across", "up")]
    there_and_back = [{"op": "move", "index": index, "to": to, **live} for to in (place, home)]
    one = [
        *[UNDO, UNDO, UNDO, REDO, REDO],
        {
            "op": "add",
            "points": [[*place, pick([-1, 0, 1, 1, 2, 3, 99])]],
            "test": pick([0, 0, 1]) > 0,
        },
        {"op": "move", "index": index, "to": pick([place, home])},
        {"op": "erase", "index": index},
        {"op": "flip", "index": index, "to": pick([None, 0, 1, 5])},
        {"op": "cell", "index": index, "column": column, "value": pick(NUMBERS[:-1])},
        {"op": "weigh", "index": index, "weight": pick(NUMBERS[:-1])},
        {"op": "hold-out", "index": index, "test": pick([True, False])},
        *[set_(**{pick([*PARAMETERS, "gamma"]): pick(NUMBERS)}) for _ in range(3)],
        set_(kernel=pick([*KERNELS, "dot^2", "nonsense"])),
        set_(kernel=pick([*KERNELS]), map=pick(["", "", "x1^2"])),
        set_(model=pick(list(FORMULATIONS))),
        set_(multi_class=pick(["ovo", "ovr"])),
        set_(**{pick(["hard", "balanced", "standardize", "min_max"]): pick([True, False])}),
        set_(class_weights=[pick([0, 1, 5, -1]) for _ in range(pick([2, 3, 4]))]),
        {"op": "options", "values": {pick(["dual.x", "page.controls"]): pick([None, "C", place])}},
        {"op": "window", "window": [-3, pick([-3, 3, 4]), -2, 2]},
        {"op": "view", "view": pick(["", "formulas"])},
        {"op": "project", "machine": pick([None, 0, 2])},
        {"op": "preset", "name": pick(["nine", "three", "nope"]), "n": 6},
    ]
    several = [
        [*there_and_back, {"op": "settle"}],
        [*({**set_(C=C), **live} for C in (3, 4, 1)), {"op": "settle"}],
    ]
    return pick([[request] for request in one] + several)


def rounded(value):
    """A mean's last bits depend on the order of its sum."""
    return json.loads(json.dumps(value), parse_float=lambda text: float(f"{float(text):.12g}"))


@pytest.mark.parametrize(
    "link",
    [
        "preset=eight&kernel=rbf",
        "preset=three&n=6",
        "preset=iris&test=0.9",
        "preset=penguins-table&test=0.9",
    ],
)
def test_what_the_browser_foresees_is_what_the_server_does(link):
    chance, foreseen = random.Random(link), 0
    with Page(link) as page:
        for _ in range(40):
            offline, sent = chance.random() < 0.5, []
            page.errors.clear()
            if offline:
                page.ask("disconnect")
            for _ in range(chance.randint(1, 8 if offline else 3)):
                sent += filter(page.send, random_requests(chance, page.ask("scene")))
            forecast = page.ask("forecast")
            page.connect() if offline else page.settle()
            history = page.ask("history")
            assert history["scene"] == json.loads(to_json(page.scene)), sent
            if offline:
                assert forecast and not page.errors, sent
            if forecast:
                foreseen += len(sent)
                assert rounded(forecast) == rounded(history), sent
    assert foreseen > 30


def test_an_undo_offline_takes_back_what_was_typed_and_the_right_point_is_flipped():
    with Page("preset=eight&kernel=rbf") as page:
        page.ask("disconnect")
        for request in ({"op": "erase", "index": 0}, set_(gamma=2), set_(C=1e7), UNDO, UNDO):
            assert page.send(request)
        assert not page.send(set_(sigma="1/3"))
        assert page.send({"op": "flip", "index": 1})
        page.connect()
        data = page.scene.data
        assert (len(data), data.X[1].tolist(), data.labels[1]) == (7, [6, 1], 0)
        assert (page.scene.settings.sigma, page.scene.settings.C) == (1, 1)


def test_no_row_is_named_while_it_is_unknown_which_rows_there_will_be():
    with Page() as page:
        for request in ({"op": "erase", "index": 0}, set_(C="abc"), UNDO):
            page.send(request)
        assert not page.send({"op": "flip", "index": 1})
        page.settle()
        assert len(page.scene.data) == 8 and page.send({"op": "flip", "index": 1})
