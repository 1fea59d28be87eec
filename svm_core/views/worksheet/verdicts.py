"""What the page says of an answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from svm_core.analysis.homework.marking import Answer, Condition, Fault, mark_answer
from svm_core.analysis.homework.slips import Slip, find_slip
from svm_core.errors import InputError
from svm_core.model.fit import Fit, Outcome
from svm_core.render.blocks import figure
from svm_core.render.hand_problem import sides_remark
from svm_core.views.worksheet.answers import Sheet

MAX_NAMED = 4  # faults
MARGIN_CONDITIONS = (Condition.IDLE_INSIDE, Condition.FREE_OFF, Condition.SUPPORT_OUTSIDE)
SENTENCES = {
    Condition.NEGATIVE: "α ≥ 0 fails at point {n}, where α = {value}.",
    Condition.OVER_CAP: "α ≤ C fails at point {n}, where α = {value} but its bound is {cap}.",
    Condition.BALANCE: "Σ αy = 0 fails: the sum is {value}.",
    Condition.HARD_MARGIN: "y f(x) ≥ 1 fails at point {n}, where y f(x) = {value}.",
    Condition.IDLE_INSIDE: "Point {n} has α = 0, which needs y f(x) ≥ 1, but that is {value}.",
    Condition.FREE_OFF: "Point {n} has 0 < α < C, which needs y f(x) = 1, but that is {value}.",
    Condition.SUPPORT_OUTSIDE: "Point {n} has α > 0, which needs y f(x) ≤ 1, but that is {value}.",
    Condition.UNMARKED_INSIDE: (
        "Point {n} is unmarked, which needs y f(x) ≥ 1, but that is {value}."
    ),
    Condition.MARKED_OUTSIDE: "Point {n} is marked, which needs y f(x) ≤ 1, but that is {value}.",
    Condition.MARKED_WEIGHTLESS: "Point {n} is marked, but its weight is 0, and so is its α.",
    Condition.UNMARKED_NEEDED: "Point {n} is unmarked, but this answer needs α > 0 there.",
    Condition.NEEDS_NEGATIVE: "α ≥ 0 fails at point {n}: your w needs α = {value} there.",
    Condition.NEEDS_OVER_CAP: "α ≤ C fails at point {n}: your w needs α = {value}, above {cap}.",
    Condition.NO_ALPHA: (
        "w = Σ αy x with Σ αy = 0 fails. No α that the other conditions allow "
        "gives your w from the marked points ({marked})."
    ),
}
SLIPS = {
    Slip.LAST_DIGIT: "Nearly. A last digit is off: round it, or type the fraction.",
    Slip.SIGN_OF_B: "Not yet. Only the sign of b is wrong: on the margin, b = y − ⟨w, x⟩.",
    Slip.OPPOSITE: "Not yet. Every sign is the opposite of what it should be. {sides}",
    Slip.SIGNED_ALPHA: "Not yet. These are the values of α y. No α is negative.",
    Slip.SCALE: (
        "Not yet. The boundary is right, but not its scale: a point on the margin must have "
        "y f(x) = 1 exactly."
    ),
}


@dataclass(frozen=True)
class Verdict:
    tone: str = ""  # "right", "near", "wrong" or nothing
    lines: Sequence[str] = ()
    rows: Sequence[int] = ()  # of the scene, where a condition fails


def verdict(sheet: Sheet, fit: Fit) -> Verdict:
    if fit.outcome is Outcome.NOT_SEPARABLE:
        return Verdict("", ["No answer can pass: no boundary splits these classes without slack."])
    try:
        answer = sheet.answer()
    except InputError as error:
        return Verdict("", [str(error)])
    marks = mark_answer(answer, fit)
    if not marks.faults:
        with_b = "" if answer.b else f", with b = {figure(marks.b)}"
        return Verdict("right", [f"Right. Every optimality condition holds{with_b}."])
    if slip := find_slip(answer, fit):
        said = SLIPS[slip].format(sides=sides_remark(sheet.snapshot))
        return Verdict("near" if slip is Slip.LAST_DIGIT else "wrong", [said])
    lines = ["Not yet."]
    if answer.b is None and marks.faults[0].condition in MARGIN_CONDITIONS:
        lines = [f"Not yet. Your α gives b = {figure(marks.b)}, and then:"]
    lines += [_sentence(fault, sheet, fit) for fault in marks.faults[:MAX_NAMED]]
    if len(marks.faults) > MAX_NAMED:
        lines.append(f"The table marks {len(marks.faults) - MAX_NAMED} more.")
    if _is_coarse(answer):
        lines.append("If you rounded, give more digits.")
    rows = {sheet.rows[fault.row] for fault in marks.faults if fault.row is not None}
    return Verdict("wrong", lines, sorted(rows))


def _sentence(fault: Fault, sheet: Sheet, fit: Fit) -> str:
    row = fault.row or 0
    marked = [
        str(n + 1) for n, is_marked in zip(sheet.rows, sheet.marked, strict=True) if is_marked
    ]
    cap = float(fit.caps[row])
    # A value that only just breaks its condition must not be written as one that meets it.
    digits = 8 if figure(fault.value) in ("1", figure(cap)) else 4
    return SENTENCES[fault.condition].format(
        n=sheet.rows[row] + 1,
        value=figure(fault.value, digits),
        cap=figure(cap),
        marked=", ".join(marked) or "none",
    )


def _is_coarse(answer: Answer) -> bool:
    """Whether it has a decimal of one significant digit."""
    return any(0 < abs(each.value) < 20 * each.rounding for each in (*answer.w, *answer.alpha))
