"""Formulas: the model on one page, with the current values."""

from collections.abc import Mapping, Sequence

from svm_core.model.fit import Outcome
from svm_core.model.formulations import FORMULATIONS
from svm_core.render import linear, phrases
from svm_core.render.blocks import Block, Formula, Note
from svm_core.render.live_numbers import fill, fit_numbers
from svm_core.render.view import Drawing, MachineView, Options, Studied, without_fit
from svm_core.scene.snapshot import Snapshot

LINE = r"f(x) = $w1\,x_1 + $w2\,x_2 + $b"
EXPANSION = r"f(x) = \sum \alpha_n y_n k(x_n, x) + $b"
HARD = (r"\min\ \tfrac12 \|w\|^2 = $primal", r"y_n f(x_n) \ge 1")
SOFT = (
    r"\min\ \tfrac12 \|w\|^2 + C \sum \xi_n = $primal",
    r"\xi_n = \max\{0, 1 - y_n f(x_n)\}, \quad \sum \xi_n = $sum_slack",
)
DUAL = (
    r"\max\ \sum \alpha_n - \tfrac12 \|w\|^2 = $dual",
    r"\sum \alpha_n y_n = 0, \quad 0 \le \alpha_n \le C = $C",
    r"w = \sum \alpha_n y_n \phi(x_n), \quad \sum \alpha_n = $sum_alpha",
)
HULLS = r"w_\text{hard} = 2(c - d)/\|c - d\|^2, \quad r = \tfrac12 \|c - d\|"
KKT = (
    r"\begin{array}{ccc} \alpha = 0 & 0 < \alpha < C & \alpha = C \\"
    r"y f \ge 1 & y f = 1 & y f \le 1 \\"
    r"$n_idle \text{ idle} & $n_free \text{ free} & $n_bound \text{ bound} \end{array}"
)
NU = (
    r"\min\ \tfrac12 \|w\|^2 - \nu \rho + \tfrac1N \sum \xi_n",
    r"y_n f(x_n) \ge \rho - \xi_n, \quad \xi_n \ge 0",
)
NU_BOUNDS = r"$bound_share \le \nu = $nu \le $support_share"
REGRESSION = {
    "Prediction": [r"f(x) = \sum \beta_n k(x_n, x) + $b"],
    "The tube": [
        r"\min\ \tfrac12 \|w\|^2 + C \sum \xi_n = $primal",
        r"\xi_n = \max\{0, |y_n - f(x_n)| - $epsilon\}",
    ],
    "Dual": [
        r"\max\ \sum (y_n \beta_n - \varepsilon |\beta_n|) - \tfrac12 \|w\|^2",
        r"= $dual, \quad w = \sum \beta_n \phi(x_n)",
        r"\sum \beta_n = 0, \quad \alpha_n = |\beta_n| \le C = $C",
    ],
}
ONE_CLASS = {
    "Normal where f ≥ 0": [r"f(x) = \sum \alpha_n k(x_n, x) + $b"],
    "Dual": [
        r"\min\ \tfrac12 \|w\|^2, \quad w = \sum \alpha_n \phi(x_n)",
        r"0 \le \alpha_n \le 1, \quad \sum \alpha_n = \nu N = $sum_alpha",
    ],
}
SHARES = "Bound ≤ ν ≤ support vectors"
# With no length for w, these would have nothing to say.
NEEDS_NORM = ("$norm", "$primal")


class Formulas(MachineView):
    slug, title = "formulas", "Formulas"
    summary = "The problem and its solution, written out"
    models, takes_weights = tuple(FORMULATIONS), True

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        settings, fit = snapshot.scene.settings, snapshot.fit
        numbers = fit_numbers(snapshot, of_the_machine=True)
        kernel = snapshot.training.spec.kernel
        # Without this, a dash or an unfinished value would pass for the optimum's.
        blocks: list[Block] = [] if fit else list(without_fit(snapshot).blocks)
        for heading, formulas in _sections(snapshot, rf"k(x, z) = {kernel.tex}").items():
            if kernel.convex or not any(name in formulas[0] for name in NEEDS_NORM):
                blocks.append(Note(heading, "heading"))
                filled = [fill(tex, numbers, tex=True) for tex in formulas]
                blocks += [Formula(rf"\textstyle {tex}") for tex in filled]
        remarks = []
        if settings.model == "svc":
            remarks.append("Equations of Mathematics for Machine Learning.")
        if settings.standardize:
            remarks.append("Values are in standardised units.")
        if fit and (fit.sample_weight != 1).any():
            remarks.append("Each point's weight multiplies its ξ, its cap on α and its share.")
        if fit and fit.outcome is not Outcome.SOLVED:
            return Drawing([*blocks, Note(fit.message, "warning")])
        return Drawing([*blocks, *phrases.remarks(*remarks)])


def _sections(snapshot: Snapshot, kernel: str) -> Mapping[str, Sequence[str]]:
    settings = snapshot.scene.settings
    if settings.model == "svr":
        return {**REGRESSION, "Kernel": [kernel]}
    if settings.model == "one-class":
        return {**ONE_CLASS, SHARES: [NU_BOUNDS], "Kernel": [kernel]}
    is_line = linear.is_linear(snapshot) and len(snapshot.scene.inputs) == 2
    classifier = [LINE if is_line else EXPANSION]
    if settings.model == "nu":
        return {
            "The ν-SVM": NU,
            SHARES: [NU_BOUNDS],
            "Divided by ρ, it is the C-SVM": [r"C = 1/N\rho = $equivalent_c", *classifier],
            "Kernel": [kernel],
        }
    primal = "Hard margin (12.18, 12.19)" if settings.hard else "Soft margin (12.26, 12.28)"
    return {
        "Classifier: the sign of f (12.2)": classifier,
        "Kernel, ⟨φ(x), φ(z)⟩ (12.52)": [kernel],
        "Margin (12.14)": [r"r = 1/\|w\| = 1/$norm = $margin"],
        primal: HARD if settings.hard else SOFT,
        "Dual (12.38, 12.41)": DUAL,
        "KKT cases": [KKT],
        "Closest hull points, if apart (12.46, 12.47)": [HULLS],
    }


VIEW = Formulas()
