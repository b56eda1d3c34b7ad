"""The inside of a helper process."""

import signal
import time
from contextlib import suppress
from multiprocessing.connection import Connection

from app.config import Config
from app.launch.cores import usable_cores
from app.launch.loading import made_to_last

_REPORT_EVERY = 0.1


def serve(pipe: Connection, config: Config) -> None:
    """Run jobs until the worker goes."""
    # Ctrl+C reaches every process of a terminal. It is ignored before the slow imports begin.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with made_to_last():
        import app.routes.experiments  # noqa: F401 (a helper is ready once these are loaded)
        from app.work.job import Interrupted, attempt, open_store
        from core.threads import threads

    class Relay:
        """Passes a job's announcements to the worker, which says whether to go on."""

        reported = 0.0
        done: float | None = None

        def expect(self, seconds: float) -> None:
            self.ask("expect", seconds)

        def reach(self, done: float | None) -> None:
            self.done = done if done is not None else self.done
            if time.monotonic() - self.reported > _REPORT_EVERY:
                self.ask("reach", self.done)

        def ask(self, method: str, value: float | None) -> None:
            self.reported = time.monotonic()
            with suppress(EOFError, OSError):
                pipe.send((method, value))
                if pipe.recv():
                    return
            raise Interrupted

    store = open_store(config)
    # At a helper's priority, its threads take only cores that the workers leave idle.
    with threads(usable_cores()), suppress(EOFError, OSError):
        pipe.send(True)
        while True:
            with suppress(Interrupted):
                pipe.send(attempt(pipe.recv(), store, Relay()))
