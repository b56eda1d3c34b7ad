"""The application: routes, error handling and the store, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from app.config import Config
from app.errors import Problems, answer_errors_in_json
from app.routes import catalog, datasets, experiments, pages
from app.store import Store


def create_app(config: Config | None = None) -> FastAPI:
    config = config or Config()
    config.data_dir.mkdir(parents=True, exist_ok=True)
    store = Store(config.store_url, config.store_mb * 2**20, config.cache_mb * 2**20)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        store.close()

    app: FastAPI = FastAPIOffline(
        title="Fitscope",
        version=version("fitscope"),
        summary="Fits, cross-validation, bias and variance, and regularization paths, as JSON.",
        lifespan=lifespan,
        redoc_url=None,
        responses={422: {"model": Problems, "description": "The cause, and the remedy."}},
    )
    app.state.config = config
    app.state.store = store
    answer_errors_in_json(app)
    for routes in (experiments, datasets, catalog, pages):
        app.include_router(routes.router)
    pages.mount_assets(app)
    return app
