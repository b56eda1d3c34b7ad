"""Listening, and keeping workers running until told to stop."""

import errno
import multiprocessing
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import uvicorn
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from app.config import Config
from app.launch import CannotStart
from app.launch.cores import usable_cores
from app.launch.loading import made_to_last
from app.launch.storage import checked_store

if TYPE_CHECKING:
    from fastapi import FastAPI


def listen(config: Config) -> socket.socket:
    family = socket.AF_INET6 if ":" in config.host else socket.AF_INET
    try:
        listener = socket.create_server((config.host, config.port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotStart(
                f"Port {config.port} is in use, perhaps by another Fitscope. Stop that, or choose "
                "another with --port."
            ) from None
        raise CannotStart(f"{error.strerror}. Choose another --host or --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket, config: Config) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(config.host, config.host)
    return (
        f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}{config.prefix}/"
    )


def serve(config: Config, listener: socket.socket, when_ready: Callable[[], None]) -> None:
    """Returns after SIGINT or SIGTERM. A worker that dies is replaced."""
    settings = uvicorn.Config(
        partial(_worker, config),
        factory=True,
        workers=config.workers or usable_cores(),
        lifespan="on",
        ws="none",
        log_level="warning",
        access_log=False,  # a path may hold an upload's id
        server_header=False,
        timeout_keep_alive=75,  # longer than a proxy's usual 60, so that the proxy hangs up first
        timeout_graceful_shutdown=3,
        timeout_worker_healthcheck=60,
    )
    supervisor = _Supervisor(settings, [listener])
    supervisor.when_ready = when_ready
    supervisor.run()
    if supervisor.failed:
        _application(config)  # fails here as it did there, and says why
        raise CannotStart("A worker could not start. Its error is above.")


class _Supervisor(Multiprocess):
    when_ready: Callable[[], None]
    failed = False

    def init_processes(self) -> None:
        super().init_processes()
        for worker in self.processes:
            while not worker.wait_until_ready(0.5):
                self.handle_signals()
                self.failed = worker.exitcode is not None and not self.should_exit.is_set()
                if self.failed or self.should_exit.is_set():
                    self.should_exit.set()
                    return
        self.when_ready()


def _worker(config: Config) -> FastAPI:
    threading.Thread(target=_stop_with_supervisor, daemon=True).start()
    try:
        with made_to_last():
            return _application(config)
    except CannotStart:
        sys.exit(STARTUP_FAILURE)  # The supervisor says why, once for all workers.


def _application(config: Config) -> FastAPI:
    checked_store(config).close()
    from app.main import create_app

    return create_app(config)


def _stop_with_supervisor() -> None:
    """A supervisor that is killed outright must not leave workers holding the port."""
    if supervisor := multiprocessing.parent_process():
        supervisor.join()
        os.kill(os.getpid(), signal.SIGTERM)
