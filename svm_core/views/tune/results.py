"""What a plan's searches have found so far."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from svm_core.analysis.evaluation.choosing import best_cell, simplest_cell
from svm_core.analysis.evaluation.search import SEEN, Cell, Search, Table
from svm_core.analysis.evaluation.validation import Folds, Split
from svm_core.render.searching import digest, remembered, sample_of
from svm_core.scene.snapshot import Snapshot
from svm_core.views.tune.dealing import losses_for
from svm_core.views.tune.plan import Plan

FOLDED, TRAINING, TEST, VALIDATION = "Cross-validation", "Training", "Test", "Validation"


@dataclass(frozen=True, eq=False)
class Searches:
    """``whole`` has the fits that using a cell gives, scored on the training and test points."""

    plan: Plan
    folds: Folds
    folded: Search | None
    whole: Search | None

    @classmethod
    def of(cls, plan: Plan, snapshot: Snapshot, folds: Folds) -> Self:
        spec, axes, rows = plan.spec, plan.axes(snapshot), snapshot.training
        losses, folded, whole = losses_for(spec, folds), None, None
        if plan.curves or not plan.by_test:
            search = Search(spec, folds, axes, losses=losses)
            folded = remembered(search, digest(rows.train), plan.dealing)
        if plan.curves or plan.by_test:
            splits = [Split.of(sample_of(rows.train), sample_of(rows.test))]
            search = Search(spec, splits, axes, losses=losses, scores_seen=plan.curves)
            whole = remembered(search, digest(rows.train), digest(rows.test))
        return cls(plan, folds, folded, whole)

    @property
    def all(self) -> list[Search]:
        """The one that decides comes first."""
        both = (self.whole, self.folded) if self.plan.by_test else (self.folded, self.whole)
        return [search for search in both if search]

    def results(self) -> "Results":
        findings = {loss: self._findings(loss) for loss in self.all[0].losses}
        done, fits = sum(each.done for each in self.all), sum(each.fits for each in self.all)
        return Results(self, findings, done, fits)

    def _findings(self, loss: str) -> "Findings":
        tables, by_test = {}, self.plan.by_test
        if self.whole and self.plan.curves:
            tables[TRAINING] = self.whole.table(loss, SEEN)
        if self.folded:
            tables[FOLDED] = self.folded.table(loss)
        if self.whole and len(self.whole.splits[0].held):
            tables[VALIDATION if by_test else TEST] = self.whole.table(loss)
        source = VALIDATION if by_test else FOLDED
        chosen: dict[str, Cell | None] = {}
        if self.plan.spec.task.supervised:  # otherwise the widest region always leaves out least
            best = chosen["best"] = best_cell(tables[source].loss)
            if not by_test:
                chosen["simplest"] = best and simplest_cell(self.all[0], tables[source], best)
        return Findings(tables, source, chosen)


@dataclass(frozen=True, eq=False)
class Findings:
    """By one loss."""

    tables: Mapping[str, Table]  # by the rows that they score
    source: str  # the one that decides
    chosen: Mapping[str, Cell | None]  # "best" and "simplest", as far as they apply

    @property
    def best(self) -> Cell | None:
        return self.chosen.get("best")

    @property
    def marked(self) -> list[tuple[str, Cell]]:
        """Each chosen cell once, with its title. The best comes first."""
        if self.best and self.best == self.chosen.get("simplest"):
            return [("Best and simplest", self.best)]
        return [(which.title(), cell) for which, cell in self.chosen.items() if cell]

    @property
    def deciding(self) -> Table:
        return self.tables[self.source]


@dataclass(frozen=True, eq=False)
class Results:
    searches: Searches
    findings: Mapping[str, Findings]  # by loss
    done: int
    fits: int
