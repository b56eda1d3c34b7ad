"""Four queues, for jobs of different lengths.

A job's size is known only once it has begun, so it starts in the first lane. If it announces more
work than its lane allows, or simply takes too long, it is dropped and begun again in a slower one.
"""

import asyncio
import math
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from fastapi import Response

from app.config import Config
from app.errors import busy
from app.store import Store
from app.work.helper import NICEST, Helper
from app.work.job import Interrupted, attempt
from app.work.ticket import Ticket
from core.limits import LIMITS
from core.messages import Refusal


@dataclass(frozen=True)
class Rules:
    allowed: float
    """The most seconds of work that a job may announce."""
    patience: float
    """The most seconds that it may really take."""
    places: int
    """Jobs running or waiting. One more is told to come back after `retry_after` seconds."""
    retry_after: int
    threads: int = 1
    """With none, jobs run on the event loop itself. Handing over would cost as much as they do."""
    niceness: int = 0
    """Above 0, jobs run one at a time in a process of this priority. A thread would not do: Python
    code holds the interpreter lock, and a thread cannot be stopped from outside."""


RULES = (
    Rules(allowed=0.02, patience=0.2, places=500, retry_after=1, threads=0),
    # With two threads, one job that waits for the database does not stop the lane.
    Rules(allowed=0.05, patience=0.5, places=500, retry_after=1, threads=2),
    Rules(allowed=2, patience=10, places=50, retry_after=2, niceness=5),
    Rules(allowed=math.inf, patience=4 * LIMITS.seconds, places=6, retry_after=10, niceness=NICEST),
)
# A helper takes seconds to start. Jobs shorter than this run in a thread until it has.
_NOT_WORTH_WAITING = 0.5
# With this many jobs in its first lane a worker is behind, and lets a client go every so often.
_BEHIND, _LET_GO_EVERY = 6, 0.2


class Lane:
    def __init__(self, rules: Rules, store: Store) -> None:
        self.rules = rules
        self.helper: Helper | None = None
        self.taken = 0
        self._store = store
        self._threads = ThreadPoolExecutor(rules.threads, "lane") if rules.threads else None
        self._turn = asyncio.Lock()

    async def run(self, ticket: Ticket) -> Response | None:
        """None if the job was interrupted."""
        if self.taken >= self.rules.places:
            raise busy(self.rules.retry_after)
        self.taken += 1
        ticket.wait()
        try:
            if self._threads:
                loop = asyncio.get_running_loop()
                return await loop.run_in_executor(self._threads, self._attempt, ticket)
            async with self._turn:
                await asyncio.sleep(0)  # Between two jobs, the loop reads and writes its sockets.
                return self._attempt(ticket)
        finally:
            self.taken -= 1

    def _attempt(self, ticket: Ticket) -> Response | None:
        helper = self.helper
        try:
            if helper and not helper.is_ready() and ticket.expected < _NOT_WORTH_WAITING:
                helper = None
            while helper and not helper.is_ready(within=0.1):
                ticket.reach(None)
            job = ticket.begin(self.rules.allowed, self.rules.patience)
            return helper.attempt(job, ticket) if helper else attempt(job, self._store, ticket)
        except Interrupted:
            return None

    def close(self) -> None:
        if self._threads:
            self._threads.shutdown(cancel_futures=True)
        if self.helper:
            self.helper.stop()


class Lanes:
    def __init__(self, store: Store, rules: tuple[Rules, ...] = RULES) -> None:
        self.all = [Lane(each, store) for each in rules]
        self._last_let_go = -math.inf

    def use_helpers(self, config: Config) -> None:
        """A server calls this. Until then every lane runs its jobs in this process."""
        for lane in self.all:
            if lane.rules.niceness:
                lane.helper = Helper(config, lane.rules.niceness)
                # Long jobs are rare, and can afford to wait for theirs.
                if lane is not self.all[-1]:
                    lane.helper.start()

    async def run(self, ticket: Ticket) -> Response:
        for lane in self.all:
            if ticket.expected <= lane.rules.allowed and (answer := await lane.run(ticket)):
                return answer
        raise Refusal(
            f"This was stopped after {self.all[-1].rules.patience:.0f} seconds. Use fewer rows, "
            "folds or values, or a simpler model, or try again when the server is less busy.",
            code="too_much_work",
        )

    def lets_go(self) -> bool:
        """Whether to close a client's connection after its answer.

        A connection stays with one worker, however busy. A new one goes to whichever is free.
        """
        now = time.monotonic()
        if self.all[0].taken < _BEHIND or now < self._last_let_go + _LET_GO_EVERY:
            return False
        self._last_let_go = now
        return True

    def close(self) -> None:
        for lane in self.all:
            lane.close()
