from svm_core.solver.program import EPSILON as EPSILON
