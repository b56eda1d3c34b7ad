"""The pages' files: our own, which are never served stale, and Plotly, which is cached for good."""

import gzip
import hashlib
import os
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from fastapi import Request, Response
from starlette.datastructures import Headers
from starlette.responses import FileResponse
from starlette.staticfiles import NotModifiedResponse, StaticFiles
from starlette.types import Scope

_PLOTLY = distribution("plotly")
PLOTLY_URL = f"vendor/plotly-{_PLOTLY.version}.min.js"
_JAVASCRIPT = "text/javascript"


def folder(name: str) -> Path:
    """`static` or `templates`: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


class FreshFiles(StaticFiles):
    """Files that a browser may keep, but must check against their content before each use."""

    def file_response(
        self,
        full_path: str | os.PathLike[str],
        stat_result: os.stat_result,
        scope: Scope,
        status_code: int = 200,
    ) -> Response:
        # An installer may give every release the same file times, so they cannot be the tag.
        path = Path(full_path)
        tag = f'"{hashlib.sha256(path.read_bytes()).hexdigest()[:20]}"'
        headers = Headers({"etag": tag, "cache-control": "no-cache"})
        if tag in Headers(scope=scope).get("if-none-match", ""):
            return NotModifiedResponse(headers)
        # The Windows registry may call .js files plain text, which browsers refuse as modules.
        kind = _JAVASCRIPT if path.suffix == ".js" else None
        return FileResponse(path, status_code, headers, kind, stat_result=stat_result)


def plotly_response(request: Request) -> Response:
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return FileResponse(_plotly_file(), headers=headers, media_type=_JAVASCRIPT)
    headers["Content-Encoding"] = "gzip"
    return Response(_compressed_plotly(), headers=headers, media_type=_JAVASCRIPT)


def _plotly_file() -> Path:
    return Path(str(_PLOTLY.locate_file("plotly/package_data/plotly.min.js")))


@cache
def _compressed_plotly() -> bytes:
    return gzip.compress(_plotly_file().read_bytes(), compresslevel=6)
