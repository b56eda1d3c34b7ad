"""The exact fit that descent is heading for, and what it shows that descent cannot see."""

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.data.dataset import Dataset
from core.messages import Note, counted
from core.models.objective import penalty, strengths
from core.progress import claim
from core.settings.model import Model
from core.sweep.cost import cost_of
from core.sweep.descent_notes import SEPARABLE
from core.sweep.fits import Fits, Stack
from core.sweep.plan import Plan
from core.sweep.run import stack_of, sweep

# The exact fit is only for comparison, so it is left out where it would take longer than this.
_EXACT_SECONDS = 2.0


def descent_notes(plan: Plan, data: Dataset, rows: Ints) -> list[Note]:
    """What descent cannot see for itself: repeated columns and separable classes."""
    descending = (model for model in plan.extremes if model.descent)
    return [note for model in descending for note in exact_goal(model, stack_of(data, rows))[1]]


def exact_goal(model: Model, stack: Stack) -> tuple[Fits | None, list[Note]]:
    """The fit that descent is heading for, if there is one, and what its solver says."""
    if model.kind == "network" or (model.descent and model.descent.dropout):
        return None, []
    plan = Plan.single(model.model_copy(update={"descent": None}))
    seconds = cost_of(plan, stack.inputs, stack.task, stack.y.size).seconds()
    if seconds > _EXACT_SECONDS:
        return None, []
    claim(seconds, "Use a simpler model.", "model")
    fits = sweep(plan, stack)
    notes = {note.code: note for note in fits.notes()}
    of_data = [notes["redundant_columns"]] if "redundant_columns" in notes else []
    if "separable" in notes:
        return None, [*of_data, SEPARABLE]
    return (None if "not_converged" in notes else fits), of_data


def fit_notes(model: Model, fits: Fits, data: Dataset, rows: Ints) -> list[Note]:
    """For one fit to these rows: as `descent_notes`, and whether it has stopped short."""
    if not model.descent:
        return []
    stack = stack_of(data, rows)
    exact, notes = exact_goal(model, stack)
    # Early stopping means to stop short, and divergence has a note of its own.
    if not exact or model.descent.patience or any(n.code == "diverged" for n in fits.notes()):
        return notes
    arrived = is_near(np.array(_objective(model, fits)), model, stack, exact)
    return notes if arrived else [*notes, unfinished(model, model.descent.epochs)]


def is_near(objectives: Floats, model: Model, stack: Stack, exact: Fits) -> Bools:
    """Whether each value of the objective is within 1% of its minimum."""
    least = _objective(model, exact)
    # A perfect fit has a loss of 0, which descent only approaches.
    floor = 1e-8 * _share(exact) * (stack.y.var() or 1.0)
    near: Bools = objectives <= least + max(0.01 * least, floor)
    return near


def unfinished(model: Model, epochs: int) -> Note:
    assert model.descent
    remedies = ["more epochs", "another learning rate"]
    remedies += ["larger batches"] if model.descent.batch_size else []
    if not (model.descent.whiten or model.standardize):
        remedies.append("standardize")
    elif not (model.descent.whiten or model.lam * model.alpha):
        remedies.append("whiten")
    message = (
        f"After {counted(epochs, 'epoch')}, descent is still more than 1% above the least "
        f"possible loss. What can help: {', '.join(remedies)}."
    )
    return Note(code="not_converged", message=message)


def _objective(model: Model, fit: Fits) -> float:
    beta = fit.weights().standardized[0].copy()
    loss: float = _share(fit) * fit.train_error.item()
    return loss + penalty(beta, *strengths(model.lam, model.alpha))


def _share(fit: Fits) -> float:
    """The loss is half the squared error, or the whole log loss."""
    return 0.5 if fit.task == "regression" else 1.0
