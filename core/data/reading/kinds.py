"""Which type a column has, when the student has not said."""

import random
from collections import Counter

import numpy as np

from core.data.reading.dates import looks_like_date
from core.data.reading.names import is_id_name
from core.data.reading.numbers import looks_like_number
from core.data.reading.vocabulary import MISSING_TEXT, MISSING_VALUE
from core.data.table import Column, ColumnType, level_key
from core.limits import LIMITS

_GLANCE = 300
_FEW_LEVELS = 20


def kind_of(cells: list[str]) -> ColumnType:
    """Numbers or dates, if at least half of the filled cells are. Other columns are text."""
    counts = Counter(cells)
    gaps = {cell for cell in counts if len(cell) < 40 and cell.strip().casefold() in MISSING_VALUE}
    filled = [cell for cell in cells if cell not in gaps] if gaps else cells
    if not filled:
        return "category" if {"none", "unknown"} & set(map(level_key, gaps)) else "number"
    glance = random.Random(0).sample(filled, min(len(filled), _GLANCE))
    if 2 * sum(map(looks_like_number, glance)) >= len(glance):
        return "number"
    if 2 * sum(map(looks_like_date, glance)) >= len(glance):
        return "date"
    return "label" if _nearly_all_differ(counts) else "category"


def _nearly_all_differ(counts: Counter[str]) -> bool:
    """Levels that hardly repeat name the rows instead of grouping them."""
    levels: Counter[str] = Counter()
    for cell, count in counts.items():
        if (key := level_key(cell)) not in MISSING_TEXT:
            levels[key] += count
            if len(levels) > LIMITS.columns:
                return True
    return len(levels) == levels.total() > 2 or len(levels) > max(_FEW_LEVELS, levels.total() / 2)


def identifies(column: Column, unnamed: bool) -> bool:
    """Whether a column is an index or an id, judged by its name and its whole numbers.

    An index has no value twice. An id may, as in repeated measurements of one patient.
    """
    if column.type in ("date", "label") or not (unnamed or is_id_name(column.name)):
        return False
    values = column.values[~np.isnan(column.values)]
    if not len(values) or (values % 1).any():
        return False
    distinct = len(np.unique(values))
    # These also name measurements, so the column must look like a count of the rows.
    if column.name.casefold() in ("index", "no", "obs", "row") and column.type == "number":
        return distinct == len(values) and bool(np.ptp(values) < 2 * len(values))
    return distinct == len(values) or (not unnamed and distinct > 2)
