"""Independent jobs of one request, side by side where it has been given several cores.

The jobs are the same however many threads run them, so the answer is too.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from itertools import islice

from core.progress import checkpoint, part, watched

type Job[Result] = tuple[float, Callable[[], Result]]
"""Its share of the whole work, and how to do it."""

_threads: ContextVar[int] = ContextVar("threads", default=1)
# Seconds between the checkpoints of a thread that waits for others.
_LOOK_UP = 0.05


@contextmanager
def threads(count: int) -> Iterator[None]:
    """Work inside the block may use this many."""
    token = _threads.set(count)
    try:
        yield
    finally:
        _threads.reset(token)


def results[Result](
    jobs: Iterable[Job[Result]], together: bool, alone: int = 0
) -> Iterator[Result]:
    """The jobs' results, in order. They may run `together`, but for the first few, `alone`."""
    jobs, done, count = iter(jobs), 0.0, _threads.get() if together else 1
    for share, job in islice(jobs, alone if count > 1 else None):
        with part(done, done := done + share):
            checkpoint(0)
            result = job()
        yield result
    if count > 1:
        yield from _side_by_side(jobs, count, done)


@dataclass
class _Leash:
    """The listener of the threads. Only the request's own thread may speak to the real one."""

    wanted: bool = True

    def expect(self, seconds: float) -> None:
        """The request has already announced its jobs."""

    def reach(self, done: float | None) -> None:
        if not self.wanted:
            raise CancelledError

    def run[Result](self, job: Callable[[], Result]) -> Result:
        with watched(self), threads(1):
            checkpoint()
            return job()


def _side_by_side[Result](jobs: Iterable[Job[Result]], count: int, done: float) -> Iterator[Result]:
    leash = _Leash()
    begun: deque[tuple[float, Future[Result]]] = deque()

    def oldest() -> Result:
        nonlocal done
        share, future = begun.popleft()
        checkpoint(done)
        while wait([future], _LOOK_UP).not_done:
            checkpoint(done)
        done += share
        return future.result()

    # New threads take the priority that the process has now.
    with ThreadPoolExecutor(count) as pool:
        try:
            for share, job in jobs:
                begun.append((share, pool.submit(copy_context().run, leash.run, job)))
                if len(begun) > count + 1:
                    yield oldest()
            while begun:
                yield oldest()
        finally:
            leash.wanted = False
