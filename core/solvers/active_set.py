"""The exact active-set method for ½‖b − Aβ‖² + l1 ‖β‖₁ + l2/2 ‖β‖².

With g = Aᵀ(b − Aβ), β is optimal when (the KKT conditions)

    g[j] = l1 sign(β[j]) + l2 β[j]   for every active j,        |g[j]| ≤ l1   for every other j.

For given active terms and signs the first line is a linear system. So: step towards its solution,
stopping to drop any term that reaches 0; on arrival, admit the terms that break the second line.
Every step lowers the objective, and the method ends at the exact answer, however correlated the
columns are.
"""

from typing import NamedTuple, cast

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.solvers.cholesky import Active, append, new_active, refactor, remove, solve
from core.solvers.columns import Columns, add_columns, column_dots
from core.solvers.vectors import add_scaled, copy, dot

_EPSILON = float(np.finfo(np.float64).eps)
# The conditions are met to this share of λ, or as nearly as round-off in g allows.
TOLERANCE = 1e-9
_MOST_REFINEMENTS = 8
# Trading many terms for others wears the factor out. That shows in this many refinements in a row.
_DRIFTED = 3
# Not a literal −1, for which numba would compile every function that receives it a second time.
_NONE = cast(int, np.int64(-1))


class Lasso(NamedTuple):
    active: Active
    beta: Floats
    sign: Floats
    """Of each active term, and 0 for the others."""
    residual: Floats
    """b − Aβ"""
    gradient: Floats
    """g, kept up to date for the candidates."""
    lengths: Floats
    """Of the columns."""
    work: Floats


@kernel(allocates=True)
def new_lasso(columns: Columns, most: int) -> Lasso:
    width, rows = columns.full.shape
    return Lasso(
        new_active(columns, most),
        np.zeros(width),
        np.zeros(width),
        np.zeros(rows),
        np.zeros(width),
        np.zeros(width),
        np.empty((3, max(width, rows))),
    )


@kernel()
def measure(lasso: Lasso, columns: Columns, which: Ints, residual: Floats) -> None:
    """Set the gradient of the listed terms to their columns' products with the residual."""
    found, gradient = lasso.work[0], lasso.gradient
    column_dots(columns, which, residual, found)
    for k in range(len(which)):
        gradient[which[k]] = found[k]


@kernel()
def round_off(lasso: Lasso) -> float:
    """How wrong g can be, per unit of column length, merely because β is stored in floats."""
    total, members = np.sqrt(dot(lasso.residual, lasso.residual)), lasso.active.members
    for k in range(lasso.active.size[0]):
        total += lasso.lengths[members[k]] * abs(lasso.beta[members[k]])
    return float(_EPSILON * total)


@kernel()
def violations(lasso: Lasso, which: Ints, l1: float, l2: float, blur: float) -> tuple[float, float]:
    """The worst breach of the conditions beyond round-off: on active terms, and on the others."""
    gradient, beta, sign, lengths = lasso.gradient, lasso.beta, lasso.sign, lasso.lengths
    inside = outside = 0.0
    for j in which:
        if sign[j] != 0:
            inside = max(inside, abs(gradient[j] - l1 * sign[j] - l2 * beta[j]) - blur * lengths[j])
        else:
            outside = max(outside, abs(gradient[j]) - l1 - 4 * blur * lengths[j])
    return inside, outside


@kernel()
def minimise(
    lasso: Lasso, candidates: Ints, l1: float, l2: float, tolerance: float
) -> tuple[float, int]:
    """Solve over the candidate terms, starting from the present β, residual and gradient.

    Returns the worst breach of the conditions that is left, and the number of steps.
    """
    active = lasso.active
    if l2 != active.l2[0]:
        refactor(active, l2)
    refinements, batch = 0, 1 + active.size[0] // 8
    for steps in range(100 + 30 * len(candidates)):
        blur = round_off(lasso)
        inside, outside = violations(lasso, candidates, l1, l2, blur)
        if inside > tolerance / 4 and refinements < _MOST_REFINEMENTS:
            refinements, admitted = refinements + 1, 0
            if refinements == _DRIFTED:
                refactor(active, l2)
        else:
            refinements, admitted = 0, 0
            if outside > tolerance:
                admitted = _admit(lasso, candidates, l1, tolerance, blur, batch)
            if admitted == 0:
                return max(inside, outside), steps
        before = active.size[0]
        _descend(lasso, l1, l2)
        if admitted:
            # Admit more at a time for as long as they all stay.
            batch = 4 * admitted if active.size[0] == before else max(admitted // 2, 1)
        measure(lasso, active.columns, candidates, lasso.residual)
    return np.inf, steps


@kernel()
def renew_residual(lasso: Lasso, target: Floats) -> float:
    """Compute b − Aβ afresh. Returns how far the steps' round-off had taken it from that."""
    members, residual = lasso.active.members[: lasso.active.size[0]], lasso.residual
    amounts, fresh, drift = lasso.work[0], lasso.work[2, : len(residual)], 0.0
    for k in range(len(members)):
        amounts[k] = lasso.beta[members[k]]
    copy(fresh, target)
    add_columns(fresh, -1.0, amounts, lasso.active.columns, members)
    for i in range(len(residual)):
        drift += (fresh[i] - residual[i]) ** 2
        residual[i] = fresh[i]
    return float(np.sqrt(drift))


@kernel(once=True)
def extend(lasso: Lasso, last: Floats, fall: float) -> bool:
    """Between events a lasso's path is straight, so carry on along it as λ falls by `fall`.

    `last` holds the β before the present one, and at its end the fall between the two. It is
    brought up to date. Returns whether β moved: its residual and gradient are then out of date.
    """
    beta, straight = lasso.beta, last[-1] > 0 and fall < 2 * last[-1]
    ratio, last[-1] = fall / last[-1], fall
    for j in range(len(beta)):
        if beta[j] != 0 or last[j] != 0:
            guess = beta[j] + ratio * (beta[j] - last[j])
            straight &= (last[j] * beta[j] > 0) & (guess * beta[j] > 0)
    ratio = ratio if straight else 0.0
    for j in range(len(beta)):
        last[j], beta[j] = beta[j], beta[j] + ratio * (beta[j] - last[j])
    return bool(straight)


@kernel(once=True)
def _admit(
    lasso: Lasso, candidates: Ints, l1: float, tolerance: float, blur: float, most: int
) -> int:
    """Make the worst offenders active. Of columns that tie, such as duplicates, the first wins."""
    active, gradient, sign, lengths = lasso.active, lasso.gradient, lasso.sign, lasso.lengths
    for admitted in range(most):
        chosen, worst = _NONE, 0.0
        for j in candidates:
            excess = abs(gradient[j]) - l1 - 4 * blur * lengths[j]
            if sign[j] == 0 and excess > worst + tolerance:
                chosen, worst = j, excess + 8 * blur * lengths[j]
        if chosen < 0 or active.size[0] == len(active.members):
            return admitted
        independent = append(active, chosen)
        if not independent and admitted > 0:
            active.size[0] -= 1
            return admitted
        sign[chosen] = 1.0 if gradient[chosen] > 0 else -1.0
        if not independent:
            return 1
    return most


@kernel(once=True)
def _descend(lasso: Lasso, l1: float, l2: float) -> None:
    """Go to the minimum over the active terms, dropping each one that would change its sign."""
    active, beta, sign, members = lasso.active, lasso.beta, lasso.sign, lasso.active.members
    pull, moved = lasso.work[0], lasso.work[2, : len(lasso.residual)]
    for k in range(active.size[0]):
        j = members[k]
        pull[k] = lasso.gradient[j] - l1 * sign[j] - l2 * beta[j]
    while active.size[0] > 0:
        size = active.size[0]
        step = lasso.work[1, :size]
        for k in range(size):
            step[k] = pull[k]
        solve(active.lower, step)
        reach, leaving = np.inf, _NONE
        for k in range(size):
            j = members[k]
            if l1 > 0 and step[k] * sign[j] < 0 and -beta[j] / step[k] < reach:
                reach, leaving = -beta[j] / step[k], k
        share = 0.0
        if reach > 0:
            for i in range(len(moved)):
                moved[i] = 0.0
            add_columns(moved, 1.0, step, active.columns, members[:size])
            # The best share of the step is 1, unless round-off has spoilt the factor. Measuring
            # the curvature on the columns themselves keeps the step downhill even then.
            share = dot(step, pull) / (dot(moved, moved) + l2 * dot(step, step))
            share = min(share, reach) if share > 0 else 0.0
            if not np.isfinite(share):
                return
            add_scaled(lasso.residual, -share, moved)
            for k in range(size):
                beta[members[k]] += share * step[k]
        if share < reach:
            return
        beta[members[leaving]] = sign[members[leaving]] = 0.0
        remove(active, leaving)
        for k in range(size - 1):
            pull[k] = max(1 - share, 0.0) * pull[k + (k >= leaving)]
