"""Where terms enter and leave a path, from its tangent.

As λ falls by δ, the active coefficients change by δv, where (G + l2·I) v = α·sign + (1 − α) β,
and each gradient by −δh, where h = AᵀAv. The lasso's path is straight between events, so for it
this is exact. For the others it is one step of Newton's method towards the event.
"""

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.solvers.active_set import Lasso
from core.solvers.cholesky import solve
from core.solvers.vectors import combine, dots


@kernel()
def tangent(
    lasso: Lasso, columns: Floats, roots: Floats, terms: Ints, alpha: float, into: Floats
) -> None:
    """into[j] = v[j] for an active term, and h[j] for another. `roots` is empty without weights."""
    members = lasso.active.members[: lasso.active.size[0]]
    v, moved = lasso.work[1, : len(members)], lasso.work[2, : len(lasso.residual)]
    for k in range(len(members)):
        v[k] = alpha * lasso.sign[members[k]] + (1 - alpha) * lasso.beta[members[k]]
    solve(lasso.active.lower, v)
    for i in range(len(moved)):
        moved[i] = 0.0
    combine(moved, 1.0, v, lasso.active.columns, members)
    for i in range(len(roots)):
        moved[i] *= roots[i]
    dots(columns, terms, moved, into)
    for k in range(len(members)):
        into[members[k]] = v[k]


@kernel()
def fall_to_next(lasso: Lasso, slopes: Floats, terms: Ints, lam: float, alpha: float) -> float:
    """How far λ falls before a coefficient reaches 0 or a gradient reaches ±αλ."""
    nearest = np.inf
    for j in terms:
        if lasso.sign[j] * slopes[j] < 0:
            nearest = min(nearest, -lasso.beta[j] / slopes[j])
        elif lasso.sign[j] == 0:
            for side in (-1.0, 1.0):
                closing = alpha - side * slopes[j]
                # A duplicate of an active column keeps pace with ±αλ, and never enters.
                if closing > 1e-8 * alpha:
                    nearest = min(nearest, (alpha * lam - side * lasso.gradient[j]) / closing)
    return max(nearest, 0.0)


@kernel()
def rise_to_last(lasso: Lasso, slopes: Floats, j: int, lam: float, alpha: float) -> float:
    """How far above λ a term that has just entered or left did so."""
    if lasso.sign[j] != 0:
        return float(lasso.beta[j] / slopes[j])
    side = 1.0 if lasso.gradient[j] > 0 else -1.0
    return float((alpha * lam - side * lasso.gradient[j]) / (side * slopes[j] - alpha))
