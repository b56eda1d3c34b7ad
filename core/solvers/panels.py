"""Cholesky's factorisation, eight rows at a time in the processor's vector registers.

Each row of L is found by a forward solve with the rows above it, so a panel of rows can share one
pass over those. At a few hundred rows that is up to three times as fast as LAPACK.
"""

import numpy as np

from core.arrays import Floats
from core.compiled import kernel
from core.solvers.lanes import LANES, Lanes, load, store


@kernel(inline=True)
def _reduced(panel: Floats, lower: Floats, k: int, known: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Entries k to k + 3 of the panel's rows, less the share of their first `known` entries."""
    last = len(lower) - 1
    k1, k2, k3 = min(k + 1, last), min(k + 2, last), min(k + 3, last)
    a, b = load(panel, (k, 0)), load(panel, (k + 1, 0))
    c, d = load(panel, (k + 2, 0)), load(panel, (k + 3, 0))
    for m in range(known):
        found = load(panel, (m, 0))
        a, b = a - lower[k, m] * found, b - lower[k1, m] * found
        c, d = c - lower[k2, m] * found, d - lower[k3, m] * found
    return a, b, c, d


@kernel(inline=True)
def _keep(panel: Floats, k: int, entries: tuple[Lanes, Lanes, Lanes, Lanes]) -> None:
    for r, lanes in enumerate(entries):
        store(panel, (k + r, 0), lanes)


@kernel(allocates=True)
def cholesky(matrix: Floats, size: int) -> int:
    """Factor the leading lower triangle in place. Returns how many of its rows are done, which is
    fewer than `size` if it is not positive definite."""
    room, inverse, lower = np.zeros((size + 4) * LANES), np.empty(size), matrix[:size]
    first = 7 - (np.int64(room.ctypes.data) // 8 + 7) % 8  # where a line of the cache begins
    panel = room[first : first + (size + 3) * LANES].reshape(-1, LANES)
    for start in range(0, size, LANES):
        end = min(start + LANES, size)
        for row in range(start, end):
            for m in range(row + 1):
                panel[m, np.uint64(row - start)] = lower[row, m]
        for k in range(0, start, 4):
            a, b, c, d = _reduced(panel, lower, k, k)
            a = a * inverse[k]
            b = (b - lower[k + 1, k] * a) * inverse[k + 1]
            c = (c - lower[k + 2, k] * a - lower[k + 2, k + 1] * b) * inverse[k + 2]
            d = d - lower[k + 3, k] * a - lower[k + 3, k + 1] * b - lower[k + 3, k + 2] * c
            _keep(panel, k, (a, b, c, d * inverse[k + 3]))
        for row in range(start, end):
            for m in range(start):
                lower[row, m] = panel[m, np.uint64(row - start)]
        for k in range(start, end, 4):
            _keep(panel, k, _reduced(panel, lower, k, start))
        for k in range(start, end):
            rest = load(panel, (k, 0))
            for m in range(start, k):
                lower[k, m] = panel[m, k - start]
                rest -= lower[k, m] * load(panel, (m, 0))
            store(panel, (k, 0), rest)
            if not panel[k, k - start] > 0:
                return k
            lower[k, k] = np.sqrt(panel[k, k - start])
            inverse[k] = 1 / lower[k, k]
            store(panel, (k, 0), rest * inverse[k])
    return size
