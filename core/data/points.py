"""Points that a request asks about, as rows of x."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import groupby

import numpy as np

from core.arrays import Floats
from core.data.dataset import Dataset
from core.data.table import level_key
from core.messages import Refusal, counted, listing
from core.models.inputs import Input

Cell = float | str


def points_at(points: Sequence[Cell | Sequence[Cell]], data: Dataset, field: str) -> Floats:
    """(points, inputs). A point has a value for each feature, or a number for each input.

    A category's value is the name of a level, and a date's is like 2024-03-05.
    """
    runs = groupby(data.inputs, key=lambda one: one.marks[0] if one.marks else one.name)
    features = {name: list(inputs) for name, inputs in runs}
    rows: list[Sequence[Cell]] = []
    for k, point in enumerate(points):
        row = [point] if isinstance(point, str | float | int) else point
        if len(row) == len(data.inputs) and str not in map(type, row):
            rows.append(row)
            continue
        try:
            if len(row) != len(features):
                raise ValueError(
                    f"has {counted(len(row), 'value')}, but the data has "
                    f"{counted(len(features), 'input')}: {listing(list(features))}"
                )
            pairs = zip(row, features.values(), strict=True)
            rows.append([number for cell, inputs in pairs for number in _numbers(cell, inputs)])
        except ValueError as error:
            raise Refusal(f"Point {k + 1} of {field} {error}.", field) from None
    return np.array(rows, dtype=np.float64).reshape(len(rows), len(data.inputs))


def _numbers(cell: Cell, inputs: list[Input]) -> list[float]:
    first = inputs[0]
    if first.marks:
        category, _, baseline = first.marks
        levels = [one.marks[1] for one in inputs if one.marks]
        key = level_key(cell if isinstance(cell, str) else f"{cell:g}")
        if key not in map(level_key, [baseline, *levels]):
            raise ValueError(f"needs one of {listing([baseline, *levels])} for {category}")
        return [float(level_key(level) == key) for level in levels]
    if not isinstance(cell, str):
        return [cell]
    if first.type != "date":
        raise ValueError(f"needs a number, without quotes, for {first.name}")
    try:
        moment = datetime.fromisoformat(cell).replace(tzinfo=None)
    except ValueError:
        raise ValueError(f"needs a date like 2024-03-05 for {first.name}") from None
    return [(moment - datetime(1970, 1, 1)) / timedelta(days=1)]
