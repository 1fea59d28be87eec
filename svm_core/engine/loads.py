"""How heavy a request will be, judged by its look, before it is checked or carried out."""

import math
from collections.abc import Iterable

from svm_core.engine.protocol import Chunk, Restore
from svm_core.scene.request import REQUESTS, Message

SMALL_SCENE = 3000  # points; to bring in more may take too long for the quick lane
SMALL_FILE = 400_000  # characters of base64


def mid_gesture(requests: Iterable[Message]) -> bool:
    return all(request.get("live") for request in requests)


def reads_file(request: Message) -> bool:
    kind = REQUESTS.get(str(request.get("op")))
    return kind is not None and kind.reads_file


def is_of_upload(request: Message) -> bool:
    """Whether it is a chunk, or takes what the chunks add up to."""
    op = request.get("op")
    return op == Chunk.op or reads_file(request) or (op == Restore.op and "scene" not in request)


def upload_size(request: Message, so_far: int) -> int:
    if request.get("op") != Chunk.op:
        return so_far
    return (0 if request.get("first") else so_far) + len(str(request.get("data")))


def points_brought(request: Message) -> float:
    """Roughly: a link spends ten characters on a point."""
    if request.get("op") == Restore.op and "scene" not in request:  # so large as to need chunks
        return math.inf
    count, points = request.get("n"), request.get("points")
    if isinstance(points, list):
        return len(points)
    return count if isinstance(count, int | float) else len(str(request.get("link"))) / 10
