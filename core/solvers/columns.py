"""The columns of one problem, and their products with vectors and each other.

Sparse columns are read from their entries, and the others in full.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.solvers.blas import add_products
from core.solvers.sparse import Sparse, find_sparse, gather, is_sparse, scatter, sparse_products
from core.solvers.vectors import combine, copy, dots, products

# Rows are gathered for BLAS this many at a time, which pays only with many columns.
_BLOCK, _MOST_WITHOUT_BLAS = 256, 128


class Columns(NamedTuple):
    full: Floats
    """(columns, rows)"""
    sparse: Sparse


@kernel(allocates=True)
def new_columns(full: Floats) -> Columns:
    return Columns(full, find_sparse(full))


@kernel(inline=True)
def column_dots(columns: Columns, which: Ints, vector: Floats, into: Floats) -> None:
    """into[k] = column which[k] · vector"""
    if len(columns.sparse.spans):
        _mixed_dots(columns, which, vector, into)
    else:
        dots(columns.full, which, vector, into)


@kernel(inline=True)
def add_columns(into: Floats, sign: float, amounts: Floats, columns: Columns, which: Ints) -> None:
    """into += sign · Σ amounts[k] · column which[k]"""
    if len(columns.sparse.spans):
        _add_mixed(into, sign, amounts, columns, which)
    else:
        combine(into, sign, amounts, columns.full, which)


@kernel(inline=True)
def column_products(columns: Columns, which: Ints, into: Floats) -> None:
    """into[k, m] = column which[k] · column which[m], for m ≤ k"""
    if len(columns.sparse.spans):
        _mixed_products(columns, which, into)
    else:
        _full_products(columns.full, which, into)


@kernel()
def write_column(into: Floats, columns: Columns, j: int) -> None:
    sparse = columns.sparse
    if not is_sparse(sparse, j):
        copy(into, columns.full[j])
        return
    for i in range(len(into)):
        into[i] = sparse.levels[j]
    scatter(sparse, j, 1.0, into)
    for i in range(len(into)):
        into[i] *= sparse.base[i]


@kernel(allocates=True)
def _full_among(sparse: Sparse, which: Ints) -> tuple[Ints, Ints]:
    """The places in the list of the columns that are not sparse, and those columns."""
    places, terms, count = np.empty(len(which), np.int64), np.empty(len(which), np.int64), 0
    for k, j in enumerate(which):
        places[count], terms[count] = k, j
        count += not is_sparse(sparse, j)
    return places[:count], terms[:count]


@kernel(allocates=True)
def _sparse_dots(sparse: Sparse, which: Ints, vector: Floats, into: Floats) -> None:
    weighted, total = np.empty(len(vector)), 0.0
    for i in range(len(vector)):
        weighted[i] = sparse.base[i] * vector[i]
        total += weighted[i]
    for k, j in enumerate(which):
        if is_sparse(sparse, j):
            into[k] = sparse.levels[j] * total + gather(sparse, j, weighted)


@kernel(allocates=True)
def _mixed_dots(columns: Columns, which: Ints, vector: Floats, into: Floats) -> None:
    places, terms = _full_among(columns.sparse, which)
    found = np.empty(len(terms))
    dots(columns.full, terms, vector, found)
    for k, place in enumerate(places):
        into[place] = found[k]
    _sparse_dots(columns.sparse, which, vector, into)


@kernel(allocates=True)
def _add_mixed(into: Floats, sign: float, amounts: Floats, columns: Columns, which: Ints) -> None:
    sparse, rises, level = columns.sparse, np.zeros(len(into)), 0.0
    places, terms = _full_among(sparse, which)
    of_terms = np.empty(len(terms))
    for k, place in enumerate(places):
        of_terms[k] = amounts[place]
    combine(into, sign, of_terms, columns.full, terms)
    for k, j in enumerate(which):
        if is_sparse(sparse, j):
            level += amounts[k] * sparse.levels[j]
            scatter(sparse, j, amounts[k], rises)
    for i in range(len(into)):
        into[i] += sign * sparse.base[i] * (level + rises[i])


@kernel(allocates=True)
def _mixed_products(columns: Columns, which: Ints, into: Floats) -> None:
    sparse_products(columns.sparse, which, into)
    places, terms = _full_among(columns.sparse, which)
    among, found = np.empty((len(terms), len(terms))), np.zeros(len(which))
    _full_products(columns.full, terms, among)
    for k, place in enumerate(places):
        _sparse_dots(columns.sparse, which, columns.full[terms[k]], found)
        for m in range(len(which)):
            into[max(place, m), min(place, m)] = found[m]
    # Last, since the loop above also writes where two full columns meet.
    for k, place in enumerate(places):
        for m in range(k + 1):
            into[place, places[m]] = among[k, m]


@kernel(allocates=True)
def _full_products(full: Floats, which: Ints, into: Floats) -> None:
    size, rows = len(which), full.shape[1]
    if size <= min(_MOST_WITHOUT_BLAS, 2 * rows):
        products(full, which, into)
        return
    block = np.empty((size, min(rows, _BLOCK)))
    for start in range(0, rows, _BLOCK):
        length = min(_BLOCK, rows - start)
        for k in range(size):
            copy(block[k, :length], full[which[k], start:])
        add_products(into, 1.0 if start else 0.0, block, size, length)
