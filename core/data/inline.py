"""The rows given in a request, as columns."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError

from core.arrays import Floats
from core.data.table import Column, require_distinct, text_column
from core.limits import LIMITS
from core.messages import Refusal, counted
from core.settings.data import Inline
from core.settings.fields import Number

_NUMBERS = TypeAdapter(Annotated[list[Number | None], Field(fail_fast=True)])


def inline_columns(data: Inline) -> tuple[list[Column], Column]:
    """The features and the target."""
    if len(data.x) != len(data.y):
        raise Refusal(
            f"x has {counted(len(data.x), 'row')} and y has {len(data.y):,}. Give one y for each "
            "row of x, with null where it is missing.",
            "data", "y",
        )  # fmt: skip
    if not data.x:
        raise Refusal("There are no points yet. Add some to x and y.", "data", "x")
    x = _x(data.x)
    names = _names(data.names, x.shape[1])
    columns = [Column(name, "number", x[:, j]) for j, name in enumerate(names)]
    return columns, _y(data)


def _x(rows: Sequence[float | list[float | None] | None]) -> Floats:
    widths = [len(row) if isinstance(row, list) else None if row is None else 1 for row in rows]
    width = next((w for w in widths if w is not None), 1)
    for i, found in enumerate(widths):
        if found not in (width, None):
            raise Refusal(
                f"Row {i + 1:,} of x has {counted(found or 0, 'number')}, but earlier rows have "
                f"{width:,}. Make every row as long, with null for a missing value.",
                "data", "x", i,
            )  # fmt: skip
    if not 1 <= width <= LIMITS.columns or width * len(rows) > LIMITS.cells:
        raise Refusal(
            f"x has {counted(len(rows), 'row')} of {width:,} numbers. Give 1 to "
            f"{LIMITS.columns:,} in each row, and at most {LIMITS.cells:,} in all.",
            "data", "x",
        )  # fmt: skip
    full = [row if isinstance(row, list) else [row] * width for row in rows]
    return np.array(full, dtype=np.float64)


def _names(names: list[str] | None, width: int) -> list[str]:
    if names is None:
        return ["x"] if width == 1 else [f"x{j + 1}" for j in range(width)]
    if len(names) != width or not all(name.strip() for name in names):
        raise Refusal(
            f"x has {counted(width, 'column')}, so give {counted(width, 'name')}, none of them "
            "empty.",
            "data", "names",
        )  # fmt: skip
    require_distinct(names, "names")
    return names


def _y(data: Inline) -> Column:
    """A number in quotes is a number, as it is in x, unless it names a class."""
    cells = [None if isinstance(cell, str) and not cell.strip() else cell for cell in data.y]
    filled = [cell for cell in cells if cell is not None]
    all_text = bool(filled) and all(isinstance(cell, str) for cell in filled)
    try:
        numbers = np.array(_NUMBERS.validate_python(cells), dtype=np.float64)
        if not (all_text and _names_classes(data, len(set(filled)))):
            return Column("y", "number", numbers)
    except ValidationError as error:
        if not all_text:
            row = int(error.errors()[0]["loc"][0])
            raise Refusal(
                f"y mixes numbers with text, such as “{cells[row]}” in row {row + 1:,}. Give all "
                "numbers or all class names, with null for a missing value.",
                "data", "y", row,
            ) from None  # fmt: skip
    return text_column("y", [str(cell or "") for cell in cells], missing=[""])


def _names_classes(data: Inline, distinct: int) -> bool:
    if data.task:
        return data.task == "classification"
    return distinct == 2 or data.positive is not None
