"""Formulas: the chapter on one page, with the current values."""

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


class Formulas(MachineView):
    slug, title = "formulas", "Formulas"

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        settings, fit, numbers = snapshot.scene.settings, snapshot.fit, fit_numbers(snapshot)
        kernel = rf"k(x, z) = {settings.make_kernel().tex}"
        primal = "Hard margin (12.18, 12.19)" if settings.hard else "Soft margin (12.26, 12.28)"
        sections = {
            "Classifier: the sign of f (12.2)": [LINE if linear.is_linear(snapshot) else EXPANSION],
            "Kernel, ⟨φ(x), φ(z)⟩ (12.52)": [kernel],
            "Margin (12.14)": [r"r = 1/\|w\| = 1/$norm = $margin"],
            primal: HARD if settings.hard else SOFT,
            "Dual (12.38, 12.41)": DUAL,
            "KKT cases": [KKT],
            "Closest hull points, if apart (12.46, 12.47)": [HULLS],
        }
        # Without this, a dash or an unfinished value would pass for the optimum's.
        blocks: list[Block] = [] if fit else list(without_fit(snapshot).blocks)
        for heading, formulas in sections.items():
            blocks.append(Note(heading, "heading"))
            blocks += [Formula(r"\textstyle " + fill(tex, numbers, tex=True)) for tex in formulas]
        source = "Equations of Mathematics for Machine Learning."
        source += " Values are in standardised units." * settings.standardize
        return Drawing([*blocks, phrases.at_optimum(fit, source) if fit else Note(source)])


VIEW = Formulas()
