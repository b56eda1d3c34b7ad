"""What the results of /cv and /biasvar share."""

from typing import Annotated, Any

from pydantic import PlainSerializer, Tag

from core.data.dataset import Dataset
from core.settings.evaluation import NUMBER_OR_MODEL, Axis, Sweep
from core.settings.fields import Result, Task
from core.settings.model import Model
from core.sweep.plan import Plan, label

# A model comes back as it was given, without the defaults that it left out.
_AsGiven = PlainSerializer(lambda model: model.model_dump(exclude_unset=True), dict[str, Any])
SweptValue = Annotated[
    Annotated[int | float, Tag("number")] | Annotated[Model, _AsGiven, Tag("object")],
    NUMBER_OR_MODEL,
]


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
