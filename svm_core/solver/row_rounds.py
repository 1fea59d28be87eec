from svm_core.solver.ascent.row_rounds import *  # noqa: F403
