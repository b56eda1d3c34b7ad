"""Which terms could break the optimality conditions, when there are many and most are far from it.

A term's gradient is ‖column‖ ‖residual‖ cos θ. The cosine changes by no more than the residual's
direction does, so a term that was well below the threshold need not be read again until the
residual has turned far enough. It is then read in single precision, whose error is bounded. Every
term that could be at the threshold within these bounds is measured exactly.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.solvers.active_set import Lasso
from core.solvers.vectors import dot, dots

_MANY = 400
_SINGLE_EPSILON = float(np.finfo(np.float32).eps)
# A term this near the threshold may enter at the next λ, so its gradient is wanted.
_NEAR = 0.9


class Screen(NamedTuple):
    units: NDArray[np.float32]
    """The columns scaled to length 1; empty if they are few."""
    lengths: Floats
    direction: NDArray[np.float32]
    """Of the residual, when last seen."""
    ceilings: Floats
    """|cos θ| is at most a term's ceiling plus the last entry, which sums the direction's moves."""
    near: Ints


@kernel(allocates=True)
def new_screen(columns: Floats) -> Screen:
    width, rows = columns.shape
    width = width if width >= max(_MANY, 2 * rows) else 0
    units, lengths = np.empty((width, rows), np.float32), np.empty(width)
    ceilings = np.zeros(width + 1)
    for j in range(width):
        lengths[j], ceilings[j] = np.sqrt(dot(columns[j], columns[j])), 2.0
        factor = 1 / max(lengths[j], 1e-300)
        for i in range(rows):
            units[j, i] = columns[j, i] * factor
    return Screen(units, lengths, np.zeros(rows, np.float32), ceilings, np.empty(width, np.int64))


@kernel()
def suspects(
    screen: Screen, lasso: Lasso, terms: Ints, residual: Floats, l1: float, every: bool
) -> int:
    """List in `near` those of `terms` that are active or may have a gradient of l1, and count them.

    The others' gradients are set to single precision, or to 0 if they are far below l1 and not
    `every` gradient is wanted.
    """
    direction, ceilings, near, found = screen.direction, screen.ceilings, screen.near, lasso.work[0]
    length, moved = np.sqrt(dot(residual, residual)), 0.0
    factor, error = 1 / max(length, 1e-300), (len(residual) + 2) * _SINGLE_EPSILON
    for i in range(len(residual)):
        entry = np.float32(residual[i] * factor)
        moved += (np.float64(entry) - direction[i]) ** 2
        direction[i] = entry
    ceilings[-1] += np.sqrt(moved)
    turned, floor, due, count = ceilings[-1], 0.0 if every else _NEAR * l1, 0, 0
    for j in terms:
        lasso.gradient[j], near[due] = 0.0, j
        far = (ceilings[j] + turned) * screen.lengths[j] * length < floor
        due += (not far) | (lasso.sign[j] != 0)
    dots(screen.units, near[:due], direction, found)
    for k in range(due):
        j, cosine = near[k], abs(found[k]) + 2 * error
        size = screen.lengths[j] * length
        lasso.gradient[j], ceilings[j], near[count] = found[k] * size, cosine - turned, j
        count += (cosine * size >= l1) | (lasso.sign[j] != 0)
    return count
