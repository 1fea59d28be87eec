"""Blocks whose controls send requests of their own. sidebar/requesting.js shows them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from svm_core.render.blocks import Block

Sent = Mapping[str, Any]  # a request; or {"pick": use}, which lets the visitor pick a file


@dataclass(frozen=True)
class RequestMenu(Block):
    option: str  # its label, which also tells it from the others
    chosen: int
    choices: Sequence[tuple[str, Sent]]


@dataclass(frozen=True)
class RequestField(Block):
    option: str
    value: str
    request: Sent
    field: str  # of the request, for what is typed


@dataclass(frozen=True)
class RequestButtons(Block):
    choices: Sequence[tuple[str, Sent]]
