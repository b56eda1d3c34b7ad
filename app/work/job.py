"""A job, and one attempt at it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from fastapi import Response

from app.config import MB, Config
from app.errors import refusal_for
from app.store import Store
from core.progress import Listener, watched

Job = Callable[[Store], Response]
"""Gives JSON. It must survive pickling, and bear being dropped at a checkpoint and begun again."""


class Interrupted(BaseException):
    """Ends an attempt. It is not an Exception, so that nothing inside the job catches it."""


def leave_event_loop() -> None:
    """Call this before anything that may wait. A job on the event loop begins again in a thread."""
    with suppress(RuntimeError):
        asyncio.get_running_loop()
        raise Interrupted


def open_store(config: Config) -> Store:
    config.data_dir.mkdir(parents=True, exist_ok=True)
    return Store(config.store_url, config.store_mb * MB, config.cache_mb * MB)


def attempt(job: Job, store: Store, listener: Listener) -> Response:
    """The job's answer or refusal. Raises Interrupted if the listener does."""
    try:
        with watched(listener):
            return job(store)
    except Exception as error:
        return refusal_for(error)
