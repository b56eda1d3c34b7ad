"""What the results of /cv and /biasvar share."""

from core.settings.evaluation import Axis
from core.settings.fields import Result, Task
from core.settings.model import Model

SweptValue = int | float | Model


class Swept(Result):
    task: Task
    over: Axis
    values: list[SweptValue]
    labels: list[str]
    """A short name for each value."""
