"""The gradient of every term, cheaply, when there are many and most are far from entering.

Reading the columns is the cost, so a copy in single precision halves it. Its error is bounded, and
every term that could be at the threshold within that bound is measured again exactly.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.solvers.active_set import Lasso, measure
from core.solvers.vectors import dot, dots

_MANY = 400
_SINGLE_EPSILON = float(np.finfo(np.float32).eps)


class Screen(NamedTuple):
    units: NDArray[np.float32]
    """The columns scaled to length 1; empty if they are few."""
    lengths: Floats
    direction: NDArray[np.float32]
    near: Ints


@kernel(allocates=True)
def new_screen(columns: Floats) -> Screen:
    width, rows = columns.shape
    width = width if width >= max(_MANY, 2 * rows) else 0
    units, lengths = np.empty((width, rows), np.float32), np.empty(width)
    for j in range(width):
        lengths[j] = np.sqrt(dot(columns[j], columns[j]))
        factor = 1 / max(lengths[j], 1e-300)
        for i in range(rows):
            units[j, i] = columns[j, i] * factor
    return Screen(units, lengths, np.empty(rows, np.float32), np.empty(width, np.int64))


@kernel()
def measure_all(
    screen: Screen, lasso: Lasso, columns: Floats, terms: Ints, residual: Floats, l1: float
) -> None:
    """Set every term's gradient: exactly, unless it is certainly smaller than l1."""
    if len(screen.units):
        length = np.sqrt(dot(residual, residual))
        factor, error = 1 / max(length, 1e-300), (len(residual) + 2) * _SINGLE_EPSILON
        for i in range(len(residual)):
            screen.direction[i] = residual[i] * factor
        dots(screen.units, terms, screen.direction, lasso.gradient)
        count = 0
        for j in range(len(terms)):
            size = screen.lengths[j] * length
            lasso.gradient[j] *= size
            if abs(lasso.gradient[j]) + error * size >= l1:
                screen.near[count] = j
                count += 1
        terms = screen.near[:count]
    measure(lasso, columns, terms, residual)
