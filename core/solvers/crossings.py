"""Where terms enter and leave a path, found by following its tangent.

As λ falls by δ, the active coefficients change by δv, where (G + l2·I) v = α·sign + (1 − α) β,
and each gradient by −δh, where h = AᵀAv. The lasso's path is straight between events, so for it
this is exact. The others curve, and for them it is one step of Newton's method towards the event.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.solvers.active_set import Lasso
from core.solvers.cholesky import solve
from core.solvers.columns import Columns, add_columns, column_dots

# All steps are shares of λ. On a curved path an event is placed from at most this far past it,
# and is then wrong by about the square of that.
_NEAR = 2e-4
# A step ends this far past the event that it aims at, or further if that changed nothing.
_PAST = 1e-7
_FALL, _LONGEST, _BEYOND, _LOGGED = range(4)


class Trace(NamedTuple):
    log: Floats
    """A row for each event: the term, 1 if it enters, and λ."""
    curved: bool
    signs: Floats
    """At the last λ that was accepted."""
    slopes: Floats
    """v for an active term, and h for another."""
    state: Floats
    """The fall to the next event, the longest step, the way past the event, the rows logged."""


@kernel(allocates=True)
def new_trace(log: Floats, curved: bool, width: int) -> Trace:
    state = np.zeros(4)
    state[_LONGEST], state[_BEYOND] = 0.1, _PAST
    return Trace(log, curved, np.zeros(width), np.zeros(width), state)


@kernel(inline=True)
def is_tracing(trace: Trace) -> bool:
    return bool(trace.state[_LOGGED] < len(trace.log))


@kernel(once=True)
def next_stop(trace: Trace, lam: float) -> float:
    """Just past the next event. On a curved path the aim is less sure, and goes further."""
    step = trace.state[_FALL] / lam
    step += trace.state[_BEYOND] + (min(step * step, _NEAR / 2) if trace.curved else 0.0)
    return float(lam * (1 - min(step, trace.state[_LONGEST])))


@kernel(once=True)
def arrive(
    trace: Trace,
    lasso: Lasso,
    columns: Columns,
    roots: Floats,
    terms: Ints,
    step: tuple[float, float],
    alpha: float,
) -> bool:
    """Log what changed in the step (from λ, to λ). False if it must be taken again, shorter."""
    (before, lam), state, changes = step, trace.state, 0
    share = 1 - lam / before
    for j in terms:
        changes += lasso.sign[j] != trace.signs[j]
    _tangent(lasso, columns, roots, terms, alpha, trace.slopes)
    if trace.curved and changes > 0 and share > 10 * _PAST:
        past = 0.0
        for j in terms:
            if lasso.sign[j] != trace.signs[j]:
                rise = _rise_to_last(lasso, trace.slopes, j, lam, alpha) / before
                # A term that has changed its sign has both left and entered.
                plain = lasso.sign[j] * trace.signs[j] == 0 and rise > -_PAST
                past = max(past, rise if plain else np.inf)
        if past > min(_NEAR if changes == 1 else 10 * _PAST, 1.01 * share):
            # Aim again, at just past the first event.
            state[_LONGEST] = share - 0.98 * past if past < share else share / 3
            return False
    for j in terms:
        if (lasso.sign[j] != 0) != (trace.signs[j] != 0) and is_tracing(trace):
            rise, row = _rise_to_last(lasso, trace.slopes, j, lam, alpha), int(state[_LOGGED])
            trace.log[row, 0], trace.log[row, 1] = j, abs(lasso.sign[j])
            trace.log[row, 2] = lam + min(rise, 1.01 * before - lam) if rise > 0 else lam
            state[_LOGGED] += 1
        trace.signs[j] = lasso.sign[j]
    state[_FALL] = _fall_to_next(lasso, trace.slopes, terms, lam, alpha)
    stuck = changes == 0 and state[_FALL] < 10 * state[_BEYOND] * lam
    state[_BEYOND] = min(10 * state[_BEYOND], 0.1) if stuck else _PAST
    state[_LONGEST] = min(max(4 * state[_LONGEST], 1e-3), 0.1 if trace.curved else 0.5)
    return True


@kernel()
def _tangent(
    lasso: Lasso, columns: Columns, roots: Floats, terms: Ints, alpha: float, into: Floats
) -> None:
    """`roots` holds the rows' weights in a logistic fit, and is otherwise empty."""
    members = lasso.active.members[: lasso.active.size[0]]
    v, moved = lasso.work[1, : len(members)], lasso.work[2, : len(lasso.residual)]
    for k in range(len(members)):
        v[k] = alpha * lasso.sign[members[k]] + (1 - alpha) * lasso.beta[members[k]]
    solve(lasso.active.lower, v)
    for i in range(len(moved)):
        moved[i] = 0.0
    add_columns(moved, 1.0, v, lasso.active.columns, members)
    for i in range(len(roots)):
        moved[i] *= roots[i]
    column_dots(columns, terms, moved, into)
    for k in range(len(members)):
        into[members[k]] = v[k]


@kernel()
def _fall_to_next(lasso: Lasso, slopes: Floats, terms: Ints, lam: float, alpha: float) -> float:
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
def _rise_to_last(lasso: Lasso, slopes: Floats, j: int, lam: float, alpha: float) -> float:
    """How far above λ a term that has just entered or left did so."""
    if lasso.sign[j] != 0:
        return float(lasso.beta[j] / slopes[j])
    side = 1.0 if lasso.gradient[j] > 0 else -1.0
    return float((alpha * lam - side * lasso.gradient[j]) / (side * slopes[j] - alpha))
