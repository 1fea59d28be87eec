"""Reads frames, for tests with a server and without."""

import json
import struct

import numpy as np


def decode(frame):
    """A frame's sections by name, as static/channel.js reads them."""
    sections, at = {}, 0
    while at < len(frame):
        text_length, blob_length = struct.unpack_from("<II", frame, at)
        blob_at = at + 8 + text_length
        blob = frame[blob_at : blob_at + blob_length]

        def revive(value, blob=blob):
            if "$array" not in value:
                return value
            kind, start, end, shape = value["$array"]
            return np.frombuffer(blob[start:end], kind).reshape(shape)

        name, value = json.loads(frame[at + 8 : blob_at], object_hook=revive)
        sections[name], at = value, blob_at + blob_length
    return sections
