"""The linear algebra of one Levenberg–Marquardt step, for many small problems at once."""

import numpy as np

from core.arrays import Floats
from core.compiled import kernel

# A unit column of which less than this is left, once the earlier ones are taken out, adds nothing.
_DEPENDENT = 1e-11


@kernel("Tuple((f8[:, :, ::1], f8[:, ::1]))(f8[:, :, ::1], f8[:, ::1])")
def triangles(slopes: Floats, residuals: Floats) -> tuple[Floats, Floats]:
    """Factor each run's Jacobian as J = QR by modified Gram–Schmidt, overwriting both arguments.

    From slopes (p, runs, rows) and residuals r (runs, rows) to [R | Qᵀr] (runs, p, p + 1) and the
    lengths of J's columns (runs, p). A column that is not finite counts as 0, with length NaN.
    """
    p, runs, rows = slopes.shape
    factors, lengths = np.zeros((runs, p, p + 1)), np.empty((runs, p))
    for run in range(runs):
        for j in range(p + 1):
            column = slopes[j, run] if j < p else residuals[run]
            whole = 0.0
            for i in range(rows):
                whole += column[i] ** 2
            if j < p:
                lengths[run, j] = np.sqrt(whole) if whole < np.inf else np.nan
            if not 0 < whole < np.inf:
                continue
            for k in range(j):
                if factors[run, k, k] > 0:
                    along = 0.0
                    for i in range(rows):
                        along += slopes[k, run, i] * column[i]
                    for i in range(rows):
                        column[i] -= along * slopes[k, run, i]
                    factors[run, k, j] = along
            left = 0.0
            for i in range(rows):
                left += column[i] ** 2
            if j < p and left > _DEPENDENT**2 * whole:
                factors[run, j, j] = length = np.sqrt(left)
                for i in range(rows):
                    column[i] /= length
    return factors, lengths


@kernel("Tuple((f8[:, ::1], f8[::1]))(f8[:, :, ::1], f8[:, ::1])")
def damped_steps(factors: Floats, brakes: Floats) -> tuple[Floats, Floats]:
    """The δ that minimises ‖r − Jδ‖² + ‖brakes ∘ δ‖², and the fall in ‖r‖² that it promises.

    Each brake is one more row under [R | Qᵀr], which Givens rotations fold into the triangle.
    """
    runs, p = brakes.shape
    steps, promised = np.zeros((runs, p)), np.zeros(runs)
    upper, row = np.empty((p, p + 1)), np.empty(p + 1)
    for run in range(runs):
        for j in range(p - 1, -1, -1):
            for k in range(p + 1):
                upper[j, k], row[k] = factors[run, j, k], 0.0
            row[j] = brakes[run, j]
            for k in range(j, p):
                if row[k] != 0:
                    length = np.hypot(upper[k, k], row[k])
                    cos, sin = upper[k, k] / length, row[k] / length
                    for m in range(k, p + 1):
                        above, below = upper[k, m], row[m]
                        upper[k, m], row[m] = cos * above + sin * below, cos * below - sin * above
        for j in range(p - 1, -1, -1):
            rest = upper[j, p]
            for k in range(j + 1, p):
                rest -= upper[j, k] * steps[run, k]
            steps[run, j] = rest / upper[j, j] if upper[j, j] != 0 else 0.0
            promised[run] += upper[j, p] ** 2 + (brakes[run, j] * steps[run, j]) ** 2
    return steps, promised
