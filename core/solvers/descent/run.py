"""Runs of gradient descent, and what they leave."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.limits import LIMITS
from core.progress import checkpoint
from core.settings.model import Descent
from core.solvers.descent import step
from core.solvers.descent.draws import first_place
from core.solvers.descent.epochs import (
    OBJECTIVE,
    OVERFLOWING,
    Progress,
    Record,
    Settings,
    run_epochs,
)
from core.solvers.descent.layout import batch_rows
from core.solvers.descent.problem import Problem
from core.solvers.lanes import aligned_zeros, padded

_SECONDS_BETWEEN_CHECKPOINTS = 0.05
# A noisy run has diverged if it ends this many times worse than its start and than all zeros.
_CLEARLY_WORSE = 3


@dataclass(frozen=True, eq=False)
class Runs:
    """The course of each descent. A mark after a run's end holds the weights at its end."""

    train_error: Floats
    """(runs, epochs): the mean squared error or log loss at each epoch. Huge if not measured."""
    validation_error: Floats | None
    objective: Floats
    latest: Floats
    """(runs, marks, parameters): the parameters at each marked epoch."""
    best: Floats
    """The same, at the best epoch up to each mark."""
    stopped_epoch: Ints
    diverged: Bools

    def best_epochs(self, marks: Ints) -> Ints:
        """The first epoch of least validation error, or else training error, up to each mark."""
        error = self.train_error if self.validation_error is None else self.validation_error
        lowest = np.minimum.accumulate(error, axis=1)
        records = np.where(np.diff(lowest, prepend=np.inf) < 0, np.arange(error.shape[1]), 0)
        reached = np.minimum(marks, self.stopped_epoch[:, None])
        return np.take_along_axis(np.maximum.accumulate(records, axis=1), reached, axis=1)


def descend(
    problem: Problem, start: Floats, descent: Descent, marks: Ints, every_epoch: bool = True
) -> Runs:
    """Descend from `start`, keeping the parameters at `marks`: distinct epochs, in order.

    Unless `every_epoch` is wanted, errors may be measured only at 0 and the marks, and `best` is
    then the best of those. Where a run ends, and with what parameters, does not depend on this.
    """
    # Least squares gets its loss with its gradient, and no simple bound holds for a network's.
    every_epoch |= bool(descent.patience or problem.layout.size) or problem.is_quadratic(descent)
    epochs, runs = int(marks[-1]), len(problem.dropout)
    rows, progress = problem.laid_out(descent, epochs), _progress(problem, start, descent)
    state, method = progress[0], _method(problem, descent)
    record = history, _, snapshots, reached = _record(state, marks)
    reach = 0.0 if every_epoch else _reach(problem)

    seconds = runs * problem.layout.epoch_seconds(descent, problem.rows)
    stretch, live = 1 + int(_SECONDS_BETWEEN_CHECKPOINTS / seconds), np.arange(runs, dtype=np.int64)
    for first in range(0, epochs + 1, stretch):
        checkpoint(first / (epochs + 1))
        until = min(first + stretch - 1, epochs)
        going = run_epochs(rows, progress, live, method, record, first, until, reach)
        if going < 0:
            return descend(problem, start, descent, marks)
        if not (live := live[:going]).size:
            break

    last, best = reached.T
    np.fmin(history, OVERFLOWING, out=history)
    diverged = _went_uphill(problem, descent, history[:, OBJECTIVE], last)
    for run in set(range(runs)) - set(live.tolist()):
        snapshots[run][:, marks > last[run]] = state[run, [step.LATEST, step.BEST], None]
        diverged[run] |= last[run] - best[run] != descent.patience
    return Runs(
        train_error=history[:, step.TRAIN],
        validation_error=history[:, step.VALIDATION] if problem.validation else None,
        objective=history[:, OBJECTIVE],
        latest=snapshots[:, 0, :, : len(start)],
        best=snapshots[:, 1, :, : len(start)],
        stopped_epoch=last,
        diverged=diverged,
    )


def gradient(problem: Problem, parameters: Floats) -> Floats:
    """The first run's gradient of the mean loss over all rows, without penalty or dropout."""
    plain, descent = replace(problem, dropout=0 * problem.dropout), Descent()
    progress, first = _progress(plain, parameters, descent), np.zeros(1, np.int64)
    record = _record(progress[0], first)
    run_epochs(
        plain.laid_out(descent, 0), progress, first, _method(plain, descent), record, 0, 0, 0.0
    )
    summed: Floats = progress[0][0, step.GRADIENT, : len(parameters)]
    return summed / problem.rows


def _reach(problem: Problem) -> float:
    """c such that a linear model's loss is at most c · (1 + ‖w‖²), by Cauchy and Schwarz."""
    x, y = problem.train
    return 3 + float(np.einsum("sij,sij->s", x, x).max() + np.vecdot(y, y).max()) / problem.rows


def _went_uphill(problem: Problem, descent: Descent, objective: Floats, last: Ints) -> Bools:
    """Whether each run that has not overflowed is clearly on its way there."""
    y = problem.train[1]
    at_zero = np.vecdot(y, y) * (0.5 / y.shape[1]) if problem.task == "regression" else np.log(2)
    ceiling, final = np.maximum(objective[:, 0], at_zero), objective[np.arange(len(y)), last]
    limit: Floats = _CLEARLY_WORSE * ceiling
    if problem.is_quadratic(descent) and not descent.momentum:
        # On a quadratic, plain steps of a stable length never raise the objective.
        limit = 1.001 * objective.min(axis=1) + 1e-12 * at_zero + 1e-24 * ceiling
    uphill: Bools = final > limit
    return uphill


def _progress(problem: Problem, start: Floats, descent: Descent) -> Progress:
    state = aligned_zeros(len(problem.dropout), 8, padded(len(start)))
    used = state[..., : len(start)]
    used[:, step.WEIGHTS] = used[:, step.PREVIOUS] = start
    used[:, step.RATE] = problem.layout.rates(descent) / batch_rows(descent, problem.rows)
    used[:, step.L1], used[:, step.L2] = problem.l1, problem.l2
    return state, problem.dropout, first_place(descent.seed)


def _record(state: Floats, marks: Ints) -> Record:
    runs, epochs = len(state), marks[-1] + 1
    slots = np.full(epochs, -1, dtype=np.int64)
    slots[marks] = np.arange(len(marks))
    snapshots = np.empty((runs, 2, len(marks), state.shape[2]))
    return np.full((runs, 3, epochs), np.inf), slots, snapshots, np.zeros((runs, 2), np.int64)


def _method(problem: Problem, descent: Descent) -> Settings:
    layout, rows = problem.layout, problem.rows
    return (
        layout.inputs,
        layout.size,
        layout.relu,
        problem.task == "classification",
        len(problem.dropout) // len(problem.train[0]),
        rows,
        problem.validation[1].shape[1] if problem.validation else 0,
        batch_rows(descent, rows),
        layout.momentum(descent, rows),
        bool(np.count_nonzero(problem.l1) or np.count_nonzero(problem.l2)),
        bool(problem.dropout[0]),
        descent.patience or LIMITS.epochs + 1,
    )
