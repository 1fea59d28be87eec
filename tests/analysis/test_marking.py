"""Marking by the KKT conditions: every optimum passes, and nothing else."""

import numpy as np
import pytest

from svm_core.analysis.homework.marking import Answer, Condition, mark_answer
from svm_core.analysis.homework.typed import Typed, parse_typed
from svm_core.errors import InputError
from svm_core.model.kernels import RBF
from tests.analysis.hand_problems import EIGHT, NINE, SQUARE, extreme_alpha, fitted, grid_fit


def faults(fit, marked, w="", alpha="", b=None):
    """Points are counted from 1, as on the page."""
    answer = Answer(
        marked=np.isin(1 + np.arange(len(fit.y)), marked),
        w=[*map(parse_typed, w.split())],
        alpha=[*map(parse_typed, alpha.split())],
        b=b and parse_typed(b),
    )
    found = mark_answer(answer, fit).faults
    return [(each.condition.name, None if each.row is None else each.row + 1) for each in found]


@pytest.mark.parametrize(
    ("text", "value", "rounding"),
    [
        ("1/4", 0.25, 0),
        (" − 1 / 2 ", -0.5, 0),
        ("+2", 2, 0),
        ("¼", 0.25, 0),
        ("-1½", -1.5, 0),
        ("2 3/5", 2.6, 0),
        ("0,250", 0.25, 0.0005),
        (".33", 0.33, 0.005),
        ("2.5E-3", 0.0025, 0.00005),
    ],
)
def test_numbers_as_typed(text, value, rounding):
    typed = parse_typed(text)
    assert (typed.value, typed.rounding) == pytest.approx((value, rounding))


@pytest.mark.parametrize("text", ["", "x", "1/0", "1 2", "1,500", "nan", "1e999", "1//2", "1-"])
def test_what_is_no_number_is_refused(text):
    with pytest.raises(InputError, match=r"not a number|ambiguous"):
        parse_typed(text)


@pytest.mark.parametrize(
    ("marked", "given", "expected"),
    [
        ([1, 2, 5], {"w": "1 0", "b": "-2"}, []),
        ([1, 2, 5], {"w": "1.0 0.0", "b": "-2.0"}, []),
        ([1, 2, 5], {"w": "1.0 0.0", "b": "-2.1"},
         [("HARD_MARGIN", 1), ("HARD_MARGIN", 2), ("MARKED_OUTSIDE", 5)]),
        ([1, 2, 5], {"w": "2 0", "b": "-4"}, [("MARKED_OUTSIDE", n) for n in (1, 2, 5)]),
        ([1, 5], {"w": "1 0", "b": "-2"}, [("UNMARKED_NEEDED", 2)]),
        ([1, 2], {"w": "2 0", "b": "-5"}, [("NO_ALPHA", None)]),
        ([2, 5], {"w": "4/3 2/3", "b": "-7/3"}, [("NO_ALPHA", None)]),
        ([1, 2, 5], {"alpha": "1/4 1/4 0 0 1/2 0 0 0"}, []),
        ([1, 2, 5], {"alpha": "0.25 .25 0 0 0.5 0 0 0", "b": "-2"}, []),
        ([1, 2, 5], {"alpha": "1/4 1/4 0 0 1/4 0 0 0"}, [("BALANCE", None)]),
        ([1, 2, 5], {"alpha": "3/4 -1/4 0 0 1/2 0 0 0"}, [("NEGATIVE", 2)]),
        ([1, 2, 5], {"alpha": "1/2 1/2 0 0 1 0 0 0"}, [("SUPPORT_OUTSIDE", 5)]),
        ([1, 5], {"alpha": "2/5 0 0 0 2/5 0 0 0"}, [("IDLE_INSIDE", 2)]),
        ([1, 2], {"alpha": "1/4 1/4 0 0 1/2 0 0 0"}, [("UNMARKED_NEEDED", 5)]),
        ([1, 2, 3, 5], {"alpha": "1/4 1/4 0 0 1/2 0 0 0"}, [("MARKED_OUTSIDE", 3)]),
    ],
)  # fmt: skip
def test_answers_to_the_eight(marked, given, expected):
    assert faults(fitted(EIGHT), marked, **given) == expected


def test_a_wrong_set_of_support_vectors_is_caught_by_the_alpha_that_it_needs():
    points = [(0, 0, -1), (2, 0, 1), (3, 1, 1)]
    assert faults(fitted(points), [1, 2, 3], w="1 -1", b="-1") == [("NEEDS_NEGATIVE", 3)]
    assert faults(fitted(EIGHT, 0.3), [1, 2, 5], w="1 0", b="-2") == [("NEEDS_OVER_CAP", 5)]
    assert faults(fitted(NINE, 10), [1, 2, 5], w="1 0", b="-2") == [("UNMARKED_INSIDE", 9)]


@pytest.mark.parametrize("alpha", ["1/4 1/4 1/4 1/4", "1/2 0 1/2 0", "0.17 0.33 0.17 0.33"])
def test_any_of_many_alphas_passes(alpha):
    assert faults(fitted(SQUARE), [1, 2, 3, 4], alpha=alpha) == []


def test_any_of_many_intercepts_passes():
    fit = fitted([(0, 0, -1), (1, 0, 1)], C=0.5)
    passes = [not faults(fit, [1, 2], w="1/2 0", b=b) for b in ("-1.1", "-1", "0", "1/2", "0.6")]
    assert passes == [False, True, True, True, False]


def test_rounding_is_allowed_for_but_hides_no_mistake():
    fit = fitted([(0, 0, -1), (6, 0, 1)])
    passes = [not faults(fit, [1, 2], w=f"{w} 0", b="-1") for w in ("0.33", "0.34", "0.3", "0.0")]
    assert passes == [True, False, False, False]
    gaussian = fitted([(0, 0, -1), (1, 0, 1)], kernel=RBF(1.0))  # alpha = 1 / (1 − exp(−1/2))
    assert faults(gaussian, [1, 2], alpha="2.54 2.54", b="0") == []
    assert faults(gaussian, [1, 2], alpha="2.55 2.55", b="0") != []


@pytest.mark.parametrize("seed", range(60))
def test_every_optimum_passes_even_rounded_and_a_neighbour_fails(seed):
    fit, random = grid_fit(seed), np.random.default_rng(seed)
    alpha = extreme_alpha(fit, random.normal(size=len(fit.y)))
    alpha[alpha < 1e-7] = 0
    marked, b = 1 + np.flatnonzero(alpha), f"{fit.intercept:.3f}"

    def written(values):
        return " ".join(f"{value:.4f}" for value in values)

    assert faults(fit, marked, alpha=written(alpha), b=b) == []
    assert faults(fit, marked, alpha=written(alpha)) == []
    assert faults(fit, marked, w=written(fit.weights), b=b) == []
    assert faults(fit, marked, alpha=written(0.9 * alpha)) != []
    assert faults(fit, marked, w=written(fit.weights + 0.002), b=b) != []


def test_a_fault_carries_the_number_that_breaks_the_condition():
    answer = Answer(np.arange(8) < 0, w=[Typed(1), Typed(0)], b=Typed(-1.5))
    (fault,) = mark_answer(answer, fitted(EIGHT)).faults
    assert (fault.condition, fault.row, fault.value) == (
        Condition.HARD_MARGIN,
        4,
        pytest.approx(0.5),
    )
