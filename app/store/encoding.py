"""A column as the store keeps it: its values as bytes, and the rest as JSON."""

import numpy as np
from pydantic import BaseModel

from core.data.table import Column, ColumnType
from core.messages import Note


class _About(BaseModel):
    name: str
    type: ColumnType
    levels: tuple[str, ...]
    problem: str | None
    # Format 1 has room for one caveat. A release that does not know of the others ignores them.
    caveat: Note | None
    other_caveats: tuple[Note, ...] = ()


def about_text(column: Column) -> str:
    first, *others = column.caveats or [None]
    fields = vars(column) | {"caveat": first, "other_caveats": others}
    return _About.model_validate(fields).model_dump_json()


def numbers_of(column: Column) -> bytes:
    return column.values.astype("<f8", copy=False).tobytes()


def column_from(about: str, numbers: bytes) -> Column:
    read, values = _About.model_validate_json(about), np.frombuffer(numbers, "<f8")
    caveats = (read.caveat, *read.other_caveats) if read.caveat else ()
    return Column(read.name, read.type, values, read.levels, read.problem, caveats)
