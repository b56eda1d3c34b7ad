"""A training set boiled down to all that a regression needs from it.

The centred columns and targets are replaced by short vectors with the same inner products: with
p columns, p + 1 numbers each, however many rows there were. Summaries of separate rows merge, so a
long table is read in pieces, and each fold only once.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.models.scaling import mean_of
from core.solvers.shortening import shorten


@dataclass(frozen=True, eq=False)
class Summary:
    width: int
    """How many of the vectors are columns. The rest are targets."""
    rows: Floats
    """(sets,)"""
    mean: Floats
    """(sets, columns + targets)"""
    vectors: Floats
    """(sets, columns + targets, length). Only products of two different targets are not kept."""

    @property
    def sd(self) -> Floats:
        """The 1/n standard deviation of each column."""
        columns = self.vectors[:, : self.width]
        variance: Floats = np.vecdot(columns, columns) / self.rows[:, None]
        return np.sqrt(variance)


def summarise(columns: Floats, targets: Floats, short: bool = True) -> Summary:
    """For columns (sets, width, rows) and targets (sets, targets, rows).

    Unless `short`, the vectors are only centred. That is quicker where little is done with them.
    """
    sets, width, rows = columns.shape
    mean, centred = _centre(columns, np.ascontiguousarray(targets))
    vectors = shorten(centred, width) if short else centred
    return Summary(width, np.array([float(rows)] * sets), mean, vectors)


def merge(parts: Sequence[Summary]) -> Summary:
    """The summary of all the parts' rows together, set by set."""
    if len(parts) == 1:
        return parts[0]
    rows = np.stack([part.rows for part in parts], axis=1)
    means = np.stack([part.mean for part in parts], axis=1)
    within = np.concatenate([part.vectors for part in parts], axis=2)
    return _pool(parts[0].width, rows, means, within)


def remix(parts: Sequence[Summary], counts: Ints) -> Summary:
    """One set for each row of `counts`, which says how often it holds each one-set part."""
    rows = counts * np.concatenate([part.rows for part in parts])
    means = np.stack([part.mean for part in parts], axis=1)
    repeats = np.repeat(np.sqrt(counts), [part.vectors.shape[2] for part in parts], axis=1)
    within = np.concatenate([part.vectors for part in parts], axis=2) * repeats[:, None]
    return _pool(parts[0].width, rows, means, within)


def _pool(width: int, rows: Floats, means: Floats, within: Floats) -> Summary:
    """The scatter about the pooled mean is that within the parts plus that between them."""
    total = rows.sum(axis=1)
    # Measured from a part that is in the set, so that a constant column keeps its exact mean.
    anchor = np.take_along_axis(means, rows.argmax(axis=1)[:, None, None], axis=1)
    mean = anchor + rows[:, None] @ (means - anchor) / total[:, None, None]
    between = (means - mean) * np.sqrt(rows)[..., None]
    vectors = np.concatenate([within, between.transpose(0, 2, 1)], axis=2)
    return Summary(width, total, mean[:, 0], shorten(np.ascontiguousarray(vectors), width))


@kernel("Tuple((f8[:, ::1], f8[:, :, ::1]))(f8[:, :, ::1], f8[:, :, ::1])")
def _centre(columns: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """The means, and the centred vectors written in the rows − 1 dimensions that they span.

    One reflection takes the constant vector to the first row, which is then dropped.
    """
    sets, width, rows = columns.shape
    count = width + targets.shape[1]
    means, centred = np.empty((sets, count)), np.empty((sets, count, rows - 1))
    share = 1 / (np.sqrt(rows) + 1)
    for s in range(sets):
        for j in range(count):
            vector = columns[s, j] if j < width else targets[s, j - width]
            mean = mean_of(vector)
            shift, rest = mean + share * (vector[0] - mean), vector[1:]
            means[s, j] = mean
            for i in range(rows - 1):
                centred[s, j, i] = rest[i] - shift
    return means, centred
