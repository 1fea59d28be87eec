import numpy as np

from svm_core.model.formulations import CSVC
from svm_core.solver.problem import Problem


def classifier(X, y, kernel, C):
    return Problem(CSVC(C).program(y, np.ones(len(y))), kernel, X)
