"""What may be typed, how it is read, and that no text does worse than be refused."""

import ast
import math
import random
import re
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest

from svm_core.analysis.homework.algebra import kernel_value
from svm_core.errors import InputError
from svm_core.formula import FormulaError, parse_number, printing, typed_number
from svm_core.formula.exact import Inexact, written
from svm_core.formula.expansion import letters
from svm_core.formula.parser import parse, parse_map
from svm_core.model.kernels import make_kernel

LEAVES = "x1 x2 z1 z2 dot dist dist1 rbf poly linear sigma a c d pi 2 3 0.5 0 1e2".split()  # noqa: SIM905
SHAPES = [
    *(f"({{}} {sign} {{}})" for sign in "+-*/^"),
    *(f"{name}({{}})" for name in ("exp", "log", "sqrt", "abs", "sin", "cos", "tanh", "-")),
    *("{} + {}", "{} * {}", "{} - {}", "min({}, {})", "max({}, {})", "({})^2", "exp(-{})"),
]
PIECES = [*LEAVES, *"+-*/^(),.|_ ²⁻₁½√∞<>'\"[]\\$%{}\n\0ſK٣", "exp", "min", "x", "e", "9" * 30]


def random_formula(rng, depth=3):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(LEAVES)
    return rng.choice(SHAPES).format(*(random_formula(rng, depth - 1) for _ in range(2)))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1/3", 1 / 3), ("2^-5", 1 / 32), ("sqrt(2)", 2**0.5), ("1e+3", 1000), ("−0,5", -0.5),
        ("-2^2", -4), ("2^3^2", 512), ("10⁻³", 0.001), ("2pi", 2 * math.pi), ("2×√4", 4),
        ("max(1,2)", 2), ("1/2/4", 0.125), ("∞", math.inf), (" .5 ", 0.5), ("2**3", 8),
    ],
)  # fmt: skip
def test_numbers(text, value):
    assert parse_number(text) == pytest.approx(value)


@pytest.mark.parametrize("text", ["", "abc", "1/0", "0/0", "9^9^9", "nan", "x1", "1 2", "1,000"])
def test_what_is_no_number(text):
    with pytest.raises(InputError, match=r"not a number|ambiguous"):
        parse_number(text)


def test_only_text_is_read_and_whole_numbers_are_ints():
    assert [repr(typed_number(v)) for v in ("2^3", "1/2", 2.0, None)] == ["8", "0.5", "2.0", "None"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2x₁² − z_2", "2*x1^2 - z2"),
        ("exp(−‖x − z‖² / 2σ²)", "exp(-(dist^2 / (2*sigma^2)))"),
        ("1/2 x1z1", "((1/2)*x1)*z1"),
        ("(1 + x·z)(a<x, z>)", "(1 + dot)*(a*dot)"),
        ("e^-||x-z||_1", "exp(-dist1)"),
        ("RBF + cos(c)", "rbf + cos(c)"),
    ],
)
def test_formulas_are_read_as_people_write_them(typed, meant):
    assert parse(typed, "kernel") == parse(meant, "kernel")


def test_a_map_may_stand_in_brackets():
    assert parse_map("(x1, max(x1, x2))") == parse_map("x1, max(x1, x2)")
    assert len(parse_map("(x1), (x2)")) == 2


@pytest.mark.parametrize(
    ("text", "said", "culprit"),
    [
        ("exp(-dist/sigm)", "not a known name", "sigm"),
        ("exp(-dist", "never closed", "("),
        ("dot + )", "is missing", ")"),
        ("dot)", "closes nothing", ")"),
        ("x₁² 3", "such as *", "3"),
        ("0,5*dot", "decimals take a point", ","),
        ("x - z", "Name one feature", "x"),
        ("exp(-gamma*dist^2)", "sigma", "gamma"),
        ("C*dot", "not a known name", "C"),
        ("__import__('os')", "no meaning", "_"),
        ("min(dot)", "two values", "min"),
        ("1e9999", "too many digits", "1e9999"),
        ("(" * 30 + "1", "at most 20 deep", "("),
        ("1+" * 200 + "1", "120 operations", "+"),
        (" " * 500 + "1", "500 characters", "1"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_pointed_at(text, said, culprit):
    with pytest.raises(FormulaError, match=re.escape(said)) as caught:
        parse(text, "kernel")
    assert text[caught.value.start : caught.value.end] == culprit


def test_a_map_has_no_second_point():
    with pytest.raises(FormulaError, match=r"no z1 \(at character 5\)"):
        parse_map("x1, z1")


def test_any_text_is_either_parsed_or_refused():
    rng, parsed = random.Random(0), 0
    for _ in range(3000):
        text = "".join(rng.choices(PIECES, k=rng.randint(0, 7)))
        if rng.random() < 0.5:  # a good formula, with one piece put in
            good = random_formula(rng, 2)
            at = rng.randint(0, len(good))
            text = good[:at] + rng.choice(PIECES) + good[at:]
        with suppress(InputError):
            parse_number(text)
        for read in (parse_map, lambda text: [parse(text, "kernel")]):
            try:
                trees = read(text)
            except FormulaError as error:
                assert 0 <= error.start <= error.end <= len(text)
                continue
            parsed += 1
            assert read(", ".join(map(printing.plain, trees))) == trees, text
            assert all(
                printing.tex(tree).count("{") == printing.tex(tree).count("}") for tree in trees
            )
    assert parsed > 300


def test_the_script_the_fractions_and_the_rules_agree_with_the_values():
    rng, proven, exact = random.Random(1), 0, 0
    X = np.random.default_rng(0).integers(-8, 9, size=(25, 2)) / 4
    for _ in range(600):
        kernel = make_kernel(f"({random_formula(rng)})", sigma=1.5, degree=2)
        gram = kernel.gram(X, X)
        if not np.abs(gram).max() < 1e12:
            continue
        calls = [n for n in ast.walk(ast.parse(kernel.source)) if isinstance(n, ast.Call)]
        assert all(re.fullmatch(r"np\.\w+|len|sum|zip|k", ast.unparse(n.func)) for n in calls)
        with np.errstate(all="ignore"), suppress(ArithmeticError):  # Python's 1/0 raises
            exec(kernel.source, script := {"np": np})
            assert np.allclose(script["kernel"](X, X), gram, atol=1e-6), kernel.text
        assert np.allclose(gram, gram.T), kernel.text
        if (features := kernel.features(X)) is not None:
            assert np.allclose(features.T @ features, gram), kernel.text
        if kernel.proven:
            proven += 1
            assert np.linalg.eigvalsh(gram)[0] >= -1e-9 * np.abs(gram).max(), kernel.text
        with suppress(Inexact):
            value = kernel_value(kernel, *([*map(Fraction, x)] for x in X[:2]))
            given = kernel.as_given(X[:1], X[1:2]).item()
            assert parse_number(written(value)) == pytest.approx(given, abs=1e-9), kernel.text
            exact += 1
    assert proven > 100 and exact > 100


@pytest.mark.parametrize(
    "text", ["((dot+1)^20)^20", "(((9^20)^20)^20)^20", "1e999*dot", "2^(2^99)"]
)
def test_exact_arithmetic_gives_up_on_what_is_huge(text):
    with pytest.raises(Inexact):
        kernel_value(make_kernel(text), letters(3), letters(3, 3))
