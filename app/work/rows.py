"""A request's rows. Gathering them comes before an experiment's own estimate, so it has one too."""

from app.store import Store
from app.work.job import leave_event_loop
from core.data.builtin import BUILTIN
from core.data.dataset import Dataset
from core.data.load import load
from core.data.table import Table
from core.limits import LIMITS
from core.progress import claim
from core.settings.data import Generated
from core.settings.evaluation import Experiment

_SECONDS_PER_CELL = 1e-7


def rows_of(request: Experiment, store: Store) -> Dataset:
    def table(id: str) -> Table:
        if id not in BUILTIN:
            leave_event_loop()
        found = store.table(id)
        _claim(found.rows * len(found.columns))
        return found

    if isinstance(request.data, Generated):
        _claim(request.data.n * (request.data.inputs or 1))
    return load(request.data, table)


def _claim(cells: int) -> None:
    # More cells than the limit are refused by `load`, which can say why.
    if cells <= LIMITS.cells:
        claim(cells * _SECONDS_PER_CELL, "Use fewer rows or inputs.", "data")
