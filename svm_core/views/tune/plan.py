"""The search that the options ask for."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from svm_core.analysis.evaluation.search import (
    BANDWIDTHS,
    NUS,
    PRICES,
    Search,
    in_units_of,
    price_name,
)
from svm_core.analysis.evaluation.validation import Sample
from svm_core.model.kernels import RBF
from svm_core.model.spec import Spec
from svm_core.render.view import Options
from svm_core.scene.snapshot import Rows, Snapshot
from svm_core.views.tune import grid

MODES = {"map": "Map of settings", "curves": "Curves", "held_out": "Held-out points"}
ALONG = ("C", "sigma")  # under the ν models, "C" means ν


def sample_of(rows: Rows) -> Sample:
    weights = np.ones(len(rows)) if rows.weights is None else rows.weights
    return Sample(rows.X, rows.target, weights)


@dataclass(frozen=True)
class Plan:
    """It leaves out the settings that are searched, so that adopting a result starts nothing."""

    spec: Spec
    varied: tuple[str, ...]  # the parameters' names: across, and for a map with σ, up
    typed: tuple[tuple[float, ...], ...]  # the values of each; none asks for the usual ones
    curves: bool
    by_test: bool  # the visitor has said that the test points are a validation set

    @classmethod
    def of(cls, options: Options) -> Self:
        training = options.snapshot.training
        spec, curves = training.spec, options.choice("mode", [*MODES]) == "curves"
        price = price_name(spec)
        varied = (price, "sigma") if isinstance(spec.kernel, RBF) else (price,)
        if curves:
            varied = varied[-1:] if options.choice("along", ALONG) == "sigma" else varied[:1]
        if price in varied:
            unset: dict[str, Any] = {price: 1.0}
            spec = replace(spec, formulation=replace(spec.formulation, **unset))
        return cls(
            spec=replace(spec, kernel=RBF()) if "sigma" in varied else spec,
            varied=varied,
            typed=tuple(grid.typed(options, name) for name in varied),
            curves=curves,
            by_test=options.flag("validation") and len(training.test) > 0,
        )

    def search(self, snapshot: Snapshot) -> Search:
        training = sample_of(snapshot.training.train)
        training = training[training.weights > 0]
        values = {
            name: typed or _usual(name, snapshot, training)
            for name, typed in zip(self.varied, self.typed, strict=True)
        }
        price = price_name(self.spec)
        return Search(
            self.spec,
            training,
            sample_of(snapshot.training.test),
            prices=values.get(price, (getattr(self.spec.formulation, price),)),
            sigmas=values.get("sigma"),
            folded=self.curves or not self.by_test,
            whole=self.curves or self.by_test,
        )


def _usual(name: str, snapshot: Snapshot, training: Sample) -> tuple[float, ...]:
    if name == "sigma":
        return in_units_of(snapshot.scaling.apply(training.X), BANDWIDTHS)
    if name == "nu":
        return NUS
    # Under regression C is in the target's units.
    numeric = snapshot.training.spec.task == "regression"
    return in_units_of(training.target.astype(float), PRICES) if numeric else PRICES
