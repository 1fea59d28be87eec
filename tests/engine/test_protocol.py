import pytest

from svm_core.engine import protocol
from svm_core.engine.editor import Course
from svm_core.engine.engine import Engine
from svm_core.scene.request import REQUESTS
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
        assert protocol.traits()["greet"]["quiet"]
    finally:
        del REQUESTS["greet"]


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({"op": "move", "index": 0, "too": [1, 2]}, "too: unknown field."),
        ({"op": "move", "index": 0}, "to: must be given."),
        ({"op": "erase", "index": 99}, "There is no point at index 99."),
        ({"op": "preset", "name": "moons", "n": 1}, "The number of points: must be greater"),
        ({"op": "set", "values": {"C": "abc"}}, "C must be a positive number"),
        ({"op": "set", "values": {"kernal": "rbf"}}, "kernal: unknown field."),
        ({"op": "export", "kind": "pdf"}, "There is no export 'pdf'"),
    ],
)
def test_a_refusal_names_the_field_and_the_cause(message, cause):
    assert cause in decode(Engine(Course()).respond([message], 1))["error"]
