"""The active columns of a lasso, with a Cholesky factor that follows them in and out.

LLᵀ = G + l2·I, where G holds the active columns' inner products. A column enters or leaves in
time proportional to the size of L, not to the cost of factoring again.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.solvers.columns import Columns, add_columns, column_dots, column_products, write_column
from core.solvers.panels import cholesky
from core.solvers.vectors import add_scaled, copy, dot

# A pivot below this share of its column's length has lost too many digits to cancellation.
_DOUBTFUL = 1e-3
# A column that depends on the active ones gets this pivot. The next step then runs far along the
# direction that trades it for them, until one of them reaches 0 and leaves.
_DEPENDENT = 1e-11


class Active(NamedTuple):
    columns: Columns
    """All of them, active or not."""
    members: Ints
    """The active columns, in the order of the factor's rows."""
    size: Ints
    """How many are active, as an array of one."""
    l2: Floats
    """The ridge strength that is in the factor, as an array of one."""
    gram: Floats
    lower: Floats
    """The lower triangles of G and L, with 1/L[k, k] on the diagonal of L."""
    scratch: Floats


@kernel(allocates=True)
def new_active(columns: Columns, most: int) -> Active:
    return Active(
        columns,
        np.zeros(most, np.int64),
        np.zeros(1, np.int64),
        np.zeros(1),
        np.empty((most, most)),
        np.empty((most, most)),
        np.empty((3, max(most, columns.full.shape[1]))),
    )


@kernel()
def _forward(lower: Floats, vector: Floats) -> None:
    """vector ← L⁻¹ vector"""
    whole = len(vector) // 4 * 4
    for k in range(0, whole, 4):
        a = b = c = d = 0.0
        for i in range(k):
            a += lower[k, i] * vector[i]
            b += lower[k + 1, i] * vector[i]
            c += lower[k + 2, i] * vector[i]
            d += lower[k + 3, i] * vector[i]
        a = (vector[k] - a) * lower[k, k]
        b = (vector[k + 1] - b - lower[k + 1, k] * a) * lower[k + 1, k + 1]
        c = (vector[k + 2] - c - lower[k + 2, k] * a - lower[k + 2, k + 1] * b) * lower[
            k + 2, k + 2
        ]
        d += lower[k + 3, k] * a + lower[k + 3, k + 1] * b + lower[k + 3, k + 2] * c
        vector[k], vector[k + 1], vector[k + 2] = a, b, c
        vector[k + 3] = (vector[k + 3] - d) * lower[k + 3, k + 3]
    for k in range(whole, len(vector)):
        vector[k] = (vector[k] - dot(vector[:k], lower[k])) * lower[k, k]


@kernel()
def _backward(lower: Floats, vector: Floats) -> None:
    """vector ← L⁻ᵀ vector"""
    k = len(vector) - 1
    while k > 0:
        a = vector[k] * lower[k, k]
        b = (vector[k - 1] - a * lower[k, k - 1]) * lower[k - 1, k - 1]
        vector[k], vector[k - 1] = a, b
        for i in range(k - 1):
            vector[i] -= a * lower[k, i] + b * lower[k - 1, i]
        k -= 2
    if k == 0:
        vector[0] *= lower[0, 0]


@kernel()
def solve(lower: Floats, vector: Floats) -> None:
    """vector ← (LLᵀ)⁻¹ vector, for as many rows of L as the vector has entries."""
    _forward(lower, vector)
    _backward(lower, vector)


@kernel()
def _factor_row(active: Active, k: int) -> bool:
    """Row k of L from row k of G. False if its column depends on the earlier ones."""
    lower, l2, row = active.lower, active.l2[0], active.lower[k, :k]
    copy(row, active.gram[k])
    _forward(lower, row)
    whole = active.gram[k, k] + l2
    pivot = whole - dot(row, row)
    if not pivot > _DOUBTFUL**2 * whole:
        # Measure the column's distance from the others on the columns themselves, in two passes.
        columns, earlier = active.columns, active.members[:k]
        weights, change = active.scratch[0, :k], active.scratch[1, :k]
        rest = active.scratch[2, : columns.full.shape[1]]
        copy(weights, row)
        _backward(lower, weights)
        write_column(rest, columns, active.members[k])
        add_columns(rest, -1.0, weights, columns, earlier)
        column_dots(columns, earlier, rest, change)
        add_scaled(change, -l2, weights)
        _forward(lower, change)
        add_scaled(row, 1.0, change)
        _backward(lower, change)
        add_scaled(weights, 1.0, change)
        add_columns(rest, -1.0, change, columns, earlier)
        pivot = dot(rest, rest) + l2 * (1 + dot(weights, weights))
    floor = _DEPENDENT**2 * whole + 1e-300
    lower[k, k] = 1 / np.sqrt(pivot if pivot > floor else floor)
    return bool(pivot > floor)


@kernel()
def append(active: Active, column: int) -> bool:
    """False if the column depends on the active ones. It is appended all the same."""
    k = active.size[0]
    active.members[k] = column
    active.size[0] = k + 1
    written = active.scratch[2, : active.columns.full.shape[1]]
    write_column(written, active.columns, column)
    column_dots(active.columns, active.members[: k + 1], written, active.gram[k])
    return _factor_row(active, k)


@kernel()
def refactor(active: Active, l2: float) -> None:
    """Factor G + l2·I afresh: in panels as far as its pivots can be trusted, then row by row."""
    gram, lower, size = active.gram, active.lower, active.size[0]
    active.l2[0], trusted = l2, 0
    if size > 10:
        for k in range(size):
            copy(lower[k, :k], gram[k])
            lower[k, k] = gram[k, k] + l2
        trusted = cholesky(lower, size)
    for k in range(size):
        if k < trusted and lower[k, k] ** 2 > _DOUBTFUL**2 * (gram[k, k] + l2):
            lower[k, k] = 1 / lower[k, k]
        else:
            trusted = 0
            _factor_row(active, k)


@kernel()
def recompute_gram(active: Active) -> None:
    """After the columns themselves have changed. `refactor` must come next."""
    column_products(active.columns, active.members[: active.size[0]], active.gram)


@kernel()
def remove(active: Active, place: int) -> None:
    """Drop one row of L, then rotate pairs of its columns until it is a triangle again."""
    lower, gram, size = active.lower, active.gram, active.size[0] - 1
    cos, sin = active.scratch[0], active.scratch[1]
    active.size[0] = size
    for k in range(place, size):
        active.members[k] = active.members[k + 1]
        copy(gram[k, :place], gram[k + 1])
        copy(gram[k, place : k + 1], gram[k + 1, place + 1 :])
        copy(lower[k, :place], lower[k + 1])
        carried = lower[k + 1, place]
        for i in range(place, k):
            entry = lower[k + 1, i + 1]
            lower[k, i] = cos[i] * carried + sin[i] * entry
            carried = cos[i] * entry - sin[i] * carried
        entry = 1 / lower[k + 1, k + 1]
        inverse = 1 / np.sqrt(carried * carried + entry * entry)
        cos[k], sin[k], lower[k, k] = carried * inverse, entry * inverse, inverse
