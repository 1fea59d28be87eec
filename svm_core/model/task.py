from svm_core.model.fit import fit_of
from svm_core.model.instance import Instance
from svm_core.solver.problem import Problem


class Task:  # type: ignore
    def __init__(self, formulation, kernel, X, y, weights):  # type: ignore
        self.it = Instance(formulation=formulation, kernel=kernel, X=X, y=y, sample_weight=weights)

    def problem(self):  # type: ignore
        it = self.it
        return Problem(it.formulation.program(it.y, it.sample_weight), it.kernel, it.X)

    def fit(self, solution, outcome):  # type: ignore
        return fit_of(self.it, solution, outcome)
