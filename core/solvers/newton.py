"""Logistic regression: Newton steps around the active-set solver.

Near the present fit, the log loss is a least-squares problem in which row i has the weight
w = p(1 − p). Solving that problem, penalty and all, gives the next fit.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.models.objective import WORST_LOG_LOSS, penalty, strengths
from core.solvers.active_set import Lasso, measure, minimise, round_off, violations
from core.solvers.cholesky import recompute_gram, refactor, solve
from core.solvers.sigmoid import CERTAIN, chances
from core.solvers.vectors import combine, copy, dot

SOLVED, UNSOLVED, SEPARABLE = 0, 1, 2
# Separable classes have no best fit. Steps end once the losses of all rows add up to this.
SEPARATED_LOSS = 0.01
_MOST_STEPS = 200
# Separating some rows can take weights so large that they blur the others' scores. Steps end at
# this much round-off, and never go far past it.
_COARSE = 1e-6
# With more active terms than this, new weights cost as much as several steps.
_MANY_TERMS = 24
# Where the loss is flatter than this, the end of a search depends on its start.
_LEAST_CURVATURE = 1e-8
# The round-off in a probability.
_BLUR = 5e-15


class Logistic(NamedTuple):
    columns: Floats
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


@kernel(allocates=True)
def new_logistic(columns: Floats, y: Floats) -> Logistic:
    width, rows = columns.shape
    return Logistic(
        columns,
        y,
        np.zeros(2),
        np.empty(rows),
        np.empty(rows),
        np.empty(rows),
        np.empty(rows),
        np.empty(width),
        np.empty(width + 1 + rows),
    )


@kernel(inline=True)
def _fading(margin: float) -> float:
    """`chances` stop falling at CERTAIN. Even so little would brake steps that move a row far."""
    return (CERTAIN / (margin if margin > CERTAIN else CERTAIN)) ** 2


@kernel()
def evaluate(fit: Logistic, lasso: Lasso) -> None:
    """Bring the scores, errors, weights and loss up to date with β and the intercept."""
    scores, y, errors, weights = fit.scores, fit.y, fit.errors, fit.weights
    members, amounts = lasso.active.members[: lasso.active.size[0]], lasso.work[0]
    for k in range(len(members)):
        amounts[k] = lasso.beta[members[k]]
    intercept, share, loss = fit.point[0], 1 / len(y), 0.0
    for i in range(len(y)):
        scores[i] = intercept
    combine(scores, 1.0, amounts, fit.columns, members)
    # One logarithm serves a run of rows: a product of 512 factors of at least ½ cannot underflow.
    for start in range(0, len(y), 512):
        product = 1.0
        run, classes = scores[start : start + 512], y[start:]
        run_errors, run_weights = errors[start:], weights[start:]
        for i in range(len(run)):
            side = 2 * classes[i] - 1
            margin = side * run[i]
            miss, hit = chances(margin)
            miss *= _fading(margin)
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
    """Give the lasso the present weights. Centring under them takes care of the intercept."""
    active = lasso.active
    roots, weights, weighted = fit.roots, fit.weights, active.columns
    for i in range(len(roots)):
        roots[i] = np.sqrt(weights[i])
    total = dot(roots, roots)
    for j in candidates:
        column, into = fit.columns[j], weighted[j]
        centre, length = dot(column, weights) / total, 0.0
        for i in range(len(roots)):
            into[i] = (column[i] - centre) * roots[i]
            length += into[i] * into[i]
        fit.centres[j], lasso.lengths[j] = centre, np.sqrt(length)
        if smooth and lasso.sign[j] == 0 and length > 0:
            # With no L1 part every term is active, and its sign does not matter.
            active.members[active.size[0]], lasso.sign[j] = j, 1.0
            active.size[0] += 1
    recompute_gram(active)
    refactor(active, l2)


@kernel(once=True)
def newton(
    fit: Logistic,
    lasso: Lasso,
    candidates: Ints,
    l1: float,
    l2: float,
    tolerance: float,
    near: bool,
) -> int:
    """Solve over the candidate terms, starting from the present, evaluated, fit.

    That is `near` the answer if it was a guess. Otherwise a fit without a penalty takes only whole
    Newton steps, which decide where separable classes end up.
    """
    beta, rows, free = lasso.beta, len(fit.y), l1 == 0 and l2 == 0
    before, stale = np.inf, True
    for _ in range(_MOST_STEPS):
        if free and fit.point[1] * rows < SEPARATED_LOSS:
            return SEPARABLE
        if stale:
            reweigh(fit, lasso, candidates, l1 == 0, l2)
        excess = 0.0
        for i in range(rows):
            lasso.residual[i] = fit.errors[i] / fit.roots[i]
            excess += fit.errors[i]
        measure(lasso, lasso.active.columns, candidates, lasso.residual)
        blur = round_off(lasso) + _BLUR
        inside, outside = violations(lasso, candidates, l1, l2, 4 * blur)
        worst = max(inside, outside, abs(excess) - 4 * blur)
        if worst <= tolerance or (free and blur > _COARSE):
            # Newton's method ends in a rush. If it still crawls while scores move by whole units,
            # some rows can be fitted perfectly, and their scores would grow for ever. It must not
            # stop sooner: a far row makes it crawl too, until that row has ceased to count.
            crawling = worst > 0.05 * before and _largest_move(fit) > 0.5
            return SEPARABLE if free and (crawling or blur > _COARSE) else SOLVED
        # Old weights spare the costliest part of a step, and serve while progress stays fast.
        fast = 0.25 if lasso.active.size[0] > _MANY_TERMS else 0.05
        if not stale and worst > fast * before:
            stale = True
            continue
        hasty = not stale and outside <= tolerance
        stale, before = not near and (free or worst > 1e6 * tolerance), worst
        objective = fit.point[1] + penalty(beta, l1, l2)
        remember(fit, lasso)
        if not (hasty and _plain_step(lasso, l1, l2)):
            minimise(lasso, candidates, l1, l2, max(tolerance / 4, 1e-4 * worst))
        fit.point[0] += excess / dot(fit.roots, fit.roots)
        for j in candidates:
            fit.point[0] -= fit.centres[j] * (beta[j] - fit.earlier[j])
        evaluate(fit, lasso)
        for halving in range(60):
            is_lower = fit.point[1] + penalty(beta, l1, l2) <= objective + 1e-13 + 16 * blur
            if is_lower and not (free and round_off(lasso) > 10 * _COARSE):
                break
            searches = free and not (halving or is_lower)
            blend(fit, lasso, fit.earlier, _best_share(fit) if searches else 0.5)
            stale = True
    return UNSOLVED


@kernel(once=True)
def _best_share(fit: Logistic) -> float:
    """The share of a step that overshot at which the loss is about least, by bisection.

    A row that is fitted with certainty has no weight, so a step may run through it. Halving would
    stop well short of that row, and so would the next step. This stops where it begins to count.
    """
    y, scores, earlier = fit.y, fit.scores, fit.earlier[len(fit.centres) + 1 :]
    low, high, share, at_first = 0.0, 1.0, 0.0, 0.0
    for _ in range(60):
        fall = 0.0
        for i in range(len(y)):
            side, move = 2 * y[i] - 1, scores[i] - earlier[i]
            margin = side * (earlier[i] + share * move)
            fall += side * move * chances(margin)[0] * _fading(margin)
        if share == 0:
            at_first = fall
        elif abs(fall) < at_first / 2:
            break
        low, high = (share, high) if fall > 0 or share == 0 else (low, share)
        share = (low + high) / 2
    return share


@kernel(once=True)
def _plain_step(lasso: Lasso, l1: float, l2: float) -> bool:
    """Step by the factor alone, without a pass over the rows. False if a sign would change."""
    beta, sign, members = lasso.beta, lasso.sign, lasso.active.members
    step = lasso.work[1, : lasso.active.size[0]]
    for k in range(len(step)):
        j = members[k]
        step[k] = lasso.gradient[j] - l1 * sign[j] - l2 * beta[j]
    solve(lasso.active.lower, step)
    for k in range(len(step)):
        if l1 > 0 and not (beta[members[k]] + step[k]) * sign[members[k]] > 0:
            return False
    for k in range(len(step)):
        beta[members[k]] += step[k]
    return True


@kernel(once=True)
def adopt(
    fit: Logistic, lasso: Lasso, terms: Ints, guess: Floats, lam: float, alpha: float
) -> bool:
    """Move from the intercept alone to a guess. False if that is no better."""
    loss, (l1, l2) = fit.point[1], strengths(lam, alpha)
    blend(fit, lasso, guess, 0.0)
    if l1 > 0:
        measure(lasso, fit.columns, terms, fit.errors)
    return bool(fit.point[1] + penalty(lasso.beta, l1, l2) < loss)


@kernel(once=True)
def is_only_answer(fit: Logistic, lasso: Lasso, terms: Ints, l1: float) -> bool:
    """Whether every start leads here: the loss curves in all directions, and no term ties."""
    for i in range(len(fit.y) if lasso.active.l2[0] < _LEAST_CURVATURE else 0):
        if 100 * fit.weights[i] < fit.roots[i] ** 2:  # The factor overstates the curvature.
            reweigh(
                fit, lasso, lasso.active.members[: lasso.active.size[0]], False, lasso.active.l2[0]
            )
            break
    # Two steps of inverse iteration find the least curvature, if it is far below the others.
    probe, length = lasso.work[1, : lasso.active.size[0]], 1.0
    for k in range(len(probe)):
        probe[k] = np.cos(k * k)
    for _ in range(2):
        length = np.sqrt(dot(probe, probe))
        solve(lasso.active.lower, probe)
    if not _LEAST_CURVATURE * np.sqrt(dot(probe, probe)) <= length:
        return False
    for k in range(lasso.active.size[0]):
        if not lasso.active.lower[k, k] * lasso.lengths[lasso.active.members[k]] < 1e4:
            return False
    for j in terms:
        if l1 > 0 and lasso.sign[j] == 0 and abs(lasso.gradient[j]) > (1 - 1e-6) * l1:
            return False
    return True


@kernel(once=True)
def remember(fit: Logistic, lasso: Lasso) -> None:
    width = len(lasso.beta)
    copy(fit.earlier[:width], lasso.beta)
    fit.earlier[width] = fit.point[0]
    copy(fit.earlier[width + 1 :], fit.scores)


@kernel()
def blend(fit: Logistic, lasso: Lasso, other: Floats, kept: float) -> None:
    """Move to another β and intercept, but for a share of the way. `reweigh` must come next."""
    beta, active, size = lasso.beta, lasso.active, 0
    fit.point[0] = other[len(beta)] + kept * (fit.point[0] - other[len(beta)])
    for j in range(len(beta)):
        beta[j] = other[j] + kept * (beta[j] - other[j])
        if size == len(active.members):
            beta[j] = 0.0
        lasso.sign[j] = np.sign(beta[j])
        if beta[j] != 0:
            active.members[size] = j
            size += 1
    active.size[0] = size
    evaluate(fit, lasso)


@kernel(once=True)
def _largest_move(fit: Logistic) -> float:
    largest, earlier = 0.0, fit.earlier[len(fit.centres) + 1 :]
    for i in range(len(earlier)):
        largest = max(largest, abs(fit.scores[i] - earlier[i]))
    return largest
