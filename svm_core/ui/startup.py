"""Compile before the first visitor, so that no click waits for it."""

from functools import cache

from svm_core.numerics import jit, solver
from svm_core.ui.desk import Course
from svm_core.ui.workbench import Workbench


@cache
def warm_up() -> None:
    if not jit.is_cached():
        print("Compiling the solver. This happens once, and takes about half a minute.", flush=True)
    solver.warm_up()
    workbench = Workbench(Course())
    for request in (
        {"op": "preset", "name": "xor"},
        {"op": "preset", "name": "eight"},
        {"op": "options", "values": {"compare.rival": "penalised_bias"}},
    ):
        workbench.respond([request], 0)
        while workbench.delay is not None:
            workbench.advance()
