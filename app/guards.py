"""What every request passes through, as plain ASGI middleware, which costs microseconds."""

from fastapi import FastAPI
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.config import MB, Config, sites
from app.errors import busy, refusal_for

# Plotly sets styles inline, and makes a PNG from a blob: or data: image.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'self'; form-action 'self'"
)
# Below this, compressing costs the server more than it saves the network.
_WORTH_COMPRESSING = 128 * 2**10
_SMALL_BODY = 64 * 2**10
_BODIES_AT_ONCE = 256 * MB


def guard(app: FastAPI, config: Config) -> None:
    """From the innermost to the outermost."""
    origins = sites(config.allowed_origins)
    app.add_middleware(Intake, largest=config.body_mb * MB, origins=origins)
    app.add_middleware(Prefix, prefix=config.prefix)
    app.add_middleware(GZipMiddleware, minimum_size=_WORTH_COMPRESSING, compresslevel=1)
    app.add_middleware(Safety, ancestors=sites(config.frame_ancestors))
    if origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["GET", "POST", "DELETE"],
            allow_headers=["X-Delete-Key"],
            expose_headers=["Retry-After"],
        )


class Safety:
    """Adds the headers that restrain a browser, and answers an unexpected exception in JSON."""

    def __init__(self, app: ASGIApp, ancestors: list[str]) -> None:
        self._app = app
        policy = _POLICY + (f"; frame-ancestors {' '.join(ancestors)}" if ancestors else "")
        self._headers = [
            (b"content-security-policy", policy.encode()),
            (b"x-content-type-options", b"nosniff"),
            (b"referrer-policy", b"no-referrer"),  # a page's address may hold an upload's id
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = False

        async def send_safely(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                message["headers"] = [*message.get("headers", ()), *self._headers]
            await send(message)

        try:
            await self._app(scope, receive, send_safely)
        except ClientDisconnect:
            pass
        except Exception as error:
            refusal = refusal_for(error)
            if not started:
                await refusal(scope, receive, send_safely)


class Prefix:
    """Takes the path prefix off, unless the proxy already has. Pages use relative addresses."""

    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self._app = app
        self._prefix = prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if self._prefix and scope["type"] == "http":
            if scope["path"] == self._prefix:
                query = scope["query_string"].decode("latin-1")
                app = RedirectResponse(f"{self._prefix}/{'?' if query else ''}{query}", 308)
            elif scope["path"].startswith(f"{self._prefix}/"):
                scope = {**scope, "path": scope["path"].removeprefix(self._prefix)}
        await app(scope, receive, send)


class Intake:
    """Decides whether a request's body is read: who sent it, its size, and all those now held."""

    def __init__(self, app: ASGIApp, largest: int, origins: list[str]) -> None:
        self._app = app
        self._largest = largest
        self._origins = origins
        self._held = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        self._check_sender(headers)
        # An upload has a limit of its own, which its route keeps.
        limited = scope["path"] != "/datasets"
        declared = headers.get("content-length", "")
        if limited and declared.isdecimal():
            self._check_size(float(declared))
        size = 0

        async def receive_within_bounds() -> Message:
            nonlocal size
            message = await receive()
            if more := len(message.get("body", b"")):
                size += more
                self._held += more
                if limited:
                    self._check_size(size)
                if size > _SMALL_BODY and self._held > _BODIES_AT_ONCE:
                    raise busy(5)
            return message

        try:
            await self._app(scope, receive_within_bounds, send)
        finally:
            self._held -= size

    def _check_sender(self, headers: Headers) -> None:
        """A browser posts another site's form without asking first, so CORS alone is not enough."""
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign and not {"*", headers.get("origin")} & {*self._origins}:
            raise HTTPException(
                403,
                "Pages of other sites may not call this server. Whoever runs it can allow yours "
                "with FITSCOPE_ALLOWED_ORIGINS.",
            )

    def _check_size(self, size: float) -> None:
        if size > self._largest:
            raise HTTPException(
                413,
                f"The request is larger than {self._largest // MB} MB, which is the most. Upload "
                "the rows as a file to /datasets, and send its id.",
            )
