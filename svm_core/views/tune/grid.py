"""The values that a search tries, as they are typed."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator

from svm_core.errors import InputError
from svm_core.model.kernels import check_parameter
from svm_core.render.view import Options

PARAMETERS = {"C": "C", "nu": "ν", "sigma": "σ"}
MAX_VALUES = 12


def parse(name: str, text: str) -> tuple[float, ...]:
    """Sorted, each once. An empty line gives none."""
    text = text.strip()
    if re.search(r"\d,\d", text) and re.search(r"[\s;]", text):
        raise InputError(
            "A comma between digits could mean two things here. "
            "Write decimals with a point, and thousands with no comma: 0.5, 1000."
        )
    values = set()
    for word in re.findall(r"[^\s,;]+", text):
        try:
            number = float(word)
        except ValueError:
            raise InputError(f"{word!r:.40} is not a number. Write a list: 0.1, 1, 10.") from None
        if number == float("inf"):
            raise InputError(f"The values of {PARAMETERS[name]} must be finite.")
        values.add(float(f"{check_parameter(name, number):.6g}"))
    if len(values) > MAX_VALUES:
        raise InputError(f"Give at most {MAX_VALUES} values of {PARAMETERS[name]}.")
    return tuple(sorted(values))


def written(values: Sequence[float]) -> str:
    return ", ".join(f"{value:.6g}" for value in values)


def typed(options: Options, name: str) -> tuple[float, ...]:
    """The option's values. A link may hold anything, so a bad list counts as none."""
    try:
        return parse(name, str(options.snapshot.scene.options.get(f"{options.slug}.{name}", "")))
    except InputError:
        return ()


def option_type(name: str) -> Any:
    return Annotated[str, AfterValidator(lambda text: written(parse(name, text)))]
