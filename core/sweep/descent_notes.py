"""What the reader should know about runs of descent."""

from collections.abc import Sequence

import numpy as np

from core.messages import Note
from core.settings.model import Descent, Model
from core.solvers.descent.problem import Problem
from core.solvers.descent.run import Runs

# A stable learning rate is worked out for a message only where that is quick.
_QUICK_COLUMNS = 200

SEPARABLE = Note(
    code="separable",
    message="The classes are separable, so the weights keep growing for as long as training goes "
    "on. A penalty or early stopping holds them.",
)
_DEAD_START = Note(
    code="dead_start",
    message="A network that starts at zero has no gradient in any weight, so it learns only a "
    "constant. Start from Xavier.",
)


def run_notes(model: Model, problem: Problem, runs: Runs, said: Sequence[Note] = ()) -> list[Note]:
    """Leaves out what has been `said` about other runs."""
    descent = model.descent or Descent()
    codes, notes = {note.code for note in said}, []
    if "diverged" not in codes and runs.diverged.any():
        notes.append(Note(code="diverged", message=_diverged(model, problem, runs)))
    if problem.layout.size and descent.init == "zeros" and "dead_start" not in codes:
        notes.append(_DEAD_START)
    held = problem.layout.size or problem.dropout[0] or descent.patience or "separable" in codes
    if problem.task == "classification" and not held and _separates(problem, runs):
        notes.append(SEPARABLE)
    return notes


def _separates(problem: Problem, runs: Runs) -> bool:
    """Whether a run without a penalty ends with every row on the right side."""
    x, y = problem.train
    free = ~(problem.l1 + problem.l2).any(axis=1) & (y.min(axis=1) < y.max(axis=1))
    if not free.any():
        return False
    last = runs.latest[:, -1].reshape(len(x), -1, x.shape[2] + 1)
    with np.errstate(over="ignore", invalid="ignore"):
        scores = (last[..., :-1] @ x.mT + last[..., -1:]).reshape(y.shape)
        return bool((scores * (y - 0.5) > 0)[free].all(axis=1).any())


def _diverged(model: Model, problem: Problem, runs: Runs) -> str:
    descent, run = model.descent or Descent(), runs.diverged.argmax()
    x = problem.train[0][run * len(problem.train[0]) // len(runs.diverged)]
    remedy = "Lower the learning rate"
    if problem.is_quadratic(descent) and not descent.momentum and x.shape[1] <= _QUICK_COLUMNS:
        # Steps are stable below 2 over the greatest curvature. 1.9 leaves room for rounding.
        columns = np.column_stack([x, np.ones(len(x))])
        products = columns.T @ columns if len(x) > x.shape[1] else columns @ columns.T
        curvature = np.linalg.eigvalsh(products / len(x))[-1]
        remedy += f" to {1.9 / curvature:.2g} or less"
    if not (model.standardize or descent.whiten):
        remedy += ", or turn on standardize"
    return (
        f"Descent diverged: its steps overshoot, so the loss grows. It ended at epoch "
        f"{runs.stopped_epoch[run]:,}. {remedy}."
    )
