"""A logistic fit on its way to the answer: its scores, its loss, and the rows' weights.

Near the present fit, the log loss is a least-squares problem in which row i has the weight
w = p(1 − p). The active-set solver holds that problem: the weighted columns and their factor.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.models.objective import WORST_LOG_LOSS
from core.solvers.active_set import Lasso
from core.solvers.cholesky import recompute_gram, refactor
from core.solvers.columns import Columns, add_columns
from core.solvers.sigmoid import CERTAIN, chances
from core.solvers.sparse import Sparse, is_sparse, weighted_moments
from core.solvers.vectors import copy, dot


class Logistic(NamedTuple):
    columns: Columns
    y: Floats
    point: Floats
    """The intercept and the mean loss."""
    scores: Floats
    errors: Floats
    """(y − p)/n"""
    weights: Floats
    """p(1 − p)/n"""
    roots: Floats
    """The square roots of the weights that the lasso's columns were last given."""
    centres: Floats
    """The means of the columns under those weights."""
    earlier: Floats
    """β, the intercept and the scores before the last step."""
    wear: Floats
    """As an array of one, the steps that old weights have cost. Infinite if there is no factor."""
    bearing: Floats
    """What a conjugate step keeps for the next."""


@kernel(allocates=True)
def new_weighted(columns: Columns, room: Floats) -> Columns:
    """For `weigh` to fill. Sparse columns keep their entries, and need none of the room."""
    spans, entries, rises, levels, _ = columns.sparse
    roots = np.empty(room.shape[1])
    return Columns(room, Sparse(spans.copy(), entries, rises, levels.copy(), roots))


@kernel(allocates=True)
def new_logistic(columns: Columns, weighted: Columns, y: Floats) -> Logistic:
    width, rows = columns.full.shape
    return Logistic(
        columns,
        y,
        np.zeros(2),
        np.empty(rows),
        np.empty(rows),
        np.empty(rows),
        weighted.sparse.base,
        np.empty(width),
        np.empty(width + 1 + rows),
        np.full(1, np.inf),
        np.zeros((4, width + 2)),
    )


@kernel(inline=True)
def fading(margin: float) -> float:
    """`chances` stop falling at CERTAIN. Even so little would brake steps that move a row far."""
    return (CERTAIN / (margin if margin > CERTAIN else CERTAIN)) ** 2


@kernel()
def evaluate(fit: Logistic, lasso: Lasso) -> None:
    """Bring the scores, errors, weights and loss up to date with β and the intercept."""
    members, amounts = lasso.active.members[: lasso.active.size[0]], lasso.work[0]
    for k in range(len(members)):
        amounts[k] = lasso.beta[members[k]]
    intercept, scores = fit.point[0], fit.scores
    for i in range(len(scores)):
        scores[i] = intercept
    add_columns(scores, 1.0, amounts, fit.columns, members)
    assess(fit)


@kernel()
def assess(fit: Logistic) -> None:
    """Bring the errors, weights and loss up to date with the scores."""
    scores, y, errors, weights = fit.scores, fit.y, fit.errors, fit.weights
    share, loss = 1 / len(y), 0.0
    # One logarithm serves a run of rows: a product of 512 factors of at least ½ cannot underflow.
    for start in range(0, len(y), 512):
        product = 1.0
        run, classes = scores[start : start + 512], y[start:]
        run_errors, run_weights = errors[start:], weights[start:]
        for i in range(len(run)):
            side = 2 * classes[i] - 1
            margin = side * run[i]
            miss, hit = chances(margin)
            miss *= fading(margin)
            run_errors[i] = side * miss * share
            # The second part keeps error/√weight moderate on a row that is confidently wrong.
            run_weights[i] = (hit + 1e-10) * miss * share
            loss += -margin if margin < 0 else 0.0
            product *= hit if margin > 0 else miss
        loss -= np.log(product)
    fit.point[1] = loss * share


@kernel(once=True)
def reported_loss(fit: Logistic) -> float:
    """The mean log loss as it is reported everywhere: with a limit on what one row can cost."""
    scores, y, beyond = fit.scores, fit.y, 0.0
    for i in range(len(y)):
        over = (1 - 2 * y[i]) * scores[i] - WORST_LOG_LOSS
        beyond += over if over > 0 else 0.0
    return float(fit.point[1] - beyond / len(y))


@kernel()
def reweigh(fit: Logistic, lasso: Lasso, candidates: Ints, smooth: bool, l2: float) -> None:
    """Give the lasso the present weights, and factor its active columns afresh."""
    active, roots = lasso.active, fit.roots
    for i in range(len(roots)):
        roots[i] = np.sqrt(fit.weights[i])
    weigh(fit, lasso, candidates, True)
    for j in candidates:
        if smooth and lasso.sign[j] == 0 and lasso.lengths[j] > 0:
            # With no L1 part every term is active, and its sign does not matter.
            active.members[active.size[0]], lasso.sign[j] = j, 1.0
            active.size[0] += 1
    recompute_gram(active)
    refactor(active, l2)
    fit.wear[0] = 0.0


@kernel()
def weigh(fit: Logistic, lasso: Lasso, candidates: Ints, active_too: bool) -> None:
    """Weigh columns by `roots`. Centring them under those weights takes care of the intercept."""
    roots, shares = fit.roots, lasso.work[2, : len(fit.roots)]
    total, plain, weighted = dot(roots, roots), fit.columns.sparse, lasso.active.columns.sparse
    factor = 1 / total
    for i in range(len(roots)):
        shares[i] = roots[i] * roots[i] * factor
    for j in candidates:
        if not active_too and lasso.sign[j] != 0:
            continue
        if is_sparse(plain, j):
            held, mean, square = weighted_moments(plain, j, shares)
            # Where its few rows have most of the weight, the sums would cancel.
            for end in range(2):
                weighted.spans[j, end] = plain.spans[j, end] if held < 0.5 else -1
            if held < 0.5:
                weighted.levels[j], fit.centres[j] = -mean, plain.levels[j] + mean
                lasso.lengths[j] = np.sqrt(total * (square - mean * mean))
                continue
        column, into = fit.columns.full[j], lasso.active.columns.full[j]
        centre, length = dot(column, shares), 0.0
        for i in range(len(roots)):
            into[i] = (column[i] - centre) * roots[i]
            length += into[i] * into[i]
        fit.centres[j], lasso.lengths[j] = centre, np.sqrt(length)


@kernel(once=True)
def remember(fit: Logistic, lasso: Lasso) -> None:
    width = len(lasso.beta)
    copy(fit.earlier[:width], lasso.beta)
    fit.earlier[width] = fit.point[0]
    copy(fit.earlier[width + 1 :], fit.scores)


@kernel()
def blend(fit: Logistic, lasso: Lasso, other: Floats, kept: float) -> None:
    """Move to another β and intercept, but for a share of the way."""
    beta, active, size, same_terms = lasso.beta, lasso.active, 0, True
    fit.point[0] = other[len(beta)] + kept * (fit.point[0] - other[len(beta)])
    for j in range(len(beta)):
        beta[j] = other[j] + kept * (beta[j] - other[j]) if size < len(active.members) else 0.0
        size += beta[j] != 0
        same_terms &= (beta[j] != 0) == (lasso.sign[j] != 0)
        lasso.sign[j] = np.sign(beta[j])
    if not same_terms:
        active.size[0], fit.wear[0] = 0, np.inf
        for j in range(len(beta)):
            if beta[j] != 0:
                active.members[active.size[0]] = j
                active.size[0] += 1
    evaluate(fit, lasso)


@kernel()
def largest_move(fit: Logistic, within: float) -> float:
    """In the last step, among the scores that are now `within` this of 0."""
    largest, earlier = 0.0, fit.earlier[len(fit.centres) + 1 :]
    for i in range(len(earlier)):
        move = abs(fit.scores[i] - earlier[i])
        largest = max(largest, move if abs(fit.scores[i]) < within else 0.0)
    return largest
