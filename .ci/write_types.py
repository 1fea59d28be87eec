"""Writes static/protocol.d.ts from the Python records. With --check, says whether it is stale."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

import numpy as np
from pydantic import BaseModel

from svm_core.engine.frame import Frame, Sections
from svm_core.engine.page_tables import PageTables
from svm_core.render.blocks import Block
from svm_core.scene.request import REQUESTS, Request
from svm_core.scene.scene import Scene
from svm_core.scene.schema import TYPED

TARGET = Path(__file__).parents[1] / "static/protocol.d.ts"
HEADER = "// Written by .ci/write_types.py from the Python records. Do not edit.\n"
SCALARS: dict[Any, str] = {
    Any: "any",
    NoneType: "null",
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    bytes: "string",
    np.ndarray: "Numbers",
    Block: "Block",
}


class Declarations:
    """Each record that is met gets an interface."""

    def __init__(self) -> None:
        self._names: dict[type, str] = {}
        self.interfaces: dict[str, list[str]] = {}

    def type_of(self, hint: Any) -> str:
        hint = getattr(hint, "__value__", hint)  # of a type alias
        origin, parts = get_origin(hint) or hint, get_args(hint)
        if origin is Annotated:
            return self.type_of(parts[0] | str if TYPED in parts else parts[0])
        if origin in (Union, UnionType):
            return " | ".join(dict.fromkeys(map(self.type_of, parts)))
        if origin is Literal:
            return " | ".join(map(json.dumps, parts))
        if origin in SCALARS:
            return SCALARS[origin]
        if origin in (dict, Mapping):
            return f"Record<string, {self.type_of(parts[1])}>"
        if origin in (list, tuple, Sequence):
            items = [self.type_of(part) for part in parts if part is not Ellipsis]
            return f"Array<{items[0]}>" if len(set(items)) == 1 else f"[{', '.join(items)}]"
        if issubclass(origin, Enum):
            return " | ".join(json.dumps(member.value) for member in origin)
        return self._names.get(origin) or self._declare(origin)

    def _declare(self, record: type) -> str:
        name = record.__name__ + ("Request" if record in REQUESTS.values() else "")
        if name in self._names.values():
            name = record.__module__.rpartition(".")[2].title().replace("_", "") + name
        self._names[record] = name
        self.interfaces[name] = [
            f"{field}{'' if required else '?'}: {self.type_of(hint)};"
            for field, hint, required in _members(record)
        ]
        return name

    def table(self, name: str, records: Mapping[str, type]) -> None:
        self.interfaces[name] = [
            f"{json.dumps(key)}: {self.type_of(records[key])};" for key in sorted(records)
        ]


def _members(record: Any) -> Iterator[tuple[str, Any, bool]]:
    """Each field's name and type, and whether it is always there."""
    if issubclass(record, BaseModel):
        if issubclass(record, Request):
            yield "op", Literal[record.op], True
        hints = get_type_hints(record, include_extras=True)
        for name, field in record.model_fields.items():
            if name not in Request.model_fields:
                yield name, hints[name], field.is_required()
    elif is_typeddict(record):
        for name, hint in get_type_hints(record).items():
            yield name, hint, name in record.__required_keys__
    elif is_dataclass(record):
        if issubclass(record, Block):  # type: ignore[arg-type]
            yield "kind", Literal[record.__name__], True  # type: ignore[union-attr]
        hints = get_type_hints(record)
        yield from ((field.name, hints[field.name], True) for field in fields(record))
    else:
        raise TypeError(f"The page cannot be sent a {record}.")


def _kinds_of(base: type) -> dict[str, type]:
    kinds = {}
    for kind in base.__subclasses__():
        kinds |= {kind.__name__: kind, **_kinds_of(kind)}
    return kinds


def declarations() -> str:
    found = Declarations()
    for record in (Scene, Frame, Sections, PageTables):
        found.type_of(record)
    found.table("Blocks", _kinds_of(Block))
    found.table("Requests", REQUESTS)
    hints = get_type_hints(Request)
    found.interfaces["Envelope"] = [
        f"{name}?: {found.type_of(hints[name])};" for name in Request.model_fields
    ]
    lines = ["declare namespace Py {", "  type Block = Blocks[keyof Blocks];"]
    for name, members in sorted(found.interfaces.items()):
        lines += [f"  interface {name} {{", *(f"    {each}" for each in members), "  }"]
    return "\n".join([HEADER, *lines, "}\n"])


if __name__ == "__main__":
    if "--check" not in sys.argv:
        TARGET.write_text(declarations(), encoding="utf-8")
    elif TARGET.read_text(encoding="utf-8") != declarations():
        sys.exit("static/protocol.d.ts is stale. Run `python .ci/write_types.py`.")
