"""More columns than rows, as one column for each row: a rotation that leaves ‖β‖ alone."""

import numpy as np

from core.arrays import Floats
from core.compiled import kernel
from core.solvers.blas import find_mirrors, reflect
from core.solvers.least_squares import largest_first


class RowSpace:
    def __init__(self, columns: Floats) -> None:
        """For (sets, columns, rows)."""
        order = largest_first(columns)
        self._mirrors = np.take_along_axis(columns, order[..., None], axis=1).mT.copy()
        self._places, self._used = np.argsort(order, axis=1), np.vecdot(columns, columns) > 0
        self._blocks = [_find(one) for one in self._mirrors]
        self.columns = np.triu(self._mirrors[..., : columns.shape[2]].mT)
        """(sets, rows, rows): these give all the scores that the given ones can."""

    def unrotated(self, weights: Floats) -> Floats:
        """From (sets, targets, problems, rows) on `columns` to the shortest on the given ones."""
        beta = np.zeros((*weights.shape[:-1], self._mirrors.shape[2]))
        beta[..., : weights.shape[-1]] = weights
        for s, one in enumerate(beta):
            _back(one.reshape(-1, beta.shape[-1]), self._mirrors[s], self._blocks[s])
            one[:] = np.where(self._used[s], one[..., self._places[s]], 0.0)
        return beta


@kernel("f8[:, ::1](f8[:, ::1])")
def _find(rows: Floats) -> Floats:
    return find_mirrors(rows)


@kernel("void(f8[:, ::1], f8[:, ::1], f8[:, ::1])")
def _back(vectors: Floats, mirrors: Floats, blocks: Floats) -> None:
    reflect(vectors, mirrors, blocks, True)
