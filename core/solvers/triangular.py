"""Householder's QR factorisation, and solving with its triangle.

A problem is an array (sets, columns + targets, rows): each column of the design, then each target.
Reflecting its rows changes no inner product, and so no least-squares, ridge or lasso answer.
"""

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.compiled import kernel
from core.solvers.vectors import add_scaled, dot


@kernel()
def _reflect(vectors: Floats, start: int, mirror: Floats, scale: float) -> None:
    """v += scale · (v · mirror) · mirror, from entry `start` on. Four vectors share each loop."""
    whole = len(vectors) // 4 * 4
    for k in range(0, whole, 4):
        a, b = vectors[k, start:], vectors[k + 1, start:]
        c, d = vectors[k + 2, start:], vectors[k + 3, start:]
        of_a = of_b = of_c = of_d = 0.0
        for i in range(len(mirror)):
            of_a += a[i] * mirror[i]
            of_b += b[i] * mirror[i]
            of_c += c[i] * mirror[i]
            of_d += d[i] * mirror[i]
        for i in range(len(mirror)):
            entry = scale * mirror[i]
            a[i] += of_a * entry
            b[i] += of_b * entry
            c[i] += of_c * entry
            d[i] += of_d * entry
    for k in range(whole, len(vectors)):
        rest = vectors[k, start : start + len(mirror)]
        add_scaled(rest, scale * dot(mirror, rest), mirror)


@kernel("b1[:, ::1](f8[:, :, ::1], i8, f8)")
def triangularize(problems: Floats, width: int, tolerance: float) -> Bools:
    """Reflect the rows, in place, until the first `width` columns form a staircase.

    Returns which columns start a new step (the pivots). One does not if, to within `tolerance`
    of its length, it is a combination of those before it. Columns keep their order, so the first
    k of the result are the factorisation of the first k alone.
    """
    sets, _, rows = problems.shape
    pivots = np.zeros((sets, width), dtype=np.bool_)
    for s in range(sets):
        problem, rank = problems[s], 0
        for j in range(width):
            end = rows
            while end > rank and problem[j, end - 1] == 0:
                end -= 1
            done, mirror = problem[j, :rank], problem[j, rank:end]
            left = dot(mirror, mirror)
            diagonal = 0.0
            if left > tolerance**2 * (left + dot(done, done)) and left > 1e-300:
                diagonal = mirror[0]
                if len(mirror) > 1:
                    diagonal = -np.sqrt(left) if mirror[0] > 0 else np.sqrt(left)
                    mirror[0] -= diagonal
                    scale = 1 / (diagonal * mirror[0])
                    _reflect(problem[j + 1 :], rank, mirror, scale)
            for i in range(len(mirror)):
                mirror[i] = 0.0
            if diagonal != 0:
                mirror[0], pivots[s, j] = diagonal, True
                rank += 1
    return pivots


@kernel("f8[:, :, :, ::1](f8[:, :, ::1], b1[:, ::1], f8[:, :, ::1], i8[::1])")
def back_substitute(staircase: Floats, pivots: Bools, targets: Floats, widths: Ints) -> Floats:
    """Least squares on the first `width` columns, for each of `widths`.

    Returns (sets, targets, widths, columns), with 0 for every column that is not a pivot.
    """
    (sets, columns), count = pivots.shape, targets.shape[1]
    beta = np.zeros((sets, count, len(widths), columns))
    left, inverse = np.empty(staircase.shape[2]), np.empty(columns)
    ranks = np.zeros(columns + 1, dtype=np.int64)
    for s in range(sets):
        for j in range(columns):
            ranks[j + 1] = ranks[j] + pivots[s, j]
            inverse[j] = 1 / staircase[s, j, ranks[j]] if pivots[s, j] else 0.0
        for t in range(count):
            for v in range(len(widths)):
                for i in range(ranks[widths[v]]):
                    left[i] = targets[s, t, i]
                for j in range(widths[v] - 1, -1, -1):
                    if pivots[s, j] and left[ranks[j]] != 0:
                        weight = left[ranks[j]] * inverse[j]
                        beta[s, t, v, j] = weight
                        for i in range(ranks[j]):
                            left[i] -= weight * staircase[s, j, i]
    return beta
