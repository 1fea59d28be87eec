"""Edits: the requests that are pure functions from a scene to the next."""

from typing import cast

from svm_core.scene.edits import columns, data, pins, points, queries, showing, test_rows
from svm_core.scene.edits.edit import Edit
from svm_core.scene.request import REQUESTS, Message, parse
from svm_core.scene.scene import Scene

__all__ = [
    "Edit",
    "apply",
    "columns",
    "data",
    "parse_edit",
    "pins",
    "points",
    "queries",
    "showing",
    "test_rows",
]


def parse_edit(message: Message) -> Edit:
    edits = {op: kind for op, kind in REQUESTS.items() if kind.in_lessons}
    return cast(Edit, parse(message, edits))


def apply(scene: Scene, message: Message) -> Scene:
    return parse_edit(message).apply(scene)
