"""Scripts and other fixed files: compressed once for everyone, and kept by the browser."""

import gzip
import hashlib
from dataclasses import dataclass

from bokeh.server.views.auth_request_handler import AuthRequestHandler
from tornado.web import HTTPError


@dataclass(frozen=True)
class Download:
    kind: str
    compressed: bytes
    version: str
    guarded: bool  # it is for those who have logged in

    @classmethod
    def of(cls, kind: str, data: bytes, *, guarded: bool = False) -> "Download":
        version = hashlib.sha256(data).hexdigest()[:12]
        return cls(kind, gzip.compress(data, compresslevel=6, mtime=0), version, guarded)


class Downloads(AuthRequestHandler):
    def initialize(self, downloads: dict[str, Download]) -> None:
        self._downloads = downloads

    def get(self, name: str) -> None:
        if not (download := self._downloads.get(name)):
            raise HTTPError(404)
        if download.guarded and not self.current_user:
            raise HTTPError(403)
        # An address with a version changes when its file does.
        lasting = self.get_argument("v", None) == download.version
        lifetime = "max-age=31536000, immutable" if lasting else "no-cache"
        self.set_header("Cache-Control", f"private, {lifetime}" if download.guarded else lifetime)
        self.set_header("Content-Type", download.kind)
        self.set_header("Etag", f'W/"{download.version}"')
        self.set_header("Vary", "Accept-Encoding")
        if self.check_etag_header():
            self.set_status(304)
        elif "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(download.compressed)
        else:
            self.write(gzip.decompress(download.compressed))
