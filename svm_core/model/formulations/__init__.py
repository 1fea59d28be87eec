"""The SVMs. Each states its dual as the solver's program, and reads its f from the solution."""

from svm_core.model.formulations.classifiers import CSVC, InfeasibleNu, NuSVC
from svm_core.model.formulations.one_class import OneClass
from svm_core.model.formulations.record import ROUNDING, Ability, Formulation
from svm_core.model.formulations.regressors import SVR, NuSVR

__all__ = [
    "CSVC", "FORMULATIONS", "ROUNDING", "SVR", "Ability", "Formulation", "InfeasibleNu", "NuSVC",
    "NuSVR", "OneClass", "models_that",
]  # fmt: skip

FORMULATIONS: dict[str, type[Formulation]] = {
    kind.name: kind for kind in (CSVC, NuSVC, SVR, NuSVR, OneClass)
}


def models_that(needs: Ability) -> list[type[Formulation]]:
    return [kind for kind in FORMULATIONS.values() if kind.can(needs)]
