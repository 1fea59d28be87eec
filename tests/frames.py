"""Follows frames as the page does, for tests with a server and without."""

import base64
from weakref import WeakKeyDictionary

import numpy as np

from svm_core.engine import wire

HELD = WeakKeyDictionary()  # by engine


def _changed(old, path, operands):
    if path:
        copy = old.copy()
        whole = len(path) == len(operands) == 1
        copy[path[0]] = operands[0] if whole else _changed(old[path[0]], path[1:], operands)
        return copy
    if len(operands) == 2:
        copy = old.copy()
        copy.flat[operands[0]] = operands[1]
        return copy
    start, stop, items, shape = operands
    return np.concatenate([old.ravel()[:start], items, old.ravel()[stop:]]).reshape(shape)


def decode(frame, held=None):
    """A frame's events, and the sections that it changes, whole.

    Any frame but the first needs ``held``, the sections so far, which is brought up to date.
    """
    held, events = {} if held is None else held, wire.decode(frame)
    patch = [change for step in events.get("steps", []) for change in step["patch"]]
    patch += events.pop("patch", [])
    for path, *operands in patch:
        held.update(_changed(held, path, operands))
    return events | {path[0]: held[path[0]] for path, *_ in patch}


def run(engine, *requests, slices=40):
    """What is sent in answer, and during some slices of background work."""
    held = HELD.setdefault(engine, {})
    state = decode(engine.respond(requests, 1), held)
    for _ in range(slices):
        if engine.delay is not None:
            state.update(decode(engine.advance(), held))
    return state


def chunk(data):
    return {"op": "chunk", "first": True, "data": base64.b64encode(data).decode()}
