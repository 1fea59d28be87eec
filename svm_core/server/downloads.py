"""Scripts and other fixed files: compressed once for everyone, and kept by the browser."""

import asyncio
import gzip
import hashlib
import mimetypes
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bokeh.settings import settings
from tornado.web import HTTPError, RequestHandler

from svm_core.server import assets

# By the start of the address; the first match counts.
FOLDERS = {
    "assets/": assets.STATIC,
    "static/extensions/panel/": assets.DIST_DIR,
    "static/": settings.bokehjs_path(),
}


@dataclass(frozen=True)
class Download:
    kind: str
    compressed: bytes
    version: str

    @classmethod
    def of(cls, name: str, data: bytes) -> "Download":
        # Windows' registry may call a script plain text.
        kind = "text/javascript" if name.endswith(".js") else mimetypes.guess_type(name)[0]
        version = hashlib.sha256(data).hexdigest()[:12]
        return cls(kind or "application/octet-stream", gzip.compress(data, mtime=0), version)


def _find(address: str) -> Path:
    start = next(start for start in FOLDERS if address.startswith(start))
    folder = FOLDERS[start].resolve()
    try:
        # Only the folders are resolved, since some installers make each file a link.
        path = folder / address.removeprefix(start)
        path = path.parent.resolve() / path.name
        if path.is_relative_to(folder) and path.is_file():
            return path
    except (OSError, ValueError):
        pass
    raise HTTPError(404)


@cache
def _load(path: Path) -> asyncio.Future[Download]:
    """A future, so that a hall that arrives at once waits for one compression, off the loop."""
    return asyncio.ensure_future(
        asyncio.to_thread(lambda: Download.of(path.name, path.read_bytes()))
    )


class Downloads(RequestHandler):
    """Serves FOLDERS, and downloads that were made in memory, by address."""

    def initialize(self, made: dict[str, Download]) -> None:
        self._made = made

    async def get(self, address: str) -> None:
        download = self._made.get(address) or await _load(_find(address))
        # An address with a version changes when its file does.
        lifetime = "31536000, immutable" if "v" in self.request.arguments else "86400"
        self.set_header("Cache-Control", f"max-age={lifetime}")
        self.set_header("Content-Type", download.kind)
        self.set_header("Etag", f'W/"{download.version}"')
        if self.check_etag_header():
            self.set_status(304)
        elif "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(download.compressed)
        else:
            self.write(await asyncio.to_thread(gzip.decompress, download.compressed))
