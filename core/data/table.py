"""A table of named, typed columns, as read from a file."""

from dataclasses import dataclass
from typing import Literal

from core.arrays import Floats

ColumnType = Literal["number", "category", "date", "label"]


@dataclass(frozen=True, eq=False)
class Column:
    """`values` holds numbers, days since 1970-01-01, or positions in `levels`. NaN is missing."""

    name: str
    type: ColumnType
    values: Floats
    levels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)
