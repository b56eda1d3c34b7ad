"""Columns that have one value on nearly every row, as an indicator of a rare level does.

Centring and scaling keep that shape, so it is found in the numbers themselves. Work on such a
column then takes as long as its few other rows need.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.compiled import kernel

# A sparse column leaves its usual value on at most one row in this many.
RARITY = 10
# The bookkeeping pays only with this many rows and sparse columns, and this share of all columns.
FEWEST_ROWS, _FEWEST_COLUMNS, _LEAST_SHARE = 100, 16, 0.25
_ROW, _OWNER, _EARLIER = range(3)


class Sparse(NamedTuple):
    """Column j is base · (levels[j] + a rise on each row that it lists)."""

    spans: Ints
    """Where each column's entries start and end; −1 if it is not sparse. Empty if none is."""
    entries: NDArray[np.uint32]
    """The row, the column, and the last entry before it in that row, counted from 1."""
    rises: Floats
    levels: Floats
    base: Floats


@kernel(inline=True)
def is_sparse(sparse: Sparse, j: int) -> bool:
    return bool(len(sparse.spans) > 0 and sparse.spans[j, 0] >= 0)


@kernel("b1(i8, i8)")
def are_enough(sparse: int, width: int) -> bool:
    return sparse >= max(_FEWEST_COLUMNS, _LEAST_SHARE * width)


@kernel(inline=True)
def _usual(column: Floats) -> float:
    """The value on two of three rows, or NaN."""
    first, middle, last = column[0], column[len(column) // 2], column[-1]
    return float(middle if middle in (first, last) else first if first == last else np.nan)


@kernel(allocates=True)
def find_sparse(full: Floats) -> Sparse:
    width, rows = full.shape
    most, likely = rows // RARITY, 0
    for j in range(width if rows >= FEWEST_ROWS else 0):
        likely += not np.isnan(_usual(full[j]))
    if not are_enough(likely, width):
        width = rows = likely = 0
    spans, levels = np.empty((width, 2), np.int64), np.empty(width)
    entries, rises = np.empty((likely * most + 1, 3), np.uint32), np.empty(likely * most + 1)
    latest, used, found = np.zeros(rows, np.uint32), 0, 0
    for j in range(width):
        column, level, end = full[j], _usual(full[j]), used
        spans[j, 0], spans[j, 1], levels[j] = -1, -1, level
        for i in range(0 if np.isnan(level) else rows):
            if column[i] != level:
                entries[end, _ROW], rises[end] = i, column[i] - level
                end += 1
                if end - used > most:
                    break
        if np.isnan(level) or end - used > most:
            continue
        for e in range(used, end):
            row = entries[e, _ROW]
            entries[e, _OWNER], entries[e, _EARLIER] = j, latest[row]
            latest[row] = e + 1
        spans[j, 0], spans[j, 1], found, used = used, end, found + (end > used), end
    spans = spans[: width * are_enough(found, width)]
    return Sparse(spans, entries, rises, levels, np.ones(rows))


@kernel(inline=True)
def gather(sparse: Sparse, j: int, vector: Floats) -> float:
    """The product of column j's rises with a vector."""
    total = 0.0
    for e in range(np.uint64(sparse.spans[j, 0]), np.uint64(sparse.spans[j, 1])):
        total += sparse.rises[e] * vector[sparse.entries[e, _ROW]]
    return total


@kernel(inline=True)
def scatter(sparse: Sparse, j: int, amount: float, into: Floats) -> None:
    """into += amount · column j's rises"""
    for e in range(np.uint64(sparse.spans[j, 0]), np.uint64(sparse.spans[j, 1])):
        into[sparse.entries[e, _ROW]] += amount * sparse.rises[e]


@kernel(inline=True)
def weighted_moments(sparse: Sparse, j: int, shares: Floats) -> tuple[float, float, float]:
    """Σ share, Σ share · rise and Σ share · rise², over the rows that column j lists."""
    held = first = second = 0.0
    for e in range(np.uint64(sparse.spans[j, 0]), np.uint64(sparse.spans[j, 1])):
        share, rise = shares[sparse.entries[e, _ROW]], sparse.rises[e]
        held, first, second = held + share, first + share * rise, second + share * rise * rise
    return held, first, second


@kernel(allocates=True)
def sparse_products(sparse: Sparse, which: Ints, into: Floats) -> None:
    """The lower triangle of the listed columns' inner products. 0 for one that is not sparse."""
    entries, rises, weights = sparse.entries, sparse.rises, sparse.base * sparse.base
    places, levels, sums = (
        np.full(len(sparse.spans), -1),
        np.zeros(len(which)),
        np.zeros(len(which)),
    )
    half = weights.sum() / 2
    for k, j in enumerate(which):
        if is_sparse(sparse, j):
            places[j], levels[k] = k, sparse.levels[j]
            sums[k] = gather(sparse, j, weights) + half * levels[k]
        level, total = levels[k], sums[k]
        for m in range(k + 1):
            into[k, m] = level * sums[m] + total * levels[m]
    for k, j in enumerate(which):
        for own in range(sparse.spans[j, 0], sparse.spans[j, 1]):
            amount, e = rises[own] * weights[entries[own, _ROW]], own
            while e >= 0:
                m = places[entries[e, _OWNER]]
                if m >= 0:
                    into[max(k, m), min(k, m)] += amount * rises[e]
                e = entries[e, _EARLIER] - 1
