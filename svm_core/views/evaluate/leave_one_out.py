"""Each training point, as predicted by a fit of all the others."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from svm_core.analysis.evaluation.search import Search
from svm_core.analysis.evaluation.validation import Folds
from svm_core.render import phrases, searching
from svm_core.render.blocks import Facts, Note
from svm_core.render.phrases import percent
from svm_core.render.scores import loss_name, loss_text
from svm_core.render.view import Drawing, Options, Studied
from svm_core.scene.snapshot import Snapshot


@dataclass(frozen=True)
class LeftOut:
    loss: float = math.nan  # NaN until all is done, and infinite if a fit was not solved
    done: int = 0
    fits: int = 0


def count(snapshot: Snapshot) -> int:
    return int((searching.sample_of(snapshot.training.train).weights > 0).sum())


def study(snapshot: Snapshot, options: Options) -> Iterator[LeftOut | None]:
    spec, rows = snapshot.training.spec, snapshot.training.train
    folds = Folds(spec, searching.sample_of(rows), count(snapshot))
    search = searching.remembered(Search(spec, folds), searching.digest(rows), "leave one out")

    def frame() -> LeftOut:
        return LeftOut(float(search.table().loss), search.done, search.fits)

    return searching.frames([search], options.flag("stopped"), frame)


def draw(snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
    predictor, training = snapshot.predictor, snapshot.training
    assert predictor is not None
    if count(snapshot) < 2:
        return Drawing([Note("Leaving one out needs two points.")])
    spec, left_out = training.spec, studied.value or LeftOut()
    name = loss_name(spec.task)
    facts = [(f"Leave-one-out {name}", loss_text(spec.task, left_out.loss))]
    numbers, sentences = {}, ["Leave one point out, fit again, and predict it."]
    if spec.task.has_classes and predictor.certified:
        numbers["loo_bound"] = len(predictor.support) / count(snapshot)
        at_most = "≤ " if spec.ignores_idle_rows else ""
        facts.append((f"{at_most}Support vectors / N", percent(numbers["loo_bound"])))
        sentences.append(
            "Only a support vector can be missed."
            if spec.ignores_idle_rows
            else "Each fit has its own scaling, weights or C, so the bound holds only roughly."
        )
    if spec.task.has_classes and math.isfinite(left_out.loss) and not studied.stale:
        numbers["loo_error"] = left_out.loss
    if len(training.test):
        tested = spec.task.score(training.test.target, training.test_predicted)
        facts.append((f"Test {name}", loss_text(spec.task, tested.loss)))
    if math.isinf(left_out.loss):
        sentences.append("Some of those fits were refused or not solved, so the result is unknown.")
    blocks = [
        Facts(facts, studied.stale),
        *searching.progress(left_out.done, left_out.fits, options.flag("stopped")),
        *phrases.remarks(*sentences),
    ]
    return Drawing(blocks, numbers=numbers)
