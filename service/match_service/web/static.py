"""The pages' files, held in memory. A path is only ever looked up in a table, so none can lead out of the folder."""

import gzip
import re
from hashlib import sha256
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import Response

ASSETS = Path(__file__).with_name("assets")
_FRONT_PAGE = "hall"
# Only these kinds are served. The system's own table is not asked, as on Windows it may call a script plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".json": "application/json",
    ".webmanifest": "application/manifest+json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".ico": "image/x-icon",
    ".woff2": "font/woff2",
}
_TAKES_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))", re.I)


class Asset:
    def __init__(self, file: Path) -> None:
        self._type = _TYPES[file.suffix]
        self._plain = file.read_bytes()
        self._compressed = gzip.compress(self._plain, mtime=0)
        # By content, so that replicas agree.
        self._tag = f'"{sha256(self._plain).hexdigest()[:20]}"'

    def response(self, request: Headers) -> Response:
        # A browser asks each time, so that it never mixes the scripts of two releases.
        headers = {"etag": f"W/{self._tag}", "cache-control": "no-cache", "vary": "Accept-Encoding"}
        if self._tag in request.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        if len(self._compressed) < len(self._plain) and _TAKES_GZIP.search(request.get("accept-encoding", "")):
            return Response(self._compressed, headers=headers | {"content-encoding": "gzip"}, media_type=self._type)
        return Response(self._plain, headers=headers, media_type=self._type)


def read_assets(folder: Path) -> dict[str, Asset]:
    """Each file by its path in a URL. NAME.html is at /NAME too, and the hall's page at /."""
    files = [file for file in folder.rglob("*") if file.suffix in _TYPES and file.is_file()]
    assets = {f"/assets/{file.relative_to(folder).as_posix()}": Asset(file) for file in files}
    pages = {f"/{file.stem}": assets[f"/assets/{file.name}"] for file in folder.glob("*.html")}
    if front := pages.get(f"/{_FRONT_PAGE}"):
        pages["/"] = front
    return assets | pages
