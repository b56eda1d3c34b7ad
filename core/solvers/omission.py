"""The summary of all rows but one, for each row in turn, from a single factorisation.

With the centred columns and target as QR, leaving out row i takes n/(n − 1) · Rᵀqᵢqᵢᵀ R from their
inner products. The rotations that fold qᵢ into one spare entry turn R into the new triangle.
"""

import numpy as np
from scipy.linalg import qr

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.models.scaling import moments
from core.solvers.summary import Summary

# Without a row of more leverage than this, too little would be left in some direction.
_MOST_LEVERAGE = 0.99


class Omissions:
    def __init__(self, columns: Floats, target: Floats) -> None:
        """For one set: columns (1, width, rows) and a target (1, 1, rows), with fewer columns."""
        _, self._width, rows = columns.shape
        vectors = np.concatenate([np.ones(target.shape), columns, target], axis=1)
        self._mean = moments(vectors)[0][:, 1:]
        vectors[0, 1:] -= self._mean.T
        # Beginning with the constant keeps even Q's needless directions centred.
        q, r = qr(vectors[0].T, overwrite_a=True, mode="economic", check_finite=False)
        self._q, self._lower = q[:, 1:], r[1:, 1:].T.copy()
        self.safe = np.vecdot(self._q, self._q) * rows / (rows - 1) < _MOST_LEVERAGE
        """Whether each row can be left out in this way."""

    def without(self, rows: Ints) -> Summary:
        """One set for each of these rows."""
        q, left = np.ascontiguousarray(self._q[rows]), len(self._q) - 1.0
        vectors = _downdated(self._lower, q * np.sqrt(1 + 1 / left))
        mean = self._mean - q @ self._lower.T / left
        return Summary(self._width, np.full(len(rows), left), mean, vectors)


@kernel("f8[:, :, ::1](f8[:, ::1], f8[:, ::1])")
def _downdated(lower: Floats, shares: Floats) -> Floats:
    """For each u of `shares`, the triangle with the inner products L(I − uuᵀ)Lᵀ."""
    sets, size = shares.shape
    found, cos, sin = np.zeros((sets, size, size)), np.empty(size), np.empty(size)
    for s in range(sets):
        u, spare = shares[s], np.sqrt(1 - np.sum(shares[s] ** 2))
        for i in range(size - 1, -1, -1):
            length = np.sqrt(spare * spare + u[i] * u[i])
            cos[i], sin[i], spare = spare / length, u[i] / length, length
        for j in range(size):
            carried = 0.0
            for i in range(j, -1, -1):
                found[s, j, i] = cos[i] * lower[j, i] - sin[i] * carried
                carried = cos[i] * carried + sin[i] * lower[j, i]
    return found
