"""POST /surface: the training loss over two parameters, with the others held at the fit."""

from typing import Annotated

from pydantic import Field

from core.settings.evaluation import Experiment, Split
from core.settings.fields import Name, Number, Result, setting

Point = tuple[float, float]


class SurfaceRequest(Experiment):
    split: Split = Split()
    parameters: tuple[Name, Name] | None = setting(
        None,
        "Parameters",
        'The two that vary: t0, t1, … for a formula, and otherwise "intercept" or names of '
        "terms. By default the first two, or the intercept and the only term.",
    )
    ranges: Annotated[list[tuple[Number, Number]], Field(min_length=2, max_length=2)] | None = (
        setting(None, "Ranges", "[low, high] for each. By default they cover every marked point.")
    )
    resolution: int = setting(61, "Resolution", "Grid points along each axis.", ge=2, le=201)


class SurfaceResult(Result):
    """A linear model's coordinates are its weights on the columns that the penalty sees."""

    names: tuple[str, str]
    choices: list[str]
    """Every name that `parameters` can take."""
    x: list[float]
    y: list[float]
    loss: list[list[float | None]]
    """y by x: mean squared error or log loss, without the penalty. Null where undefined."""
    solution: Point
    """The fit, with its penalty if it has one."""
    solution_loss: float
    start: Point | None
    """A formula's start. Null for other models."""
    optimum: Point | None
    """The lowest point of this slice: the fit of these two without the penalty. Null for a
    formula, and where there is no single lowest point."""
    region: list[Point] | None
    """A closed outline of the weights whose penalty is no more than the solution's. Null
    without a penalty."""
