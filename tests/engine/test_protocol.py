import json

import pytest
from pydantic import ValidationError

from svm_core.engine import protocol
from svm_core.engine.editor import Course
from svm_core.engine.engine import Engine
from svm_core.errors import InputError
from svm_core.scene.request import REQUESTS, parse, traits
from svm_core.scene.saving import from_document, to_json
from svm_core.scene.settings import Settings
from tests.frames import decode, run


def test_a_new_request_is_one_record_and_its_handler():
    class Greet(protocol.Command):
        op, quiet = "greet", True
        times: int

        def handle(self, editor):
            editor.events["greeting"] = "hello " * self.times

    try:
        engine = Engine(Course())
        assert run(engine, {"op": "greet", "times": 2})["greeting"] == "hello " * 2
        assert "times" in run(engine, {"op": "greet", "times": "x"})["error"]
        assert traits()["greet"].quiet
    finally:
        del REQUESTS["greet"]


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({"op": "move", "index": 0, "too": [1, 2]}, "too: unknown field."),
        ({"op": "move", "index": 0}, "to: must be given."),
        ({"op": "erase", "index": 99}, "There is no point at index 99."),
        (
            {"op": "preset", "name": "moons", "n": 1},
            "The number of points must be at least 2, not 1",
        ),
        ({"op": "set", "values": {"C": "abc"}}, "C: 'abc' is not a number"),
        ({"op": "set", "values": {"kernal": "rbf"}}, "kernal: unknown field."),
        ({"op": "set", "values": {"class_weights": [1, -1]}}, "The weight of class 2 must be a"),
        ({"op": "typed-option", "name": "compare.rank", "text": "abc"}, "'abc' is not a number"),
        ({"op": "set", "values": dict.fromkeys(map(str, range(9000)))}, "at most 2,500"),
        ({"op": "add", "points": [[1, "high", 0]]}, "Point 1: 'high' is not a number"),
        ({"op": "export", "kind": "pdf"}, "There is no export 'pdf'"),
    ],
)
def test_a_refusal_names_the_field_and_the_cause(message, cause):
    assert cause in decode(Engine(Course()).respond([message], 1))["error"]


JUNK = ["x"] * 10_000
SAVED = json.loads(to_json(Course().first_scene))


@pytest.mark.parametrize(
    "check",
    [
        lambda: parse({"op": "add", "points": JUNK}),
        lambda: parse({"op": "project", "features": JUNK[:900]}),
        lambda: Settings().changed({"class_weights": JUNK[:8]}),
        lambda: from_document(SAVED | {"data": SAVED["data"] | {"X": [JUNK] * 10}}),
        lambda: from_document(SAVED | {"projection": {"anchor": JUNK}}),
        lambda: from_document(SAVED | {"pins": [{}] * 3}),
    ],
)
def test_a_list_is_refused_at_its_first_fault(check):
    with pytest.raises(InputError) as refusal:
        check()
    cause = refusal.value
    while not isinstance(cause, ValidationError):
        cause = cause.__cause__
    indices = {part for fault in cause.errors() for part in fault["loc"] if isinstance(part, int)}
    assert indices == {0}


def test_a_control_that_asks_gets_its_own_refusal():
    seen = run(Engine(Course()), {"op": "set", "values": {"C": -1}, "asker": "formula"})
    assert seen["refused"]["asker"] == "formula" and "error" not in seen
