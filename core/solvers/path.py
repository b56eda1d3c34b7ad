"""The lasso, the elastic net and logistic regression, along a sequence of problems."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.solvers.active_set import new_lasso
from core.solvers.columns import new_columns
from core.solvers.crossings import new_trace
from core.solvers.log_loss import new_logistic, new_weighted
from core.solvers.newton import UNSOLVED
from core.solvers.screening import new_screen
from core.solvers.walk import Walker, follow

NO_GUESSES = np.empty((0, 0, 0))


@dataclass(frozen=True, eq=False)
class Path:
    intercepts: Floats
    """(sets, targets, problems); 0 for least squares, whose columns and targets are centred."""
    losses: Floats
    """(sets, targets, problems): the mean log loss, or ‖target − Aβ‖²."""
    beta: Floats
    """(sets, targets, problems, columns)"""
    status: Ints
    """(sets, targets, problems): SOLVED, UNSOLVED, SEPARABLE or ONE_CLASS."""


def solve_path(
    columns: Floats,
    targets: Floats,
    logistic: bool,
    widths: Ints,
    lambdas: Floats,
    alpha: float,
    guesses: Floats = NO_GUESSES,
) -> Path:
    """Problem k uses the first widths[k] columns and lambdas[k], in any order.

    `columns` is (sets, columns, rows) and `targets` (sets, targets, rows). The loss is
    ½‖target − Aβ‖², or if `logistic` the mean log loss with an intercept.

    `guesses` (sets, problems, β and the intercept) save time and change no answer. One
    whose intercept is NaN is left out.
    """
    order = np.lexsort((-lambdas, widths))
    columns, targets = np.ascontiguousarray(columns), np.ascontiguousarray(targets)
    (_, width, rows), no_log = columns.shape, np.empty((0, 3))
    # Made here because numpy asks the system for large pages, and compiled code does not.
    weighted = np.empty((width if logistic else 0, rows))
    problems = columns, targets, logistic, widths, lambdas, order, alpha, guesses, weighted
    # Room for every term to be active at once is slow to touch, and an elastic net seldom needs it.
    path = Path(*_paths(*problems, most := _room(width, rows, alpha), no_log))
    if alpha < 1 and most < width and UNSOLVED in path.status:
        return Path(*_paths(*problems, width, no_log))
    return path


def _room(width: int, rows: int, alpha: float) -> int:
    """How many terms may be active. A lasso never needs more."""
    return width if alpha < 0.1 else min(width, int(2 * rows / alpha) + 2)


def trace_events(
    columns: Floats, target: Floats, logistic: bool, down_to: float, alpha: float
) -> list[tuple[int, bool, float]]:
    """(term, whether it enters, λ) for every change above `down_to`, for one set and target."""
    log = np.zeros((1000 + 30 * len(columns), 3))
    sets = columns[None].copy(), target[None, None].copy(), logistic
    problem = np.array([len(columns)]), np.array([down_to]), np.array([0]), alpha
    most = _room(len(columns), len(target), alpha) if alpha == 1 else len(columns)
    arguments = (*sets, *problem, NO_GUESSES, np.empty(columns.shape), most, log)
    _paths(*arguments)
    events = [(int(term), bool(enters), lam) for term, enters, lam in log[log[:, 2] > 0].tolist()]
    return sorted(events, key=lambda event: -event[2])


@kernel(
    "Tuple((f8[:, :, ::1], f8[:, :, ::1], f8[:, :, :, ::1], i8[:, :, ::1]))"
    "(f8[:, :, ::1], f8[:, :, ::1], b1, i8[::1], f8[::1], i8[::1], f8, f8[:, :, ::1], f8[:, ::1], "
    "i8, f8[:, ::1])"
)
def _paths(
    columns: Floats,
    targets: Floats,
    logistic: bool,
    widths: Ints,
    lambdas: Floats,
    order: Ints,
    alpha: float,
    guesses: Floats,
    weighted: Floats,
    most: int,
    log: Floats,
) -> tuple[Floats, Floats, Floats, Ints]:
    sets, width, _ = columns.shape
    shape = (sets, targets.shape[1], len(order))
    intercepts, losses, status = np.zeros(shape), np.zeros(shape), np.zeros(shape, np.int64)
    beta = np.zeros((sets, targets.shape[1], len(order), width))
    everyone, candidates = np.arange(width), np.empty(width, np.int64)
    last, trace = np.zeros(width + 2), new_trace(log, logistic or alpha < 1, width)
    for s in range(sets):
        plain = new_columns(columns[s])
        seen = new_weighted(plain, weighted) if logistic else plain
        lasso = new_lasso(seen, most)
        screen = new_screen(columns[s])
        guessed = guesses[s] if len(guesses) else log[:0]
        for t in range(targets.shape[1]):
            fit = new_logistic(plain, seen, targets[s, t])
            walker = Walker(lasso, fit, screen, trace, logistic, alpha, candidates, last)
            found = intercepts[s, t], losses[s, t], beta[s, t], status[s, t]
            follow(walker, everyone, widths, lambdas, order, guessed, found)
    return intercepts, losses, beta, status
