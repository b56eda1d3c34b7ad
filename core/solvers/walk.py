"""From the answer to one problem to that of the next, for one set of rows and one target.

Each problem starts from the answer to the last: a smaller λ, or more columns. Most terms stay at
0, so only those likely to enter are worked on (the strong rule). Every answer is then checked
against the optimality conditions of all terms, and solved again with any that were missed.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.models.objective import strengths
from core.solvers.active_set import (
    TOLERANCE,
    Lasso,
    extend,
    measure,
    minimise,
    renew_residual,
    round_off,
    violations,
)
from core.solvers.crossings import Trace, arrive, is_tracing, next_stop
from core.solvers.guesses import adopt, is_only_answer
from core.solvers.log_loss import Logistic, blend, evaluate, reported_loss, reweigh
from core.solvers.newton import SEPARATED_LOSS, SOLVED, UNSOLVED, newton
from core.solvers.screening import Screen, suspects
from core.solvers.vectors import copy, dot

ONE_CLASS = 3
# Newton's method stops at a tenth of the 1e-6·λ that is promised, or without a penalty at this.
_NEWTON_TOLERANCE = 1e-7
_FREE_TOLERANCE = 1e-11
# A stage on the way to an answer need not be exact.
_STAGE_TOLERANCE = 0.3
# From a guess it goes on to round-off, so that the guess leaves no trace.
_GUESSED_TOLERANCE = 1e-11
_FINEST = 1e-15
_MOST_STOPS = 100_000
_MANY_NEW = 24


class Walker(NamedTuple):
    """All that is carried from one problem to the next."""

    lasso: Lasso
    fit: Logistic
    screen: Screen
    trace: Trace
    logistic: bool
    alpha: float
    candidates: Ints
    last: Floats
    """β and the intercept of the answer before the present one, then the step between them."""


@kernel(once=True)
def _settle(
    walker: Walker,
    terms: Ints,
    lam: float,
    likely: float,
    tolerance: float,
    moved: bool,
    guessed: bool,
) -> int:
    """Solve at one λ. On return the gradients that matter are up to date, and on entry too unless
    β has just `moved`."""
    lasso, fit, screen, candidates = walker.lasso, walker.fit, walker.screen, walker.candidates
    logistic, every = walker.logistic, is_tracing(walker.trace)
    l1, l2 = strengths(lam, walker.alpha)
    for attempt in range(12):
        # The candidates fill the list from the front, and the other terms from the back.
        count, rest, longest = 0, len(terms), 0.0
        for j in terms:
            if lasso.sign[j] != 0 or l1 == 0 or abs(lasso.gradient[j]) > max(likely, 0.0):
                candidates[count], longest = j, max(longest, lasso.lengths[j])
                count += 1
            else:
                rest -= 1
                candidates[rest] = j
        if logistic:
            status = newton(fit, lasso, candidates[:count], l1, l2, tolerance / 2, guessed)
            if l1 == 0:
                return status
            residual, unsure = fit.errors, terms
        else:
            if moved:
                renew_residual(lasso, fit.y)
                measure(lasso, fit.columns, candidates[:count], lasso.residual)
            breach, steps = minimise(lasso, candidates[:count], l1, l2, tolerance / 2)
            if steps:
                # The candidates' gradients hold for the true residual, but for its drift.
                breach += renew_residual(lasso, fit.y) * longest
            elif len(screen.units) and not moved:
                breach = np.inf  # They are still the screen's, in single precision.
            status, residual = SOLVED, lasso.residual
            unsure = candidates[count : len(terms)] if breach <= tolerance else terms
            if not len(unsure):
                return SOLVED
        if len(screen.units):
            unsure = screen.near[: suspects(screen, lasso, unsure, residual, l1 - tolerance, every)]
        measure(lasso, fit.columns, unsure, residual)
        if logistic and (status != SOLVED or count == len(terms)):
            return status
        inside, outside = violations(lasso, unsure, l1, l2, 4 * round_off(lasso))
        if outside <= tolerance and (logistic or inside <= tolerance):
            return SOLVED
        # The net widens ever faster, so that the last attempts work on every term.
        likely, moved = min(likely, l1) * (0.9 - 0.1 * attempt), False
    return UNSOLVED


@kernel()
def _start(lasso: Lasso, fit: Logistic, logistic: bool, terms: Ints, penalised: bool) -> bool:
    """Begin with only the intercept. False if there is only one class, and so nothing to fit."""
    full, lasso.active.size[0], fit.wear[0] = fit.columns.full, 0, np.inf
    for j in terms:
        lasso.beta[j] = lasso.sign[j] = 0.0
        lasso.lengths[j] = 0.0 if logistic else np.sqrt(dot(full[j], full[j]))
    if not logistic:
        copy(lasso.residual, fit.y)
        measure(lasso, fit.columns, terms, fit.y)
        return True
    ones, rows = dot(fit.y, fit.y), len(fit.y)
    fit.point[0] = np.log(max(ones, SEPARATED_LOSS) / max(rows - ones, SEPARATED_LOSS))
    evaluate(fit, lasso)
    if penalised:
        measure(lasso, fit.columns, terms, fit.errors)
    return 0 < ones < rows


@kernel()
def _extrapolate(lasso: Lasso, fit: Logistic, last: Floats, stride: float) -> None:
    """Guess the logistic fit `stride` further down log λ, and keep the present one in `last`."""
    beta, width = lasso.beta, len(lasso.beta)
    ratio, last[-1] = min(stride / last[-1], 1.5) if last[-1] else 0.0, stride
    for j in range(width):
        guess = beta[j] + ratio * (beta[j] - last[j])
        fit.earlier[j] = guess if guess * beta[j] > 0 else beta[j]
        last[j] = beta[j]
    fit.earlier[width] = fit.point[0] + ratio * (fit.point[0] - last[width])
    last[width] = fit.point[0]
    if ratio > 0:
        loss = fit.point[1]
        blend(fit, lasso, fit.earlier, 0.0)
        if fit.point[1] > loss:
            blend(fit, lasso, last, 0.0)


@kernel(once=True)
def _walk(
    walker: Walker, terms: Ints, lam: float, goal: float, steepest: float, guessed: bool
) -> int:
    """From the answer at `lam` to that at `goal`. `steepest` is the largest gradient at β = 0."""
    lasso, fit, trace, logistic = walker.lasso, walker.fit, walker.trace, walker.logistic
    alpha, (width, rows) = walker.alpha, fit.columns.full.shape
    for _ in range(_MOST_STOPS):
        # A long way down is covered in stages, so that few terms enter at each.
        staged, tracing = (logistic or width > rows) and lam > 1e-9 * steepest, is_tracing(trace)
        to = max(goal, (0.3 if logistic else 0.5) * lam) if staged else goal
        to = max(to, next_stop(trace, lam)) if tracing else to
        if logistic and 0 < to < lam:
            _extrapolate(lasso, fit, walker.last, np.log(lam / to))
        straight = not (logistic or tracing) and alpha == 1 and to < lam
        moved = straight and extend(lasso, walker.last, lam - to)
        share = _GUESSED_TOLERANCE if guessed else _NEWTON_TOLERANCE if logistic else TOLERANCE
        tolerance = (share if to == goal or tracing else _STAGE_TOLERANCE) * min(to, steepest)
        if logistic:
            tolerance = max(tolerance, _FINEST) if to else _FREE_TOLERANCE
        status = _settle(
            walker, terms, to, alpha * min(2 * to - lam, 0.9 * to), tolerance, moved, guessed
        )
        if tracing:
            members = lasso.active.members[: lasso.active.size[0]]
            if logistic:
                reweigh(fit, lasso, members, False, to * (1 - alpha))
            roots = fit.roots[: rows if logistic else 0]
            if not arrive(trace, lasso, fit.columns, roots, terms, (lam, to), alpha):
                walker.last[-1] = 0.0
                continue
        if not to > goal:
            return status
        lam = to
    return UNSOLVED


@kernel()
def follow(
    walker: Walker,
    everyone: Ints,
    widths: Ints,
    lambdas: Floats,
    order: Ints,
    guesses: Floats,
    found: tuple[Floats, Floats, Floats, Ints],
) -> None:
    """All the problems of one set and target."""
    lasso, fit, last = walker.lasso, walker.fit, walker.last
    logistic, alpha, (intercepts, losses, beta, status) = walker.logistic, walker.alpha, found
    solvable, outcome, known, lam, steepest = True, UNSOLVED, 0, 0.0, 0.0
    for v in order:
        goal, terms, stands = lambdas[v], everyone[: widths[v]], False
        guessed = len(guesses) > 0 and not np.isnan(guesses[v, -1])
        while True:
            # Without a penalty every fit starts afresh: a separable one depends on its start.
            # So does one whose terms are mostly new, which had better enter a few at a time.
            if lam == 0 or guessed or (alpha > 0 and len(terms) > 3 * known + _MANY_NEW):
                solvable = _start(lasso, fit, logistic, everyone, goal > 0)
                steepest = last[-1] = 0.0
                for j in everyone:
                    steepest = max(steepest, abs(lasso.gradient[j]))
                lam = max(steepest / alpha, goal) if alpha > 0 and goal > 0 else goal
                guessed &= solvable
            elif len(terms) > known:
                residual = fit.errors if logistic else lasso.residual
                measure(lasso, fit.columns, terms[known:], residual)
                # If no new term pulls hard enough to enter, the last answer stands.
                stands, last[-1], fit.wear[0] = goal == lam and outcome == SOLVED, 0.0, np.inf
                for j in terms[known:]:
                    stands &= abs(lasso.gradient[j]) < alpha * lam
            if guessed and not adopt(fit, lasso, terms, guesses[v], goal, alpha, logistic):
                outcome = UNSOLVED
            elif not stands:
                start = goal if guessed else lam
                outcome = (
                    _walk(walker, terms, start, goal, steepest, guessed) if solvable else ONE_CLASS
                )
            if not guessed or (
                outcome == SOLVED and is_only_answer(fit, lasso, terms, goal * alpha, logistic)
            ):
                break
            guessed, lam = False, 0.0  # Where the start may matter, it is the usual one.
        status[v] = outcome
        intercepts[v] = fit.point[0]
        losses[v] = reported_loss(fit) if logistic else dot(lasso.residual, lasso.residual)
        copy(beta[v], lasso.beta)
        known, lam = len(terms), goal
