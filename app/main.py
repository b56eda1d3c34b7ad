"""The application: routes, guards, lanes and the store, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI

from app.config import Config
from app.errors import answer_errors_in_json, documented
from app.guards import guard
from app.routes import batch, catalog, datasets, docs, experiments, export, lessons, pages, qr
from app.warm_up import warm_up
from app.work.job import open_store
from app.work.lanes import Lanes

_ANY_ROUTE = {
    400: "The body could not be read.",
    403: "A page of another site sent it.",
    413: "The body is too large.",
    422: "The cause, and the remedy.",
    500: "A fault in Fitscope.",
    503: "The server is busy. Wait for the seconds in Retry-After.",
}


def create_app(config: Config | None = None) -> FastAPI:
    config = config or Config()
    app = FastAPI(
        title="Fitscope",
        version=version("fitscope"),
        summary="Fits, cross-validation, bias and variance, and regularization paths, as JSON.",
        servers=[{"url": config.prefix}] if config.prefix else None,
        lifespan=_lifespan,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,  # the redirect would lose a proxy's path prefix
        responses=documented(_ANY_ROUTE),
    )
    app.state.config = config
    lessons.check_folder(config)
    app.state.store = open_store(config)
    app.state.lanes = Lanes(app.state.store)
    answer_errors_in_json(app)
    guard(app, config)
    for routes in (batch, experiments, export, qr, datasets, catalog, pages, lessons, docs):
        app.include_router(routes.router)
    pages.mount_assets(app)
    docs.mount_assets(app)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    """A server accepts no connection, not even for /healthz, until this yields."""
    await warm_up(app)
    app.state.lanes.use_helpers(app.state.config)
    yield
    app.state.lanes.close()
    app.state.store.close()
