from svm_core.solver.ascent.pairs import *  # noqa: F403
