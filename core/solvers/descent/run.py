"""One run of gradient descent, and what it leaves."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.limits import LIMITS
from core.progress import checkpoint
from core.settings.fields import Task
from core.settings.model import Descent
from core.solvers.descent import epochs as loop
from core.solvers.descent.layers import Counter
from core.solvers.descent.layout import Layout, batch_rows

_SECONDS_BETWEEN_CHECKPOINTS = 0.05
# Each seed's random counter starts far from every other's.
_SEED_SPACING = 2**40 + 1
# A noisy run has diverged if it ends this many times worse than its start and than all zeros.
_CLEARLY_WORSE = 3


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise (1/n) Σ loss + Σ l1 |w| + Σ l2/2 w², with an l1 and an l2 for each parameter."""

    layout: Layout
    task: Task
    train: tuple[Floats, Floats]
    """x (rows, inputs) and y (rows,)."""
    validation: tuple[Floats, Floats] | None
    l1: Floats
    l2: Floats

    def is_plain_quadratic(self, descent: Descent) -> bool:
        """Whether this is least squares, descended without noise or momentum."""
        rows = len(self.train[1])
        return (
            self.task == "regression"
            and batch_rows(descent, rows) == rows
            and not (self.layout.size or descent.dropout or descent.momentum)
        )


@dataclass(frozen=True, eq=False)
class Run:
    """The course of one descent. A mark after the run's end holds the weights at its end."""

    train_error: Floats
    """The mean squared error or log loss at epoch 0, 1, …, up to the last that was run."""
    validation_error: Floats | None
    objective: Floats
    latest: Floats
    """(marks, parameters): the parameters at each marked epoch."""
    best: Floats
    """(marks, parameters): the parameters at the best epoch up to each mark."""
    diverged: bool

    @property
    def stopped_epoch(self) -> int:
        return len(self.train_error) - 1

    def best_epochs(self, marks: Ints) -> Ints:
        """The first epoch of least validation error, or else training error, up to each mark."""
        error = self.train_error if self.validation_error is None else self.validation_error
        records = np.flatnonzero(np.append(True, error[1:] < np.minimum.accumulate(error)[:-1]))
        return records[np.searchsorted(records, marks, side="right") - 1]


def descend(problem: Problem, start: Floats, descent: Descent, marks: Ints) -> Run:
    """Descend from `start`, keeping the parameters at `marks`: distinct epochs, in order."""
    epochs, rows = int(marks[-1]), len(problem.train[1])
    arguments = _arguments(problem, start, descent)
    history = np.zeros((4, epochs + 1))
    slots = np.full(epochs + 1, -1, dtype=np.int64)
    slots[marks] = np.arange(len(marks))
    snapshots = np.empty((2, len(marks), len(start)))
    record = history, slots, snapshots

    stretch = 1 + int(_SECONDS_BETWEEN_CHECKPOINTS / problem.layout.epoch_seconds(descent, rows))
    last, best, ended = -1, 0, False
    while last < epochs and not ended:
        checkpoint()
        until = min(last + stretch, epochs)
        last, best, ended = loop.run_epochs(*arguments, record, last + 1, until, best)
    if ended:
        snapshots[:, marks > last] = arguments[1][[loop.LATEST, loop.BEST], None]

    train, validation, objective = np.fmin(history[loop.TRAIN :, : last + 1], loop.OVERFLOWING)
    blown_up = ended and last - best != descent.patience
    return Run(
        train_error=train,
        validation_error=validation if problem.validation else None,
        objective=objective,
        latest=snapshots[0],
        best=snapshots[1],
        diverged=blown_up or _went_uphill(problem, descent, objective),
    )


def gradient(problem: Problem, parameters: Floats) -> Floats:
    """The gradient of the mean loss over all training rows, without penalty or dropout."""
    arguments = _arguments(problem, parameters, Descent())
    record = np.zeros((4, 1)), np.full(1, -1, dtype=np.int64), np.empty((2, 0, 0))
    loop.run_epochs(*arguments, record, 0, 0, 0)
    summed: Floats = arguments[1][loop.GRADIENT]
    return summed / len(problem.train[1])


def _went_uphill(problem: Problem, descent: Descent, objective: Floats) -> bool:
    """Whether a run that has not overflowed is clearly on its way there."""
    y = problem.train[1]
    at_zero = 0.5 * float(y @ y) / len(y) if problem.task == "regression" else np.log(2)
    ceiling = max(objective[0], at_zero)
    if problem.is_plain_quadratic(descent):
        # On a quadratic, plain steps of a stable length never raise the objective.
        return bool(objective[-1] > 1.001 * objective.min() + 1e-12 * at_zero + 1e-24 * ceiling)
    return bool(objective[-1] > _CLEARLY_WORSE * ceiling)


def _arguments(
    problem: Problem, start: Floats, descent: Descent
) -> tuple[loop.Rows, Floats, Counter, loop.Method]:
    layout, n = problem.layout, len(problem.train[1])
    parts = [problem.train, problem.validation] if problem.validation else [problem.train]
    y = np.concatenate([part[1] for part in parts])
    x = np.empty((len(y), layout.inputs + (layout.size > 0)))
    np.concatenate([part[0] for part in parts], out=x[:, : layout.inputs])
    x[:, layout.inputs :] = 1

    state = np.zeros((8, layout.length))
    state[loop.WEIGHTS] = state[loop.PREVIOUS] = start
    state[loop.RATE] = layout.rates(descent)
    state[loop.L1], state[loop.L2] = problem.l1, problem.l2
    counter = np.array([descent.seed * _SEED_SPACING % 2**64], dtype=np.uint64)
    method = (
        layout.size,
        layout.relu,
        problem.task == "classification",
        batch_rows(descent, n),
        float(descent.dropout),
        layout.momentum(descent, n),
        descent.patience or LIMITS.epochs + 1,
    )
    return (x, y, np.arange(n, dtype=np.int64)), state, counter, method
