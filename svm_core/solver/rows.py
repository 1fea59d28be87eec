from svm_core.solver.matrix.rows import *  # noqa: F403
