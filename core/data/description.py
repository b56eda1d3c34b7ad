"""A table as the preview shows it."""

from datetime import datetime, timedelta

import numpy as np

from core.data.reading.options import Choice, LeftOut, Options, Question
from core.data.selection import default_features
from core.data.table import Column, ColumnType, Table, number_text
from core.data.targets import is_two_valued
from core.settings.fields import Part, Result, Task

PREVIEW_ROWS = 10
_PREVIEW_CHARACTERS = 200


class ColumnSummary(Part):
    name: str
    type: ColumnType
    missing: int
    mean: float | None
    """Null unless the column holds numbers that could be read."""
    levels: list[str] | None
    """A category's levels in order, or the values of a two-valued number column; else null."""
    problem: str | None
    """Why the column cannot be used until a question is answered; null when it can."""


class Suggestion(Part):
    target: str | None
    """Null when no column can be predicted."""
    features: list[str]
    task: Task


class Description(Result):
    rows: int
    columns: list[ColumnSummary]
    preview: list[list[float | str | None]]
    """The first rows as they were understood: numbers, levels, ISO dates, null where a value is
    missing. A label, or a column that has a problem, is shown as the file has it."""
    suggested: Suggestion
    used: Options
    """How the file was read. Null where an option played no part."""
    choices: dict[str, list[Choice]]
    """The values that each option can take for this file."""
    left_out: list[LeftOut]
    questions: list[Question]


def summarise(column: Column) -> ColumnSummary:
    mean, levels = None, list(column.levels) if column.type == "category" else None
    if column.type == "number" and not column.problem and column.missing < len(column.values):
        values = column.values[~np.isnan(column.values)]
        # Scaling by a power of two is exact, and keeps the sum of huge numbers finite.
        scale = 2.0**64 if np.abs(values).max() > 1e300 else 1.0
        mean = float(np.clip((values / scale).mean(), values.min() / scale, values.max() / scale))
        mean *= scale
        if is_two_valued(column):
            levels = [number_text(values.min()), number_text(values.max())]
    return ColumnSummary(
        name=column.name,
        type=column.type,
        missing=column.missing,
        mean=mean,
        levels=levels,
        problem=column.problem,
    )


def suggest(table: Table) -> Suggestion:
    """Labels are not features, and a target of text or of two values suggests classification."""
    target = next((column for column in table.columns if column.name == table.target), None)
    classes = target is not None and (target.type == "category" or is_two_valued(target))
    return Suggestion(
        target=table.target,
        features=[column.name for column in default_features(table, table.target)],
        task="classification" if classes else "regression",
    )


def preview(table: Table, cells: list[list[str]]) -> list[list[float | str | None]]:
    """`cells` holds the first cells of each column, as the file has them."""
    columns = list(zip(table.columns, cells, strict=True))
    return [
        [_shown(column, column.values[i], written[i]) for column, written in columns]
        for i in range(min(table.rows, PREVIEW_ROWS))
    ]


def _shown(column: Column, value: float, written: str) -> float | str | None:
    if column.problem or (column.type == "label" and value == 0):
        return " ".join(written.split())[:_PREVIEW_CHARACTERS] or None
    if np.isnan(value):
        return None
    if column.levels:
        return column.levels[int(value)][:_PREVIEW_CHARACTERS]
    if column.type == "date":
        moment = datetime(1970, 1, 1) + timedelta(milliseconds=round(value * 86_400_000))
        return moment.isoformat(" ").removesuffix(" 00:00:00")
    return float(value)
