"""A table of named, typed columns, as read from a file."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from core.arrays import Floats
from core.data.dataset import Dataset
from core.messages import Note, Refusal

ColumnType = Literal["number", "category", "date", "label"]
_CAVEATS_TOLD = 3


@dataclass(frozen=True, eq=False)
class Column:
    """`values` holds numbers, days since 1970-01-01, or positions in `levels`. NaN is missing.

    No model uses a label, so its text is not kept: its values are 0 where it has some.
    """

    name: str
    type: ColumnType
    values: Floats
    levels: tuple[str, ...] = ()
    problem: str | None = None
    """Why the column cannot be used until a question about its file is answered."""
    caveats: tuple[Note, ...] = ()
    """Doubts about how it was read, which every fit that uses the column repeats."""

    @cached_property
    def missing(self) -> int:
        return int(np.isnan(self.values).sum())

    def doubted(self, note: Note) -> Column:
        return replace(self, caveats=(*self.caveats, note))


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length with distinct names. A table never changes."""

    columns: tuple[Column, ...]
    target: str | None = None
    """The column to predict when a request names none."""
    selections: dict[object, Dataset] = field(default_factory=dict, init=False, repr=False)
    """Recent results of `select`, which hold at most `selection_bytes`."""

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    @property
    def selection_bytes(self) -> int:
        """Room for every column twice, with the row numbers."""
        return 16 * self.rows * (len(self.columns) + 1)

    @cached_property
    def own_bytes(self) -> int:
        """About how much memory the columns take."""
        return sum(
            1000 + column.values.nbytes + sum(map(sys.getsizeof, column.levels))
            for column in self.columns
        )


def caveats_of(columns: Iterable[Column]) -> list[Note]:
    """Their doubts, as one note for each code, which is all that an answer has."""
    found: dict[str, list[str]] = {}
    for note in dict.fromkeys(note for column in columns for note in column.caveats):
        found.setdefault(note.code, []).append(note.message)
    for messages in found.values():
        if (more := len(messages) - _CAVEATS_TOLD) > 0:
            messages[_CAVEATS_TOLD:] = [f"The preview has {more:,} more of this kind."]
    return [Note(code=code, message=" ".join(messages)) for code, messages in found.items()]


def require_distinct(names: Sequence[str], field: str) -> None:
    """`field` is the part of the request's data block that lists the names."""
    for name, count in Counter(names).items():
        if count > 1:
            raise Refusal(f"“{name}” is in {field} twice. Give each name once.", "data", field)


def number_text(value: float) -> str:
    """The shortest text that reads back as the number: 2 and 0.1."""
    return repr(float(value) + 0.0).removesuffix(".0")


def level_key(text: str) -> str:
    """Spellings that differ only in case or padding are one level."""
    return unicodedata.normalize("NFC", " ".join(text.split())).casefold()


def text_column(name: str, cells: Sequence[str], missing: Iterable[str]) -> Column:
    """A category. Each level takes its commonest spelling; `missing` are level keys."""
    keys = {cell: level_key(cell) for cell, _ in Counter(cells).most_common()}
    spelling = {key: cell for cell, key in reversed(keys.items())}
    for key in missing:
        spelling.pop(key, None)
    order = sorted(spelling, key=_natural)
    position = {key: float(i) for i, key in enumerate(order)}
    code = {cell: position.get(key, np.nan) for cell, key in keys.items()}
    values = np.fromiter(map(code.__getitem__, cells), np.float64, len(cells))
    return Column(name, "category", values, tuple(" ".join(spelling[key].split()) for key in order))


def _natural(key: str) -> tuple[list[str | float], str]:
    """Sort "week 2" before "week 10", and −2 before −1."""
    parts = re.split(r"(^-[0-9]+(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?)", key)
    return [float(part) if i % 2 else part for i, part in enumerate(parts)], key
