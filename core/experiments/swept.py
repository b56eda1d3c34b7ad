"""What the results of /cv and /biasvar share."""

from typing import Annotated, Any

from pydantic import PlainSerializer

from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.experiments.goal import descent_notes
from core.messages import Note
from core.settings.evaluation import Axis, Sweep
from core.settings.fields import Result, Task
from core.settings.model import Model
from core.sweep.plan import Plan, label, parameter_count

# A model comes back as it was given, without the defaults that it left out.
_AsGiven = PlainSerializer(lambda model: model.model_dump(exclude_unset=True), dict[str, Any])
SweptValue = int | float | Annotated[Model, _AsGiven]


class Swept(Result):
    task: Task
    over: Axis
    values: list[SweptValue]
    labels: list[str]
    """A short name for each value."""


def swept(plan: Plan, sweep: Sweep, data: Dataset) -> dict[str, Any]:
    """The fields of `Swept`, but for its notes."""
    labels = [label(value) for value in plan.values]
    values = sweep.values if plan.over == "model" and sweep.values else plan.values
    return {"task": data.task, "over": plan.over, "values": list(values), "labels": labels}


def simplest_first(plan: Plan, data: Dataset) -> list[int]:
    sizes = plan.values
    if plan.over == "model":
        sizes = [(parameter_count(model, data.inputs), -model.lam) for model in plan.values]
    restrains = plan.over in ("lambda", "l1_ratio", "dropout")
    return sorted(range(len(sizes)), key=sizes.__getitem__, reverse=restrains)


def simplest_near_best(
    plan: Plan, data: Dataset, rows: Ints, errors: Floats, margin: float = 0.0
) -> int:
    """The place of the simplest value whose error is within `margin` of the lowest.

    Errors that differ only by round-off, for the y in `rows`, are a tie.
    """
    y, listed = data.y[rows[:1000]], errors.tolist()
    limit = min(listed) * (1 + 1e-12) + 1e-24 * float(y @ y) / len(y) + float(margin)
    return next((k for k in simplest_first(plan, data) if listed[k] <= limit), 0)


def sweep_notes(plan: Plan, data: Dataset, rows: Ints) -> list[Note]:
    """What holds for the sweep as a whole. `rows` are all but the test rows."""
    notes = descent_notes(plan, data, rows)
    if any(model.descent and model.descent.patience for model in plan.extremes):
        message = (
            "Here each fit stops early on a fifth of its own training rows, so that the rows it is "
            "scored on stay unseen. It learns from fewer rows than a single fit does."
        )
        notes.append(Note(code="inner_validation", message=message))
    return notes
