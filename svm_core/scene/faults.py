"""pydantic's faults in plain words."""

from pydantic_core import ErrorDetails

# A field that people know by other words. An empty one goes without saying.
FIELD_WORDS = {
    "values": "",
    "name": "",
    "kernel": "",
    "map": "",
    "n": "The number of points",
    "noise": "Noise",
    "seed": "The seed",
    "weight": "A point's weight",
    "fraction": "The share to hold out",
    "count": "The number of classes",
}
# An item of a list, which its number follows.
ITEM_WORDS = {
    "points": "Point",
    "class_weights": "The weight of class",
    "weights": "The weight of row",
    "labels": "The label of row",
    "X": "Row",
    "steps": "step",
    "edits": "edits: edit",
    "check": "check: edit",
    "tried": "tried: edit",
}
WANTED = {
    "float_type": "must be a number",
    "float_parsing": "must be a number",
    "finite_number": "must be a finite number",
    "int_type": "must be a whole number",
    "int_parsing": "must be a whole number",
    "int_from_float": "must be a whole number",
    "bool_type": "must be true or false",
    "bool_parsing": "must be true or false",
    "string_type": "must be text",
    "list_type": "must be a list",
    "tuple_type": "must be a list",
    "dict_type": "must be a table of named values",
    "model_type": "must be a table of named values",
    "dataclass_type": "must be a table of named values",
    "literal_error": "must be {expected}",
    "greater_than": "must be above {gt:,.10g}",
    "greater_than_equal": "must be at least {ge:,.10g}",
    "less_than": "must be below {lt:,.10g}",
    "less_than_equal": "must be at most {le:,.10g}",
}
# These do not go on to quote the value.
CAUSES = {
    "missing": "must be given",
    "extra_forbidden": "unknown field",
    "unexpected_keyword_argument": "unknown field",
    "too_long": "may have at most {max_length:,} items",
    "too_short": "must have at least {min_length:,} items",
    "string_too_long": "may have at most {max_length:,} characters",
    "value_error": "{error}",
}


def describe(fault: ErrorDetails) -> str:
    place, cause = _place(fault["loc"]), _cause(fault).rstrip(".")
    if place and cause.startswith(f"{place[-1]} "):
        place.pop()
    elif place and place[-1][0].isupper() and cause.startswith(("must ", "may ")):
        cause = f"{place.pop()} {cause}"
    elif not place and cause.startswith("may "):
        cause = f"It {cause}"
    return ": ".join([*place, cause]) + "."


def _place(path: tuple[int | str, ...]) -> list[str]:
    place: list[str] = []
    for part in path:
        if isinstance(part, str):
            place.append(FIELD_WORDS.get(part, part[:40]))
        else:
            field = place.pop() if place else ""
            place.append(f"{ITEM_WORDS.get(field, f'{field}, item')} {part + 1:,}")
    return [words for words in place if words]


def _cause(fault: ErrorDetails) -> str:
    kind, limits = fault["type"], fault.get("ctx", {})
    if kind in CAUSES:
        return CAUSES[kind].format_map(limits)
    wanted = WANTED[kind].format_map(limits) if kind in WANTED else "is not valid"
    return f"{wanted}{', not' if kind in WANTED else ':'} {fault['input']!r:.40}"
