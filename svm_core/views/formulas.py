"""Formulas: the model on one page, with the current values."""

from svm_core.model.fit import Outcome
from svm_core.render import linear, phrases
from svm_core.render.blocks import Block, Formula, Note
from svm_core.render.live_numbers import fill, fit_numbers
from svm_core.render.view import Drawing, MachineView, Options, Studied, without_fit
from svm_core.scene.snapshot import Snapshot

LINE = r"f(x) = $w1\,x_1 + $w2\,x_2 + $b"
EXPANSION = r"f(x) = \sum \alpha_n y_n k(x_n, x) + $b"
# With no length for w, these would have nothing to say.
NEEDS_NORM = ("$norm", "$primal")


class Formulas(MachineView):
    slug, title = "formulas", "Formulas"
    summary = "The problem and its solution, written out"

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        spec, fit = snapshot.training.spec, snapshot.fit
        numbers = fit_numbers(snapshot, of_the_machine=True)
        kernel, model = fit.kernel if fit else spec.kernel, spec.formulation
        is_line = linear.is_linear(snapshot) and snapshot.X.shape[1] == 2
        sheet = model.sheet(LINE if is_line else EXPANSION, rf"k(x, z) = {kernel.tex}")
        # Without this, a dash or an unfinished value would pass for the optimum's.
        blocks: list[Block] = [] if fit else list(without_fit(snapshot).blocks)
        for heading, formulas in sheet.items():
            if kernel.convex or not any(name in formulas[0] for name in NEEDS_NORM):
                blocks.append(Note(heading, "heading"))
                filled = [fill(tex, numbers, tex=True) for tex in formulas]
                blocks += [Formula(rf"\textstyle {tex}") for tex in filled]
        remarks = []
        if model.source:
            remarks.append(f"Equations of {model.source}.")
        if spec.scaler:
            remarks.append(f"Values are in {spec.scaler.units} units.")
        if fit and (fit.sample_weight != 1).any():
            remarks.append("Each point's weight multiplies its ξ, its cap on α and its share.")
        if fit and fit.outcome is not Outcome.SOLVED:
            return Drawing([*blocks, Note(fit.message, "warning")])
        return Drawing([*blocks, *phrases.remarks(*remarks)])


VIEW = Formulas()
