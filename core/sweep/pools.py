"""Training sets whose summaries come from work that they share, and not each from its own rows.

The sets of a pool share one polynomial basis. Each set's summary is afterwards rewritten about that
set's own mean, so the rows outside a set still have no say in its fit.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.data.dataset import Dataset
from core.data.splits import Blocks
from core.models.basis import Basis
from core.models.inputs import Inputs
from core.models.polynomial import Polynomial
from core.models.sample import numeric_inputs
from core.progress import checkpoint
from core.settings.fields import Task
from core.settings.model import Model
from core.solvers.omission import Omissions
from core.solvers.row_summary import summarise_inputs
from core.solvers.summary import Summary, merge, remix, summarise
from core.sweep.design import learn_basis
from core.sweep.fits import PIECE, Neighbours, Stack
from core.threads import results

_LEAST_RANGE = 0.4
# With fewer, turning rows into columns is the quicker way.
_FEWEST_INPUTS = 6


class Drawn(NamedTuple):
    basis: Polynomial
    """As one set."""
    sums: Floats
    """Of x, for each set."""
    summary: Summary


class Pool(ABC):
    def __init__(self, data: Dataset, rows: Ints, sizes: Ints) -> None:
        self.sizes = sizes
        x = data.x.take(rows, axis=0)
        self._every = Stack(x[None], data.y[None, None, rows], data.inputs, data.task)

    @abstractmethod
    def suits(self, models: list[Model], which: Ints) -> Bools:
        """Which of these sets it serves as accurately as their own rows would."""

    @abstractmethod
    def draw(self, model: Model, newton: bool, which: Ints) -> Drawn:
        """The summaries of these sets."""

    def _basis(self, model: Model, newton: bool) -> Polynomial:
        basis = learn_basis(model, self._every, newton)
        assert isinstance(basis, Polynomial)
        return basis


@dataclass(frozen=True, eq=False)
class Pooled:
    """Stands in for a `Stack` of some of a pool's sets, without gathering their rows."""

    pool: Pool
    which: Ints
    inputs: Inputs
    task: Task
    neighbours: Neighbours | None
    leads: bool


class BlockPool(Pool):
    """Each block of rows is summarised once, for all the sets that hold it."""

    def __init__(self, data: Dataset, blocks: Blocks, sizes: Ints) -> None:
        super().__init__(data, np.concatenate(blocks.rows), sizes)
        edges, self._counts = np.cumsum([len(rows) for rows in blocks.rows[:-1]]), blocks.counts
        self._x, self._y = np.split(self._every.x, edges, 1), np.split(self._every.y, edges, 2)
        self._sums = np.concatenate([np.ones(x.shape[1]) @ x for x in self._x])
        self._memo: dict[object, tuple[Polynomial, list[Summary]]] = {}

    def suits(self, models: list[Model], which: Ints) -> Bools:
        """In a set that misses an outlier, powers on the shared scale would drown in round-off."""
        if all((model.degree or 0) < 2 for model in models):
            return np.ones(len(which), bool)
        curved = numeric_inputs(self._every.inputs)
        low, high = np.empty((2, len(self._x), len(curved)))
        for k, x in enumerate(self._x):
            values = x[0].T[curved]
            low[k], high[k] = values.min(axis=1), values.max(axis=1)
        needed = _LEAST_RANGE * (high.max(axis=0) - low.min(axis=0))
        spans = (high[has].max(axis=0) - low[has].min(axis=0) for has in self._counts[which] > 0)
        return np.array([(span >= needed).all() for span in spans], bool)

    def draw(self, model: Model, newton: bool, which: Ints) -> Drawn:
        if (key := (model.degree, model.center, newton)) not in self._memo:
            basis, blocks = self._basis(model, newton), zip(self._x, self._y, strict=True)
            jobs = [(0.0, partial(in_pieces, basis, x, y)) for x, y in blocks]
            long = self._every.y.size * basis.width > 8 * PIECE
            self._memo[key] = basis, list(results(jobs, together=long))
        (basis, parts), counts = self._memo[key], self._counts[which]
        return Drawn(basis, counts @ self._sums, remix(parts, counts))


class AllButOnePool(Pool):
    """Set k lacks only the kth of `rows`, which is taken out of the summary of them all."""

    def __init__(self, data: Dataset, rows: Ints, sizes: Ints) -> None:
        super().__init__(data, rows, sizes)
        self._sum = np.ones(len(rows)) @ self._every.x[0]
        self._memo: dict[object, tuple[Polynomial, Omissions]] = {}

    def suits(self, models: list[Model], which: Ints) -> Bools:
        safe: Bools = np.all([self._of(model)[1].safe[which] for model in models], axis=0)
        return safe

    def draw(self, model: Model, newton: bool, which: Ints) -> Drawn:
        assert not newton
        basis, omissions = self._of(model)
        return Drawn(basis, self._sum - self._every.x[0, which], omissions.without(which))

    def _of(self, model: Model) -> tuple[Polynomial, Omissions]:
        if (key := (model.degree, model.center)) not in self._memo:
            basis, every = self._basis(model, newton=False), self._every
            self._memo[key] = basis, Omissions(basis.columns(every.x), every.y)
        return self._memo[key]


def in_pieces(basis: Basis, x: Floats, y: Floats, short: bool = True) -> Summary:
    """The summary of a stack's x and y, read a cacheful at a time."""
    sets, targets, rows = y.shape
    if isinstance(basis, Polynomial) and basis.terms.degree == targets == 1 and short:
        long = basis.width >= _FEWEST_INPUTS and rows > max(
            2 * basis.width, PIECE / 8 / basis.width
        )
        if long and (summary := summarise_inputs(x, basis.origin, basis.scale, y)):
            return summary
    step = max(PIECE // (sets * (basis.width + targets)), 16 * basis.width, 256)
    parts = []
    for start in range(0, rows, step):
        checkpoint()
        piece = slice(start, start + step)
        parts.append(summarise(basis.columns(x[:, piece]), y[..., piece], short))
    return merge(parts)
