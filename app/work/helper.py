"""A process of low priority that runs one job at a time, as its worker sees it."""

import logging
import multiprocessing
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from fastapi import HTTPException, Response

from app.config import Config
from app.work.helper_process import serve
from app.work.job import Interrupted, Job
from core.progress import Listener

NICEST = 19
"""A helper this nice runs only on a core that would otherwise be idle."""
# A job that must end, and reaches no checkpoint for this long, is killed with its process.
_SILENCE = 2.0
# At the lowest priority, a busy server would never let a helper finish its imports.
_NICENESS_AT_START = 5
# By SIGKILL, which Linux sends to the largest process when memory runs out. Windows has none.
_KILLED = -9


class Helper:
    """Starts when first needed, and again after it has been killed. For one thread's use."""

    _pipe: Connection

    def __init__(self, config: Config, niceness: int) -> None:
        self.process: BaseProcess | None = None
        self._config = config
        self._niceness = niceness
        self._ready = False

    def is_ready(self, within: float = 0) -> bool:
        if self._ready and self.process and not self.process.is_alive():
            self.stop()
        if not self.process:
            self.start()
        with self._noticing_death():
            if not self._ready and self._pipe.poll(within):
                self._ready = self._pipe.recv()
                self._lower_priority(self._niceness)
        return self._ready

    def attempt(self, job: Job, listener: Listener) -> Response:
        """Like `app.work.job.attempt`. The helper asks at each checkpoint whether to go on."""
        with self._noticing_death():
            self._pipe.send(job)
            while not isinstance(message := self._next_message(listener), Response):
                method, value = message
                try:
                    getattr(listener, method)(value)
                except Interrupted:
                    self._pipe.send(False)
                    raise
                self._pipe.send(True)
        return message

    def stop(self) -> None:
        if self.process:
            self.process.kill()
            self.process.join()
            self._pipe.close()
        self.process, self._ready = None, False

    def start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=serve, args=(theirs, self._config), daemon=True)
            process.start()
        self.process = process
        self._lower_priority(min(self._niceness, _NICENESS_AT_START))

    def _lower_priority(self, by: int) -> None:
        if self.process and self.process.pid and hasattr(os, "setpriority"):  # not on Windows
            ours = os.getpriority(os.PRIO_PROCESS, 0)
            os.setpriority(os.PRIO_PROCESS, self.process.pid, ours + by)
            # However nice it is, Linux counts its core as busy, and queues workers on another.
            if by == NICEST and hasattr(os, "SCHED_IDLE"):
                with suppress(OSError):  # Some sandboxes forbid it.
                    os.sched_setscheduler(self.process.pid, os.SCHED_IDLE, os.sched_param(0))

    def _next_message(self, listener: Listener) -> Response | tuple[str, float | None]:
        try:
            while not self._pipe.poll(_SILENCE):
                listener.reach(None)
        except Interrupted:
            self.stop()
            raise
        message: Response | tuple[str, float | None] = self._pipe.recv()
        return message

    @contextmanager
    def _noticing_death(self) -> Iterator[None]:
        try:
            yield
        except EOFError, OSError:
            assert self.process
            self.process.join(_SILENCE)
            status = self.process.exitcode
            self.stop()
            logging.getLogger("fitscope").error("A helper process ended with status %s.", status)
            raise _cause_of_death(status) from None


def _cause_of_death(status: int | None) -> Exception:
    """A status below 0 is the signal that ended the process."""
    if status == _KILLED:
        message = (
            "The system ended this work, most likely for lack of memory. Use fewer rows, inputs "
            "or terms."
        )
        return HTTPException(503, message)
    if status == -signal.SIGTERM:  # Some service managers send it to every process at once.
        message = "The server was stopped in the middle of this. Try again in a few seconds."
        return HTTPException(503, message, {"Retry-After": "5"})
    return ChildProcessError()
