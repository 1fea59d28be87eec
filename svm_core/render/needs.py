"""What a view may need of a scene. A view lists its needs, and ``obstacle`` alone checks them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from svm_core.model.formulations import Ability, Formulation, models_that
from svm_core.scene.snapshot import Snapshot


@dataclass(frozen=True)
class Need:
    met: Callable[[Snapshot], bool]  # asked of every view at rest, so it must be quick
    wanted: str  # what follows "This view needs"


def obstacle(needs: Iterable[Need], snapshot: Snapshot, who: str = "This view") -> str:
    """Why something with these needs does not apply to the scene, if so."""
    unmet = next((need for need in needs if not need.met(snapshot)), None)
    return f"{who} does not apply here: it needs {unmet.wanted}." if unmet else ""


def model(suits: Callable[[Formulation], bool], wanted: str) -> Need:
    return Need(lambda snapshot: suits(snapshot.training.spec.formulation), wanted)


def ability(needed: Ability) -> Need:
    titles = " or the ".join(record.title for record in models_that(needed))
    return model(lambda formulation: formulation.can(needed), f"the {titles}")


def _weighs_equally(snapshot: Snapshot) -> bool:
    training = snapshot.training
    return training.train.weights is None and training.spec.class_weight is None


C_SVM = ability(Ability.HINGE)
CLASSES = ability(Ability.MARGINS)
PLANE = Need(lambda snapshot: snapshot.planar, "a fit on just the two axes' features")
SLICE = Need(
    lambda snapshot: snapshot.scene.projection.picture == "slice", "the slice, not the scores"
)
EQUAL_WEIGHTS = Need(_weighs_equally, "points without weights")
