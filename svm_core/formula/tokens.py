"""Text as people type or paste it, cut into numbers, names and signs."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from svm_core.errors import InputError
from svm_core.formula.tree import CONSTANTS, FUNCTIONS, PAIRS, SLIDERS, TERMS

MAX_LENGTH = 500
# One character for one, so that a token's place is its place in what was typed.
PLAIN = str.maketrans("−–×·⋅∙÷⁄[]₀₁₂₃₄₅₆₇₈₉⟨⟩", "--****//()0123456789<>")
RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
ALIASES = {"σ": "sigma", "π": "pi", "∞": "inf", "infinity": "inf", "ln": "log", "**": "^"}
ADVICE = {"|": "; write abs(…)"} | dict.fromkeys(("gamma", "γ"), "; write 1/(2 sigma^2)")
WORDS = sorted([*FUNCTIONS, *CONSTANTS, *SLIDERS, *PAIRS, *TERMS, "ln", "infinity"], key=len)
WORD = "|".join([r"[xz]_?[1-9][0-9]{0,3}", *reversed(WORDS), "[xz]"])
TOKEN = re.compile(
    r"(?P<space>\s+)"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?)"
    r"|(?P<dot><\s*x\s*,\s*z\s*>|x\s*[*.]\s*z(?![_0-9]))"
    r"|(?P<dist>(?:‖|\|\|?)\s*x\s*-\s*z\s*(?:‖|\|\|?)(?:_?[12])?)"
    r"|(?P<words>[a-z][a-z0-9_]*)"
    r"|(?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    r"|(?P<vulgar>[¼-¾⅐-⅞])"
    r"|(?P<name>[σπ∞])"
    r"|(?P<sign>\*\*|[-+*/^(),√])",
    re.IGNORECASE | re.ASCII,
)


class FormulaError(InputError):
    """A mistake, and the characters at which it stands."""

    def __init__(self, reason: str, start: int = 0, end: int = 0) -> None:
        super().__init__(reason, start, end)
        self.reason, self.start, self.end = reason, start, end

    def __str__(self) -> str:
        return f"{self.reason} (at character {self.start + 1})."


@dataclass(frozen=True)
class Token:
    kind: str  # "number", "name", "sign" or "end"
    text: str
    start: int
    end: int


def tokens(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"A formula has at most {MAX_LENGTH} characters", MAX_LENGTH, len(text))
    plain, at, found = re.sub(r"\s", " ", text.translate(PLAIN)), 0, list[Token]()
    while at < len(plain):
        match = TOKEN.match(plain, at)
        if match is None:
            advice = ADVICE.get(text[at], "")
            raise FormulaError(f"{text[at]!r} has no meaning here{advice}", at, at + 1)
        found += _read(match)
        at = match.end()
    return [*found, Token("end", "", at, at)]


def _read(match: re.Match[str]) -> Iterator[Token]:
    kind, text, (start, end) = match.lastgroup, match[0], match.span()
    if kind == "number" and len(text.lower().partition("e")[2].lstrip("+-")) > 3:
        raise FormulaError("This exponent has too many digits", start, end)
    if kind in ("number", "name", "sign"):
        yield Token(kind, ALIASES.get(text, text.lower()), start, end)
    elif kind in ("dot", "dist"):
        yield Token("name", "dist1" if text.endswith("1") else kind, start, end)
    elif kind == "words":
        yield from _words(text, start)
    elif kind in ("raised", "vulgar"):
        inner = text.translate(RAISED) if kind == "raised" else unicodedata.normalize("NFKC", text)
        spelt = f"{'^' * (kind == 'raised')}({inner})"
        yield from (Token(each.kind, each.text, start, end) for each in tokens(spelt)[:-1])


def _words(text: str, start: int) -> Iterator[Token]:
    """x1x2 is two names. C is not c, though RBF is rbf."""
    found = re.findall(WORD, text.lower())
    if "".join(found) != text.lower() or text == "C":
        reason = f"{text!r:.30} is not a known name{ADVICE.get(text.lower(), '')}"
        raise FormulaError(reason, start, start + len(text))
    for word in found:
        yield Token("name", ALIASES.get(word, word.replace("_", "")), start, start + len(word))
        start += len(word)
