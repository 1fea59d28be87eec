"""The dual solver. docs/solver.md explains how its parts work together."""

from svm_core.numerics.solver.driver import TOLERANCE, solve, solve_steps, warm_up

__all__ = ["TOLERANCE", "solve", "solve_steps", "warm_up"]
