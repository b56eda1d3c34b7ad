"""Logistic regression: Newton steps around the active-set solver.

A step solves the least-squares problem that stands for the log loss near the present fit, penalty
and all. Setting that problem up is the costly part, so an old one serves for as long as that pays.
"""

import numpy as np

from core.arrays import Ints
from core.compiled import kernel
from core.models.objective import penalty
from core.solvers.active_set import Lasso, measure, minimise, round_off, violations
from core.solvers.cholesky import solve
from core.solvers.conjugate import conjugate_step
from core.solvers.log_loss import (
    Logistic,
    blend,
    evaluate,
    fading,
    largest_move,
    remember,
    reweigh,
    weigh,
)
from core.solvers.sigmoid import CERTAIN, chances
from core.solvers.vectors import dot

SOLVED, UNSOLVED, SEPARABLE = 0, 1, 2
# Separable classes have no best fit. Steps end once the losses of all rows add up to this.
SEPARATED_LOSS = 0.01
_MOST_STEPS = 200
# Separating some rows can take weights so large that they blur the others' scores. Steps end at
# this much round-off, and never go far past it.
_COARSE = 1e-6
# Less round-off than that can already hide which way is down. So steps also end after this many
# without a new low, if the gradient is within this factor of its round-off.
_MOST_IDLE, _NEAR_BLUR = 15, 100
# With more active terms than this, new weights cost as much as several steps.
MANY_TERMS, _TERMS_PER_STEP = 24, 8
# The steps that a λ takes even with new weights.
_USUAL_STEPS = 3
# Without a penalty, only an opening reuses factors: this many, while the gradient is this steep.
_OPENING_FACTORS, _OPENING_SLOPE = 3, 1e-7
# The round-off in a probability.
_BLUR = 5e-15
# A row with a smaller score than this still has some weight.
_UNSURE = CERTAIN + 5
# A step that promises less, summed over the rows, moves no probability by more than 5e-5.
_LEAST_PROMISE = 1e-8
# Where round-off and not the tolerance ends a search, this many conjugate steps follow. They find a
# direction in which the loss is too flat for the factor to see.
_POLISHING = 3


@kernel()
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

    That is `near` the answer if it was a guess. Otherwise a fit without a penalty ends with whole
    Newton steps, which tell whether some rows are separable.
    """
    beta, rows, free, wear = lasso.beta, len(fit.y), l1 == 0 and l2 == 0, fit.wear
    renew = not MANY_TERMS < lasso.active.size[0] > _TERMS_PER_STEP * wear[0]
    if not renew:
        weigh(fit, lasso, candidates, False)
        wear[0] = max(wear[0] - _USUAL_STEPS, 0)
    before, least, spent, follows = np.inf, np.inf, 0.0, False
    factors = idle = polished = 0
    while spent < _MOST_STEPS:
        if free and fit.point[1] * rows < SEPARATED_LOSS:
            return SEPARABLE
        if renew:
            reweigh(fit, lasso, candidates, l1 == 0, l2)
            factors += 1
        size = lasso.active.size[0]
        if l2 > 0 and size == len(lasso.active.members) < len(beta):
            return UNSOLVED  # The elastic net is solved again, with room for every term.
        many = size > MANY_TERMS
        spent += _TERMS_PER_STEP / size if many and not renew else 1.0
        excess = 0.0
        for i in range(rows):
            lasso.residual[i] = fit.errors[i] / fit.roots[i]
            excess += fit.errors[i]
        measure(lasso, lasso.active.columns, candidates, lasso.residual)
        blur = round_off(lasso) + _BLUR
        inside, outside = violations(lasso, candidates, l1, l2, 4 * blur)
        worst = max(inside, outside, abs(excess) - 4 * blur)
        if free and blur > _COARSE:
            return SEPARABLE
        if worst <= tolerance:
            if free and before < np.inf and _crawls(fit, worst / before, many and not near):
                return SEPARABLE
            if not free or blur < tolerance or polished == _POLISHING:
                return SEPARABLE if free and _promise(lasso) * rows > _LEAST_PROMISE else SOLVED
            polished += 1
        elif not renew and (_TERMS_PER_STEP * wear[0] > size if many else worst > 0.05 * before):
            renew = True
            continue
        objective, before = fit.point[1] + penalty(beta, l1, l2), worst
        remember(fit, lasso)
        wear[0] += 1
        # On a new factor, `minimise` is worth its extra passes if signs or round-off are in play.
        hasty = outside <= tolerance and (not renew or (l1 == 0 and (near or not free)))
        hasty |= worst <= tolerance
        follows = hasty and conjugate_step(fit, lasso, l1, l2, excess, follows and not renew)
        if not follows:
            # With many terms coming and going, an exact answer to a stand-in is not worth finding.
            left = (0.03 if many and l1 > 0 else 1e-4) * worst
            steps = minimise(lasso, candidates, l1, l2, max(tolerance / 4, left))[1]
            wear[0] += 0 if renew else 2 * steps
            fit.point[0] += excess / dot(fit.roots, fit.roots)
            for j in candidates:
                fit.point[0] -= fit.centres[j] * (beta[j] - fit.earlier[j])
            evaluate(fit, lasso)
        if free and not near:
            opening = many and factors <= _OPENING_FACTORS and worst > _OPENING_SLOPE
            renew = not (
                opening or worst <= tolerance or (renew and largest_move(fit, np.inf) < 0.01)
            )
        else:
            renew = not (near or many) and worst > 1e6 * tolerance
        for halving in range(60):
            is_lower = fit.point[1] + penalty(beta, l1, l2) <= objective + 1e-13 + 16 * blur
            if is_lower and not (free and round_off(lasso) > 10 * _COARSE):
                break
            searches = free and not (halving or is_lower)
            blend(fit, lasso, fit.earlier, _best_share(fit) if searches else 0.5)
            renew = True
        least, idle = (fit.point[1], 0) if fit.point[1] < least else (least, idle + 1)
        if free and idle > _MOST_IDLE and worst < _NEAR_BLUR * blur:
            return SEPARABLE
    return UNSOLVED


@kernel(once=True)
def _crawls(fit: Logistic, kept: float, opened: bool) -> bool:
    """Whether the last step, which `kept` this share of the gradient, was on its way to infinity.

    Newton's method ends in a rush. If it still crawls while scores move by whole units, some rows
    can be fitted perfectly, and their scores would grow for ever. It must not stop sooner: a far
    row makes it crawl too, until that row has ceased to count. An opening can leave the separable
    rows with next to no gradient, but a Newton step still moves them by exactly 1.

    A row's gradient can also sink into round-off, or be masked by the others' rush. If that row is
    still moving, it may be all that bars the way to a far better fit.
    """
    move = largest_move(fit, np.inf)
    if move > 0.5 and (kept > 0.05 or largest_move(fit, _UNSURE) > 0.5):
        return True
    return opened and abs(move - 1) < 0.03


@kernel(once=True)
def _promise(lasso: Lasso) -> float:
    """Twice the fall in the loss that another step would bring (Newton's decrement).

    Where only certain rows give the loss its curvature, that is large though the gradient is not.
    """
    members = lasso.active.members[: lasso.active.size[0]]
    pull, step = lasso.work[0, : len(members)], lasso.work[1, : len(members)]
    for k, j in enumerate(members):
        pull[k] = step[k] = lasso.gradient[j]
    solve(lasso.active.lower, step)
    return dot(pull, step)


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
            fall += side * move * chances(margin)[0] * fading(margin)
        if share == 0:
            at_first = fall
        elif abs(fall) < at_first / 2:
            break
        low, high = (share, high) if fall > 0 or share == 0 else (low, share)
        share = (low + high) / 2
    return share
