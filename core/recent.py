"""Remembering what experiments start from: generated rows, their folds, and points to score at.

A move of a slider asks several questions about the same few rows, and drawing those again would
be a fifth of its cost. Fits and answers are never remembered, and neither are users' rows.
"""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any

# The most numbers in a sample that is remembered, and the samples: one for each student.
SMALL, CLASS = 1_000, 256

_memories: list[Any] = []


def remembered[**Arguments, Made](
    is_small: Callable[..., bool], most: int = CLASS
) -> Callable[[Callable[Arguments, Made]], Callable[Arguments, Made]]:
    """Keep the `most` recent results for arguments that are small. Never write to such a result."""

    def decorate(make: Callable[Arguments, Made]) -> Callable[Arguments, Made]:
        recall: Any = lru_cache(most)(make)
        _memories.append(recall)

        @wraps(make)
        def get(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Made:
            made: Made = (recall if is_small(*args, **kwargs) else make)(*args, **kwargs)
            return made

        return get

    return decorate


def forget() -> None:
    """So that a benchmark times all of the work."""
    for memory in _memories:
        memory.cache_clear()
