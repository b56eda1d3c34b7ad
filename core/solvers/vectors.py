"""Inner loops that the compiled solvers share. Each row of a matrix here is one vector."""

from core.arrays import Floats, Ints, Reals
from core.compiled import kernel

_STRETCH = 768


@kernel(inline=True)
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@kernel(inline=True)
def add_scaled(into: Floats, amount: float, vector: Floats) -> None:
    """into += amount · vector"""
    for i in range(len(into)):
        into[i] += amount * vector[i]


@kernel(inline=True)
def copy(into: Floats, vector: Floats) -> None:
    for i in range(len(into)):
        into[i] = vector[i]


@kernel()
def dots(matrix: Reals, which: Ints, vector: Reals, into: Floats) -> None:
    """into[k] = matrix[which[k]] · vector. Four at a time, which reads the vector less often."""
    count = len(which)
    for k in range(0, count, 4):
        k1, k2, k3 = min(k + 1, count - 1), min(k + 2, count - 1), min(k + 3, count - 1)
        a, b, c, d = which[k], which[k1], which[k2], which[k3]
        sum_a = sum_b = sum_c = sum_d = vector.dtype.type(0)
        for i in range(len(vector)):
            sum_a += matrix[a, i] * vector[i]
            sum_b += matrix[b, i] * vector[i]
            sum_c += matrix[c, i] * vector[i]
            sum_d += matrix[d, i] * vector[i]
        into[k3], into[k2], into[k1], into[k] = sum_d, sum_c, sum_b, sum_a


@kernel()
def products(matrix: Floats, which: Ints, into: Floats) -> None:
    """into[k, j] = matrix[which[k]] · matrix[which[j]] for j ≤ k, and for a few j past k.

    Four vectors meet two in each loop, over a stretch of them that stays in the cache.
    """
    last = len(which) - 1
    for k in range(last + 1):
        for j in range(min(k + 4, last + 1)):
            into[k, j] = 0.0
    for start in range(0, matrix.shape[1], _STRETCH):
        end = start + _STRETCH
        for k in range(0, last + 1, 4):
            k1, k2, k3 = min(k + 1, last), min(k + 2, last), min(k + 3, last)
            a, b = matrix[which[k], start:end], matrix[which[k1], start:end]
            c, d = matrix[which[k2], start:end], matrix[which[k3], start:end]
            for j in range(0, k3 + 1, 2):
                j1 = min(j + 1, last)
                u, v = matrix[which[j], start:end], matrix[which[j1], start:end]
                au, bu, cu, du = into[k, j], into[k1, j], into[k2, j], into[k3, j]
                av, bv, cv, dv = into[k, j1], into[k1, j1], into[k2, j1], into[k3, j1]
                for i in range(len(u)):
                    au, bu = au + a[i] * u[i], bu + b[i] * u[i]
                    cu, du = cu + c[i] * u[i], du + d[i] * u[i]
                    av, bv = av + a[i] * v[i], bv + b[i] * v[i]
                    cv, dv = cv + c[i] * v[i], dv + d[i] * v[i]
                into[k, j], into[k1, j], into[k2, j], into[k3, j] = au, bu, cu, du
                into[k, j1], into[k1, j1], into[k2, j1], into[k3, j1] = av, bv, cv, dv


@kernel()
def combine(into: Floats, sign: float, amounts: Floats, matrix: Floats, which: Ints) -> None:
    """into += sign · Σ amounts[k] · matrix[which[k]]"""
    whole = len(which) // 4 * 4
    for k in range(0, whole, 4):
        a, b, c, d = which[k], which[k + 1], which[k + 2], which[k + 3]
        of_a, of_b = sign * amounts[k], sign * amounts[k + 1]
        of_c, of_d = sign * amounts[k + 2], sign * amounts[k + 3]
        for i in range(len(into)):
            into[i] += (
                of_a * matrix[a, i]
                + of_b * matrix[b, i]
                + of_c * matrix[c, i]
                + of_d * matrix[d, i]
            )
    for k in range(whole, len(which)):
        add_scaled(into, sign * amounts[k], matrix[which[k]])
