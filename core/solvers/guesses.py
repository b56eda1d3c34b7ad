"""Starting from a guess, and making sure afterwards that the guess has left no trace."""

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.models.objective import penalty, strengths
from core.solvers.active_set import Lasso, measure, renew_residual
from core.solvers.cholesky import recompute_gram, refactor, solve
from core.solvers.log_loss import Logistic, blend, reweigh
from core.solvers.vectors import dot

# Where the loss is flatter than this, the end of a search depends on its start.
_LEAST_CURVATURE = 1e-8
# If the mean odds against the rows' own classes pass this, Newton's first step would be wild.
_WORST_ODDS = 100.0


@kernel()
def _are_independent(lasso: Lasso) -> bool:
    """Whether each active column stands clear of those before it."""
    for k in range(lasso.active.size[0]):
        if not lasso.active.lower[k, k] * lasso.lengths[lasso.active.members[k]] < 1e4:
            return False
    return True


@kernel(once=True)
def adopt(
    fit: Logistic,
    lasso: Lasso,
    terms: Ints,
    guess: Floats,
    lam: float,
    alpha: float,
    logistic: bool,
) -> bool:
    """Move from the intercept alone to a guess. False if that is of no use."""
    l1, l2 = strengths(lam, alpha)
    if logistic:
        before = fit.point[1]
        blend(fit, lasso, guess, 0.0)
        loss, residual, odds = fit.point[1], fit.errors, 0.0
        for i in range(len(residual) if l1 > 0 else 0):
            odds += residual[i] ** 2 / fit.weights[i]
        if odds > _WORST_ODDS:
            return False
    else:
        active, residual = lasso.active, lasso.residual
        for j in terms:
            if guess[j] != 0 and active.size[0] < len(active.members):
                lasso.beta[j], lasso.sign[j] = guess[j], np.sign(guess[j])
                active.members[active.size[0]] = j
                active.size[0] += 1
        recompute_gram(active)
        refactor(active, l2)
        if not _are_independent(lasso):
            return False
        renew_residual(lasso, fit.y)
        before, loss = dot(fit.y, fit.y) / 2, dot(residual, residual) / 2
    if l1 > 0:
        measure(lasso, fit.columns, terms, residual)
    return bool(loss + penalty(lasso.beta, l1, l2) < before)


@kernel(once=True)
def is_only_answer(fit: Logistic, lasso: Lasso, terms: Ints, l1: float, logistic: bool) -> bool:
    """Whether every start leads here: the loss curves in all directions, and no term ties."""
    members, l2 = lasso.active.members[: lasso.active.size[0]], lasso.active.l2[0]
    for i in range(len(fit.y) if logistic and l2 < _LEAST_CURVATURE else 0):
        if 100 * fit.weights[i] < fit.roots[i] ** 2:  # The factor overstates the curvature.
            reweigh(fit, lasso, members, False, l2)
            break
    # Two steps of inverse iteration find the least curvature, if it is far below the others.
    probe, length = lasso.work[1, : len(members)], 1.0
    for k in range(len(probe)):
        probe[k] = np.cos(k * k)
    for _ in range(2):
        length = np.sqrt(dot(probe, probe))
        solve(lasso.active.lower, probe)
    if not _LEAST_CURVATURE * np.sqrt(dot(probe, probe)) <= length:
        return False
    if not _are_independent(lasso):
        return False
    for j in terms:
        ties = l1 > 0 and lasso.sign[j] == 0 and abs(lasso.gradient[j]) > (1 - 1e-6) * l1
        if ties and not _repeats_earlier(fit.columns.full, members, j):
            return False
    return True


@kernel(once=True)
def _repeats_earlier(columns: Floats, members: Ints, j: int) -> bool:
    """Of two equal columns, a search from 0 would have taken the earlier as well."""
    for k in members:
        apart = opposed = 0.0
        for i in range(columns.shape[1] if k < j else 0):
            apart += (columns[j, i] - columns[k, i]) ** 2
            opposed += (columns[j, i] + columns[k, i]) ** 2
        if min(apart, opposed) < 1e-26 * max(apart, opposed):
            return True
    return False
