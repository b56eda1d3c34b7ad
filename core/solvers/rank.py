"""Whether a factorisation in the columns' own order has their rank right, and one that has.

A column that is barely independent magnifies the round-off in all that follow, which may then pass
for new directions. Least squares would fit the noise with those, by weights of 10¹¹ and more.
"""

from copy import deepcopy
from functools import cached_property

import numpy as np
from scipy.linalg import svd

from core.arrays import Bools, Floats
from core.compiled import kernel
from core.progress import checkpoint, claim
from core.solvers.least_squares import Factored, factor
from core.solvers.vectors import dot

# A direction this many times the tolerance is a true one.
_MARGIN = 100
_SVD_SECONDS = 8e-10


@kernel("b1[:, ::1](f8[:, :, ::1], b1[:, ::1], f8)")
def stand_clear(staircase: Floats, pivots: Bools, limit: float) -> Bools:
    """Which pivots the columns before them make orthonormal with weights below `limit`.

    All count as having length 1, and one that fails as having been made orthonormal. The weights
    are estimated by solving Rᵀz = ±1, with each sign chosen to make z grow.
    """
    clear, z = np.zeros(pivots.shape, np.bool_), np.empty(staircase.shape[2])
    for s in range(len(pivots)):
        rank = 0
        for j in range(pivots.shape[1]):
            if pivots[s, j]:
                column = staircase[s, j, : rank + 1]
                known, length = dot(z[:rank], column), np.sqrt(dot(column, column))
                grown = -(known + np.copysign(length, known)) / column[rank]
                clear[s, j] = abs(grown) < limit
                z[rank] = grown if clear[s, j] else 1.0
                rank += 1
    return clear


class Factors:
    """The factorisation of a stack's columns for least squares, whatever the targets."""

    def __init__(self, columns: Floats, targets: Floats, tolerance: float, least: float) -> None:
        """`least` is the smallest singular value that counts. At 0 the order is trusted."""
        self._columns, self._targets, self._tolerance = columns, targets, tolerance
        self._least = least
        self._in_order = found = factor(columns, targets, tolerance)
        self._doubts = np.zeros((len(columns), 0), bool)
        if least:
            clear = stand_clear(found.staircase, found.pivots, 1 / (_MARGIN * tolerance))
            self._doubts = found.pivots & ~clear

    @property
    def sound(self) -> int:
        """Up to this width, the factorisation also serves the first columns alone."""
        doubted = np.flatnonzero(self._doubts.any(axis=0))
        return int(doubted[0]) if len(doubted) else int(self._columns.shape[1])

    def of(self, others: Floats | None = None) -> Factored:
        """With the stack's own targets, or `others`."""
        columns, targets = self._columns, self._targets if others is None else others
        found = self._in_order if others is None else factor(columns, others, self._tolerance)
        if not self._directions:
            return found
        found = deepcopy(found)
        for s, directions in self._directions.items():
            rotated = columns[s : s + 1] @ directions.T, targets[s : s + 1] @ directions.T
            # No false direction is left, so less of each column need be taken for round-off.
            sure, rank = factor(*rotated, 1e-3 * self._least), len(directions)
            found.staircase[s], found.targets[s], found.pivots[s] = 0, 0, sure.pivots
            found.staircase[s, :, :rank], found.targets[s, :, :rank] = sure.staircase, sure.targets
        return found

    @cached_property
    def _directions(self) -> dict[int, Floats]:
        """Orthonormal vectors that span the columns, for each set whose steps may not."""
        found, in_order, (_, width, rows) = {}, self._in_order, self._columns.shape
        for s in self._doubts.any(axis=1).nonzero()[0].tolist():
            seconds = width * rows * min(width, rows) * _SVD_SECONDS
            claim(seconds, "Many terms repeat others. Use fewer, or add a penalty.", "model")
            checkpoint()
            steps = _of_length_one(in_order.staircase[s, :, : in_order.pivots[s].sum()])
            if np.linalg.svdvals(steps)[-1] < _MARGIN * self._tolerance:
                found[s] = _spanning(_of_length_one(self._columns[s]), self._least)
        return found


def _spanning(columns: Floats, least: float) -> Floats:
    try:
        _, sizes, directions = np.linalg.svd(columns, False)
    except np.linalg.LinAlgError:
        # So many singular values near 0 defeat the quick method about once in ten thousand.
        _, sizes, directions = svd(columns, False, lapack_driver="gesvd")
    return np.asarray(directions[sizes > least])


def _of_length_one(columns: Floats) -> Floats:
    lengths = np.linalg.norm(columns, axis=1, keepdims=True)
    return np.asarray(columns / (lengths + (lengths == 0)))
