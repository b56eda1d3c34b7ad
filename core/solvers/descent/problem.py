"""What descent is asked to minimise, and its rows laid out for the compiled loop."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.settings.fields import Task
from core.settings.model import Descent
from core.solvers.descent.epochs import Rows
from core.solvers.descent.layout import Layout, batch_rows
from core.solvers.lanes import LANES, WIDE, aligned_zeros, padded
from core.solvers.shortening import shorten

Part = tuple[Floats, Floats]
"""x (sets, rows, inputs), and y (runs, rows) with as many runs on each set, set by set."""

_NO_ROWS, _NO_TILES = (np.empty((0, 0, 0)), np.empty((0, 0))), np.empty((0, 0, 0, WIDE))
# Shortening the rows has a fixed cost, like that of visiting this many numbers.
_SHORTENING = 300_000


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise (1/n) Σ loss + Σ l1 |w| + Σ l2/2 w², in each of several runs."""

    layout: Layout
    task: Task
    train: Part
    validation: Part | None
    l1: Floats
    l2: Floats
    """Both are (runs, parameters)."""
    dropout: Floats
    """(runs,): all 0, or none, since dropout uses up random numbers."""

    @property
    def rows(self) -> int:
        return int(self.train[1].shape[1])

    def is_quadratic(self, descent: Descent) -> bool:
        """Whether this is least squares, descended without noise."""
        return (
            self.task == "regression"
            and batch_rows(descent, self.rows) == self.rows
            and not (self.layout.size or self.dropout[0])
        )

    def laid_out(self, descent: Descent, epochs: int) -> Rows:
        """Networks and batches take rows one by one. A linear model's other passes take tiles."""
        count, held = self.rows, self.validation
        (x, y), train_tiles, held_tiles = _NO_ROWS, _NO_TILES, _NO_TILES
        if self.layout.size or batch_rows(descent, count) < count:
            x, y = _one_by_one([self.train, held] if held and self.layout.size else [self.train])
        if not self.layout.size:
            squares = epochs if self.task == "regression" else 0
            train_tiles = _tiles(self.train, squares if self.is_quadratic(descent) else 0)
            held_tiles = _tiles(held, squares) if held else _NO_TILES
        return x, y, np.arange(count, dtype=np.int64), train_tiles, held_tiles


def _one_by_one(parts: list[Part]) -> Part:
    """x with a column of ones, and with spare rows for the lanes that run past its end."""
    y = np.ascontiguousarray(np.concatenate([part[1] for part in parts], axis=1))
    sets, _, inputs = parts[0][0].shape
    x = np.ones((sets, y.shape[1] + LANES, inputs + 1))
    np.concatenate([part[0] for part in parts], axis=1, out=x[:, :-LANES, :-1])
    return x, y


def _tiles(part: Part, squared_passes: int) -> Floats:
    """(sets, tiles, vectors, 16): x, a column of ones and each y, filled up with rows of zeros.

    Squared errors and their gradient depend only on the inner products of these vectors. So where
    enough passes ask for nothing else, a triangle with the same products stands in for all rows.
    """
    (x, y), (sets, rows, inputs) = part, part[0].shape
    count = inputs + 1 + len(y) // sets
    vectors = np.empty((sets, count, rows))
    vectors[:, :inputs], vectors[:, inputs] = x.mT, 1
    vectors[:, inputs + 1 :] = y.reshape(sets, -1, rows)
    spared = squared_passes * len(y) * (padded(rows, WIDE) - padded(inputs + 2, WIDE))
    if spared > vectors.size / 2 + _SHORTENING / (inputs + 8):
        vectors = shorten(vectors, inputs + 1)
    whole, rest = divmod(vectors.shape[2], WIDE)
    tiles = aligned_zeros(sets, whole + (rest > 0), count, WIDE)
    by_vector = tiles.swapaxes(1, 2)
    by_vector[:, :, :whole] = vectors[..., : whole * WIDE].reshape(sets, count, whole, WIDE)
    by_vector[:, :, whole:, :rest] = vectors[:, :, None, whole * WIDE :]
    return tiles
