"""How work announces its size, reports its progress, and learns that nobody waits for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Protocol

from core.limits import LIMITS
from core.messages import Refusal


class Listener(Protocol):
    """Either method may raise, which ends the work."""

    def expect(self, seconds: float) -> None:
        """Work of about this length is about to begin."""

    def reach(self, done: float | None) -> None:
        """This share of the whole is done; None if that is not known."""


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_span: ContextVar[tuple[float, float]] = ContextVar("span", default=(0.0, 1.0))


def claim(seconds: float, remedy: str, *loc: str) -> None:
    """Announce work before anything is allocated for it, or refuse it as too much."""
    if not seconds <= LIMITS.seconds:
        raise Refusal(
            f"This would take about {seconds:,.0f} seconds, and the limit is "
            f"{LIMITS.seconds:.0f}. {remedy}",
            *loc,
            code="too_much_work",
        )
    if listener := _listener.get():
        listener.expect(seconds)


def checkpoint(done: float | None = None) -> None:
    """Tell the listener what share of the current part is done, if known. It may raise."""
    if listener := _listener.get():
        start, length = _span.get()
        listener.reach(None if done is None else start + length * done)


@contextmanager
def part(start: float, end: float) -> Iterator[None]:
    """Work inside the block is the share from `start` to `end` of the current part."""
    origin, length = _span.get()
    token = _span.set((origin + length * start, length * (end - start)))
    try:
        yield
    finally:
        _span.reset(token)


class Overdrawn(BaseException):
    """More work was announced than an allowance had left. Nothing inside the work catches it."""


@contextmanager
def allowance(seconds: float) -> Iterator[None]:
    """Work inside the block may announce this much in all. A claim past that raises Overdrawn."""
    with watched(_Allowance(seconds, _listener.get())):
        yield


@dataclass
class _Allowance:
    left: float
    outer: Listener | None

    def expect(self, seconds: float) -> None:
        self.left -= seconds
        if self.left < 0:
            raise Overdrawn
        if self.outer:
            self.outer.expect(seconds)

    def reach(self, done: float | None) -> None:
        if self.outer:
            self.outer.reach(None)


@contextmanager
def watched(listener: Listener) -> Iterator[None]:
    """Tell `listener` about the work inside the block."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
