"""Frames as bytes, and patches that carry only what changed. The page's frames.js reads them.

A frame is a run of named sections. Each is two 32-bit lengths, then JSON, then its arrays' bytes.
A patch is a list of changes, each a path of keys and then one of:

    value                        replaces what is there
    places, items                sets some entries of an array, counted flat
    start, stop, items, shape    replaces a run of an array's entries
"""

import json
import struct
from collections.abc import Iterable, Mapping
from dataclasses import is_dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.render.blocks import Axis, Block
from svm_core.render.marks import Mark

Path = tuple[str | int, ...]
Patch = list[tuple[Any, ...]]

HEADER = struct.Struct("<II")
RECORDS = (Block, Axis, Mark)
SCALARS = frozenset((str, int, float, bool))
# Any other type travels as float64.
KEPT_TYPES: dict[np.dtype[Any], str] = {np.dtype(bool): "uint8"} | {
    np.dtype(name): name
    for name in ("float32", "int8", "uint8", "int16", "uint16", "int32", "uint32")
}
COMPACT: dict[str, Any] = {"separators": (",", ":"), "allow_nan": False, "check_circular": False}
MAX_CHANGES = 32  # in one list or record; the paths of more would outweigh it
SENT_WHOLE = ("field",)  # sections in which nearly every number changes if one does
SENT_BY_KEY = ("status",)  # those with fixed keys and a few words under each
NEVER_SENT: Any = object()


def encode_section(name: str, value: Any) -> bytes:
    blob = bytearray()

    def plain(item: Any) -> Any:
        if not isinstance(item, (np.ndarray, np.generic)):
            if isinstance(item, RECORDS):
                return {"kind": type(item).__name__, **vars(item)}
            if is_dataclass(item):
                return vars(item)
            raise TypeError(f"cannot send a {type(item).__name__}")
        if not _is_numbers(item):
            return item.tolist()
        kind, start = KEPT_TYPES.get(item.dtype, "float64"), len(blob)
        blob.extend(item.astype(kind, copy=False).tobytes())
        return {"$array": [kind, start, len(blob), item.shape]}

    text = json.dumps([name, value], default=plain, **COMPACT).encode()
    return HEADER.pack(len(text), len(blob)) + text + blob


def decode(frame: bytes) -> dict[str, Any]:
    """A frame's sections, by name."""
    sections, at, blob_at = {}, 0, 0

    def revive(value: dict[str, Any]) -> Any:
        match value:
            case {"$array": [str(kind), start, end, shape]}:
                return np.frombuffer(frame[blob_at + start : blob_at + end], kind).reshape(shape)
        return value

    while at < len(frame):
        text_length, blob_length = HEADER.unpack_from(frame, at)
        blob_at = at + HEADER.size + text_length
        name, value = json.loads(frame[at + HEADER.size : blob_at], object_hook=revive)
        sections[name], at = value, blob_at + blob_length
    return sections


def patch_between(old: Any, new: Any, path: Path) -> Patch:
    """What turns ``old`` into ``new``. Neither may have been written to since it was made."""
    kind = type(new)
    if kind is not type(old):
        return [(path, new)]
    if kind is list or kind is tuple:
        if len(old) != len(new):
            return [(path, new)]
        return _parts_patch(old, enumerate(new), path, new)
    if kind is dict or isinstance(new, RECORDS):
        before, after = (old, new) if kind is dict else (vars(old), vars(new))
        if before.keys() != after.keys():
            return [(path, new)]
        return _parts_patch(before, after.items(), path, new)
    if isinstance(new, np.ndarray):
        if old.dtype == new.dtype and old.ndim and _is_numbers(new):
            return _array_patch(old, new, path)
        return [] if old.dtype == new.dtype and np.array_equal(old, new) else [(path, new)]
    return [] if old == new else [(path, new)]


def _parts_patch(old: Any, parts: Iterable[tuple[Any, Any]], path: Path, whole: Any) -> Patch:
    patch: Patch = []
    for key, part in parts:
        known = old[key]
        # Most parts are words and numbers that stay as they are, and they are not worth a call.
        if part is known or (type(part) in SCALARS and type(known) is type(part) and part == known):
            continue
        patch += patch_between(known, part, (*path, key))
        if len(patch) > MAX_CHANGES:
            return [(path, whole)]
    return patch


def _is_numbers(item: NDArray[Any] | np.generic) -> bool:
    return item.ndim > 0 and item.dtype.kind not in "UO"


def _array_patch(old: NDArray[Any], new: NDArray[Any], path: Path) -> Patch:
    # By their bits, since the NaN that breaks a line equals nothing.
    items = new.ravel()
    before, after = old.ravel().view(f"u{new.itemsize}"), items.view(f"u{new.itemsize}")
    if old.shape == new.shape:
        places = (before != after).nonzero()[0]
        if len(places) == 0:
            return []
        places = places.astype(np.uint16 if new.size <= 2**16 else np.uint32)
        if len(places) * (places.itemsize + new.itemsize) < new.nbytes:
            return [(path, places, items.take(places))]
        return [(path, new)]
    head = _common_start(before, after)
    tail = _common_start(before[head:][::-1], after[head:][::-1])
    if head + tail == 0:
        return [(path, new)]
    return [(path, head, old.size - tail, items[head : new.size - tail], new.shape)]


def _common_start(first: NDArray[Any], second: NDArray[Any]) -> int:
    length = min(len(first), len(second))
    differs = first[:length] != second[:length]
    return int(differs.argmax()) if differs.any() else length


class Mirror:
    """What a browser holds, so that it is sent only what differs."""

    def __init__(self) -> None:
        self._held: dict[str, Any] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._held

    def patch(self, sections: Mapping[str, Any]) -> Patch:
        """What brings it up to date. A section that is left out stays as it is."""
        patch: Patch = []
        for name, value in sections.items():
            held = self._held.get(name, NEVER_SENT)
            if value is held:
                continue
            if held is NEVER_SENT or name in SENT_WHOLE:
                patch.append(((name,), value))
            elif name in SENT_BY_KEY:
                patch += [((name, key), part) for key, part in value.items() if part != held[key]]
            else:
                patch += patch_between(held, value, (name,))
        self._held.update(sections)
        return patch
