"""The true rank of columns that are factored in their own order.

A column that is barely independent magnifies the round-off in all that follow, which may then pass
for new directions. Least squares would fit the noise with those, by weights of 10¹¹ and more.
"""

from copy import deepcopy
from functools import cached_property

import numpy as np
from scipy.linalg import svd

from core.arrays import Bools, Floats, Ints
from core.compiled import kernel
from core.progress import checkpoint, claim
from core.solvers.least_squares import Factored, factor
from core.solvers.vectors import dot

# A direction this many times the tolerance is a true one.
_MARGIN = 100
# For each multiplication of an SVD, and the least time that is worth announcing.
_SVD_SECONDS, _NOTICEABLE = 8e-10, 0.05
REMEDY = "Many of the terms repeat others on these rows. Use fewer, or add a penalty."


def svd_seconds(width: int, rows: int) -> float:
    return width * rows * min(width, rows) * _SVD_SECONDS


@kernel("b1[:, ::1](f8[:, :, ::1], b1[:, ::1], f8)")
def stand_clear(staircase: Floats, pivots: Bools, limit: float) -> Bools:
    """Which pivots the columns before them make orthonormal with weights below `limit`.

    Each column is scaled to length 1. A pivot that fails is treated from then on as orthonormal.
    The weights are estimated by solving Rᵀz = ±1, with each sign chosen to make z grow.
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
        if self._doubts.any():
            sets, directions = self._directions
            # Only true directions are left, so next to nothing need be dropped as round-off. The
            # number of pivots is then right, but only all the columns together span them firmly.
            rotated = columns[sets] @ directions.mT, targets[sets] @ directions.mT
            found, sure = deepcopy(found), factor(*rotated, 1e-3 * self._least)
            found.pivots[sets], count = sure.pivots, directions.shape[1]
            for whole, part in ((found.staircase, sure.staircase), (found.targets, sure.targets)):
                whole[sets, :, :count], whole[sets, :, count:] = part, 0
        return found

    @cached_property
    def _directions(self) -> tuple[Ints, Floats]:
        """The sets that may have false steps, and orthonormal vectors that span their columns."""
        sets, (_, width, rows) = np.flatnonzero(self._doubts.any(axis=1)), self._columns.shape
        if (seconds := len(sets) * svd_seconds(width, rows)) > _NOTICEABLE:
            claim(seconds, REMEDY, "model")
        checkpoint()
        sizes = np.linalg.svdvals(_of_length_one(self._in_order.staircase[sets]))
        firm = np.count_nonzero(sizes > _MARGIN * self._tolerance, axis=1)
        sets = sets[firm < self._in_order.pivots[sets].sum(axis=1)]
        return sets, _spanning(_of_length_one(self._columns[sets]), self._least)


def _spanning(columns: Floats, least: float) -> Floats:
    try:
        _, sizes, directions = np.linalg.svd(columns, False)
    except np.linalg.LinAlgError:
        # So many singular values near 0 defeat the quick method about once in ten thousand.
        _, sizes, directions = svd(columns, False, lapack_driver="gesvd")
    return np.asarray(directions * (sizes > least)[..., None])


def _of_length_one(columns: Floats) -> Floats:
    lengths = np.linalg.norm(columns, axis=2, keepdims=True)
    return np.asarray(columns / (lengths + (lengths == 0)))
