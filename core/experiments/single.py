"""One model fitted to the training rows of one split, within the work budget."""

from core.arrays import Ints
from core.data.dataset import Dataset
from core.data.splits import Parts
from core.messages import Note, Refusal
from core.progress import claim
from core.settings.model import Model
from core.sweep.cost import cost_of
from core.sweep.descent_notes import SEPARABLE
from core.sweep.fits import Fits, Stack
from core.sweep.plan import Plan
from core.sweep.run import stack_of, sweep

# The exact fit is only for comparison, so it is left out where it would take longer than this.
_EXACT_SECONDS = 2.0


def fit_once(model: Model, data: Dataset, parts: Parts, predicted: int = 0) -> Fits:
    """`predicted` is the number of rows that the caller will go on to predict."""
    check_patience(model, parts)
    plan = Plan.single(model)
    seconds = cost_of(plan, data.inputs, data.task, len(parts.train)).seconds(1, predicted)
    claim(seconds, "Use a simpler model, fewer epochs, or fewer rows or inputs.", "model")
    return sweep(plan, stack_of(data, parts.train, parts.validation))


def check_patience(model: Model, parts: Parts) -> None:
    if model.descent and model.descent.patience and not len(parts.validation):
        raise Refusal(
            "Early stopping watches the validation rows, and there are none. Hold some out with "
            "split.validation, or leave out patience.",
            "split",
            "validation",
        )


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
