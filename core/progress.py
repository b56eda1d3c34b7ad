"""How long work reports its progress, and learns that nobody is waiting for it any more."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_span: ContextVar[tuple[float, float]] = ContextVar("span", default=(0.0, 1.0))


def checkpoint(done: float | None = None) -> None:
    """Tell the listener what share of the current part is done, if known. It may raise."""
    if listener := _listener.get():
        start, length = _span.get()
        listener(None if done is None else start + length * done)


@contextmanager
def part(start: float, end: float) -> Iterator[None]:
    """Work inside the block is the share from `start` to `end` of the current part."""
    origin, length = _span.get()
    token = _span.set((origin + length * start, length * (end - start)))
    try:
        yield
    finally:
        _span.reset(token)


@contextmanager
def watched(listener: Listener) -> Iterator[None]:
    """Call `listener` at every checkpoint inside the block. It cancels the work by raising."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
