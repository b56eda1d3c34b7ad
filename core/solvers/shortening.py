"""Long vectors replaced by short ones with the same inner products: the triangle of a QR factor.

The vectors are columns and then targets. Only products of two different targets are not kept.
"""

import numpy as np

from core.arrays import Floats
from core.compiled import kernel
from core.solvers.blas import (
    add_products,
    divide,
    find_mirrors,
    reciprocal_condition,
    reflect,
)
from core.solvers.columns import column_products, new_columns
from core.solvers.panels import cholesky
from core.solvers.triangular import triangularize
from core.solvers.vectors import copy, dot

# From this many multiplications, calling LAPACK saves more than it costs.
_LAPACK_PAYS = 400_000
# From this many columns, LAPACK's blocked reflections beat plain ones.
_BROAD = 96
# Inner products square the condition number, so they are used only when it is at most this.
_WELL_CONDITIONED = 1e4
MOST_DAMPED = 1e7
"""A ridge penalty makes inner products safe to solve, if their norm is at most this times it."""


def shorten(vectors: Floats, width: int) -> Floats:
    """At most width + 1 numbers for each of (sets, columns + targets, any), which are used up."""
    sets, count, length = vectors.shape
    if length <= width + 1:
        return vectors
    short = np.zeros((sets, count, width + 1))
    if (done := by_inner_products(vectors, 0.0, short)) < sets:
        _by_reflections(vectors[done:], width, short[done:])
    return short


def by_inner_products(vectors: Floats, l2: float, short: Floats) -> int:
    """Fill zeros `short` by Cholesky's method, with l2 added to each column's squared length.

    That is several times faster than reflections. Returns how many sets came before the first for
    which it would be less accurate.
    """
    width = short.shape[2] - 1
    if vectors[0].size * width < _LAPACK_PAYS:
        return 0
    for s, one in enumerate(vectors):
        short[s, width:, :width] = one[width:] @ one[:width].T
        if not _cholesky(one, l2, short[s]):
            return s
    return len(vectors)


@kernel(allocates=True)
def from_inner_products(short: Floats, l2: float) -> bool:
    """Turn them into the short vectors, in place. False if that would lose digits.

    A column has its products with those up to itself; a target with all, and then with itself.
    """
    width = short.shape[1] - 1
    lengths, factors = np.empty(width), np.empty(width)
    for j in range(width):
        lengths[j] = np.sqrt(short[j, j] + l2)
        factors[j] = 1 / lengths[j] if lengths[j] > 0 else 0.0
    for j in range(len(short)):
        row, own = short[j, : min(j, width)], factors[j] if j < width else 1.0
        for k in range(len(row)):
            row[k] *= own * factors[k]
    for j in range(width):
        short[j, j] = 1.0
    if cholesky(short, width) < width:
        return False
    damped = dot(lengths, lengths) < MOST_DAMPED * l2
    if not (damped or reciprocal_condition(short, width) * _WELL_CONDITIONED >= 1):
        return False
    divide(short[width:], short, width)
    for j in range(width, len(short)):
        total = short[j, width]
        rest = total - dot(short[j, :width], short[j])
        if not rest * _WELL_CONDITIONED >= total:
            return False
        short[j, width] = np.sqrt(rest)
    for j in range(width):
        row, own = short[j, : j + 1], lengths[j]
        for k in range(len(row)):
            row[k] *= own
    return True


@kernel("b1(f8[:, ::1], f8, f8[:, ::1])")
def _cholesky(vectors: Floats, l2: float, short: Floats) -> bool:
    """On entry, the targets' rows of `short` hold their products with the columns."""
    width, length = short.shape[1] - 1, vectors.shape[1]
    columns = new_columns(vectors[:width])
    if len(columns.sparse.spans):
        column_products(columns, np.arange(width), short)
    else:
        add_products(short, 0.0, vectors, width, length)
    for j in range(width, len(short)):
        short[j, width] = dot(vectors[j], vectors[j])
    return from_inner_products(short, l2)


def _by_reflections(vectors: Floats, width: int, short: Floats) -> None:
    if width < _BROAD:
        triangularize(vectors, width, 0.0)
    else:
        _reflect_in_blocks(vectors, width)
    _cut(vectors, short)


@kernel("void(f8[:, :, ::1], i8)")
def _reflect_in_blocks(vectors: Floats, width: int) -> None:
    for s in range(len(vectors)):
        columns = vectors[s, :width]
        reflect(vectors[s, width:], columns, find_mirrors(columns), False)


@kernel("void(f8[:, :, ::1], f8[:, :, ::1])")
def _cut(vectors: Floats, short: Floats) -> None:
    """Past the triangle only the targets are nonzero, and only their length there matters."""
    width = short.shape[2] - 1
    for s in range(len(short)):
        for j in range(short.shape[1]):
            copy(short[s, j, : min(j + 1, width)], vectors[s, j])
            rest = vectors[s, j, width:]
            short[s, j, width] = np.sqrt(dot(rest, rest)) if j >= width else 0.0
