"""From a request's `data` block to its rows."""

from collections.abc import Callable
from dataclasses import replace

from core.data.dataset import Dataset
from core.data.generators import generate
from core.data.selection import from_inline, select
from core.data.table import Table
from core.messages import Refusal
from core.settings.data import FromTable, Generated, Inline


def load(data: Generated | Inline | FromTable, tables: Callable[[str], Table]) -> Dataset:
    if isinstance(data, Generated):
        return generate(data)
    if isinstance(data, FromTable):
        return select(tables(data.id), data.target, data.features, data.task, data.positive)
    rows = from_inline(data)
    if data.truth is None:
        return rows
    sample = generate(data.truth.model_copy(update={"n": 2}))
    if len(sample.inputs) != len(rows.inputs):
        raise Refusal("The truth must have as many inputs as x.", "data", "truth")
    return replace(rows, drawn_truth=sample.truth)
