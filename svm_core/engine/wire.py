"""Frames as bytes. state/channel.js reads them.

A frame is a run of sections. Each is two 32-bit lengths, then JSON, then its arrays' bytes.
"""

import json
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from svm_core.render.blocks import Axis, Block
from svm_core.render.marks import Mark

KEPT_TYPES = ("float32", "int8", "uint8")  # any other travels as float64


def encode_section(name: str, value: Any) -> bytes:
    blob = bytearray()

    def plain(item: Any) -> Any:
        if isinstance(item, Block | Axis | Mark):
            return {"kind": type(item).__name__, **vars(item)}
        if isinstance(item, np.generic | np.ndarray) and (
            item.ndim == 0 or item.dtype.kind in "UO"
        ):
            return item.tolist()
        if not isinstance(item, np.ndarray):
            raise TypeError(f"cannot send a {type(item).__name__}")
        kind = next((kept for kept in KEPT_TYPES if item.dtype == kept), "float64")
        start = len(blob)
        blob.extend(item.astype(kind, copy=False).tobytes())
        return {"$array": [kind, start, len(blob), item.shape]}

    text = json.dumps([name, value], default=plain, separators=(",", ":"), allow_nan=False).encode()
    return struct.pack("<II", len(text), len(blob)) + text + blob


class Encoder:
    """Sends a section only if it differs from when it was last sent."""

    def __init__(self) -> None:
        self._sent: dict[str, int] = {}

    def changes(self, sections: Mapping[str, bytes]) -> bytes:
        changed = [data for name, data in sections.items() if self._sent.get(name) != hash(data)]
        self._sent.update((name, hash(data)) for name, data in sections.items())
        return b"".join(changed)
