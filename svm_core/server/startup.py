"""Compile before the first visitor, so that no click waits for it."""

from functools import cache

from svm_core.engine.editor import Course
from svm_core.engine.engine import Engine
from svm_core.model import training
from svm_core.solver import jit

# Between them these reach the compiled code that a fit alone does not.
TOUR = (
    {"op": "preset", "name": "xor"},
    {"op": "preset", "name": "nine"},
    {"op": "options", "values": {"compare.rival": "penalised_bias"}},
    {"op": "view", "view": "solver"},
)


@cache
def warm_up() -> None:
    with jit.announce_compiling():
        training.warm_up()
        engine = Engine(Course())
        for request in TOUR:
            engine.respond([request], 0)
            while engine.delay is not None:
                engine.advance()
