"""What is known about a job: the thread that runs it writes here, and the event loop reads."""

import time
from typing import Literal

from pydantic import BaseModel

from app.work.job import Interrupted, Job


class Progress(BaseModel):
    state: Literal["waiting", "running"]
    done: float | None
    seconds: float
    expected: float | None


class Ticket:
    """A `core.progress.Listener` that interrupts a job which is unwanted or outgrows its lane."""

    def __init__(self, job: Job, expected: float) -> None:
        self._job: Job | None = job
        self.expected = expected
        """Seconds of work, as far as the job has announced them."""
        self._issued = time.monotonic()
        self._announced_outside = self._claimed = expected
        self._done: float | None = None
        self._allowed = 0.0
        self._deadline: float | None = None

    def begin(self, allowed: float, patience: float) -> Job:
        """An attempt starts. It may announce `allowed` seconds, and really take `patience`."""
        self._claimed = self._announced_outside
        self._allowed = allowed
        self._deadline = time.monotonic() + patience
        if not (job := self._job):
            raise Interrupted
        return job

    def cancel(self) -> None:
        """Also lets go of the job, and its large body, while the ticket is still in a queue."""
        self._job = None

    def wait(self) -> None:
        """The job joins a queue."""
        self._deadline = self._done = None

    def expect(self, seconds: float) -> None:
        self._claimed += seconds
        self.expected = max(self.expected, self._claimed)
        if self._claimed > self._allowed:
            raise Interrupted

    def reach(self, done: float | None) -> None:
        if not self._job or (self._deadline and time.monotonic() > self._deadline):
            raise Interrupted
        if done is not None:
            self._done = min(1.0, max(done, self._done or 0.0))

    def progress(self) -> Progress:
        return Progress(
            state="running" if self._deadline else "waiting",
            done=self._done,
            seconds=round(time.monotonic() - self._issued, 2),
            expected=round(self.expected, 2) or None,
        )
