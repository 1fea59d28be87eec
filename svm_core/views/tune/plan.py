"""The search that the options ask for."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

from pydantic import AfterValidator

from svm_core.analysis.evaluation import grids
from svm_core.analysis.evaluation.grids import Axis
from svm_core.errors import InputError
from svm_core.model.spec import Spec
from svm_core.render.searching import sample_of
from svm_core.render.view import Options
from svm_core.scene.snapshot import Snapshot
from svm_core.views.tune.dealing import Dealing

NOTHING = "none"  # on the map's second axis


@dataclass(frozen=True)
class Plan:
    """It leaves out the settings that are searched, so that using a result starts nothing."""

    spec: Spec
    typed: tuple[tuple[str, Axis | None], ...]  # by name; None asks for the usual values
    dealing: Dealing
    curves: bool
    by_test: bool  # the visitor has said that the test points are a validation set

    @classmethod
    def of(cls, options: Options) -> Self:
        training, curves = options.snapshot.training, is_curves(options)
        names = varied(options)
        return cls(
            spec=training.spec.changed(**dict.fromkeys(names, 1)),
            typed=tuple((name, _typed_axis(options, name)) for name in names),
            dealing=Dealing.of(options),
            curves=curves,
            by_test=options.flag("validation") and len(training.test) > 0,
        )

    def axes(self, snapshot: Snapshot) -> list[Axis]:
        training = sample_of(snapshot.training.train)
        return [axis or grids.usual_axis(name, self.spec, training) for name, axis in self.typed]


def is_curves(options: Options) -> bool:
    return options.choice("mode", ["map", "curves"]) == "curves"


def varied(options: Options) -> list[str]:
    """The parameter across and, for a map, the one up."""
    spec = options.snapshot.training.spec
    usual = [*grids.usual_pair(spec), *grids.searchable(spec)]
    if is_curves(options):
        return [options.choice("along", usual)]
    across = options.choice("x", usual)
    up = options.choice("y", [*others(across, usual), NOTHING])
    return [across] if up == NOTHING else [across, up]


def others(name: str, names: list[str]) -> list[str]:
    """σ and γ are one parameter."""
    same = ("sigma", "gamma") if name in ("sigma", "gamma") else (name,)
    return [each for each in names if each not in same]


def typed_text(options: Options, name: str) -> str:
    return str(options.snapshot.scene.options.get(f"{options.slug}.{name}", ""))


def _typed_axis(options: Options, name: str) -> Axis | None:
    """A link may hold anything, so a bad list counts as none."""
    try:
        return grids.typed_axis(name, typed_text(options, name))
    except InputError:
        return None


def values_type(name: str) -> Any:
    return Annotated[str, AfterValidator(lambda text: text and grids.typed_axis(name, text))]
