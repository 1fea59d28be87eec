"""Compile before the first visitor, so that no click waits for it."""

from functools import cache

from svm_core.numerics import jit, solver
from svm_core.ui.desk import Course
from svm_core.ui.workbench import Workbench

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
        solver.warm_up()
        workbench = Workbench(Course())
        for request in TOUR:
            workbench.respond([request], 0)
            while workbench.delay is not None:
                workbench.advance()
