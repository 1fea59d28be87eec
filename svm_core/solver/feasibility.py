from svm_core.solver.ascent.feasibility import *  # noqa: F403
