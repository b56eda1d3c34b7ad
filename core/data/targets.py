"""What a column means as the thing to predict: numbers, or two classes."""

import re
from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.data.table import Column, level_key, number_text
from core.messages import Refusal, listing
from core.settings.fields import Task

_TARGET_NAME = re.compile(r"y|target|outcome|response|class|label", re.IGNORECASE)
# Pairs such as ja/nein and high/low, where the alphabet would put the event first.
_ABSENCE = re.compile(
    r"no|n|nein|non|nee|nej|não|false|f|falsch|faux|off|low|neg|negative|absent|none|normal"
    r"|healthy|control|fail|failed|failure|(?:no|not|non)[ _-].*"
)


def is_two_valued(column: Column) -> bool:
    values = column.values[~np.isnan(column.values)]
    if not len(values):
        return False
    low, high = values.min(), values.max()
    return bool(low < high and ((values == low) | (values == high)).all())


def likely_target(columns: Sequence[Column]) -> str | None:
    """A column called y, target or the like; else the last of numbers or of two classes."""
    filled = [c for c in columns if 2 * c.missing <= len(c.values) or c.problem]
    plain = [c for c in filled if c.type == "number" or (c.type == "category" and is_two_valued(c))]
    named = [c for c in plain if _TARGET_NAME.fullmatch(c.name)]
    choices = named or plain or [c for c in filled if c.type == "category"]
    return choices[-1].name if choices else None


def default_task(column: Column, positive: str | float | None) -> Task:
    """Text is a class, and so is a column of which one value is singled out."""
    return "regression" if column.type == "number" and positive is None else "classification"


def as_classes(
    column: Column, values: Floats, positive: str | float | None, field: str
) -> tuple[Floats, tuple[str, str]]:
    """The column's `values` as 0 and 1, with the names of those two classes."""
    present = np.unique(values)
    names = [_name(column, value) for value in present[:1000]]
    if len(present) == 1:
        raise Refusal(
            f"Every usable row of “{column.name}” is “{names[0]}”, so there is nothing to tell "
            "apart. Classification needs rows of both classes.",
            "data", field,
        )  # fmt: skip
    found = f"“{column.name}” has {len(present):,} different values: " + (
        listing(names, 10) if len(names) == len(present) else ", ".join(names[:5]) + ", …"
    )
    if positive is not None:
        chosen = _value(column, positive)
        if chosen not in present:
            wanted = positive if isinstance(positive, str) else number_text(positive)
            raise Refusal(
                f"No usable row has the class “{wanted}”. {found}. Choose one of them.",
                "data", "positive",
            )  # fmt: skip
    elif len(present) == 2:
        absent = [bool(_ABSENCE.fullmatch(level_key(name))) for name in names]
        chosen = present[0 if absent == [False, True] else 1]
    else:
        raise Refusal(
            f"{found}. Classification tells two classes apart, so choose the class to predict "
            'against the rest ("positive"), or another target.',
            "data", "positive",
        )  # fmt: skip
    name = _name(column, chosen)
    rest = _name(column, present[present != chosen][0]) if len(present) == 2 else f"not {name}"
    return (values == chosen).astype(np.float64), (rest, name)


def _name(column: Column, value: float) -> str:
    return column.levels[int(value)] if column.levels else number_text(value)


def _value(column: Column, name: str | float) -> float:
    """The value that a class's name stands for, or NaN."""
    if column.levels:
        key = level_key(name if isinstance(name, str) else number_text(name))
        return next((i for i, level in enumerate(column.levels) if level_key(level) == key), np.nan)
    try:
        return float(name)
    except ValueError:
        return np.nan
