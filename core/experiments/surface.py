"""POST /surface: the training loss over two parameters, with the others held at the fit."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from core.arrays import Floats
from core.data.dataset import Dataset
from core.data.splits import split_rows
from core.experiments.common import data_notes, experiment
from core.experiments.pictures import curves
from core.experiments.single import fit_once
from core.experiments.slices import formula_slice, linear_slice
from core.limits import LIMITS
from core.messages import Refusal, first_of_each, listing
from core.progress import claim
from core.settings.evaluation import Experiment, Split
from core.settings.fields import Name, Number, Result, setting
from core.settings.model import Model
from core.sweep.design import width_of
from core.sweep.formula import FormulaFits
from core.sweep.plan import resolve
from core.sweep.run import stack_of

Point = tuple[float, float]

_REMEDY = "Lower the resolution, or use fewer rows."
_SECONDS_PER_LOG_LOSS = 2e-8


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


@experiment
def surface(request: SurfaceRequest, data: Dataset) -> SurfaceResult:
    model, parts = resolve(request.model, data), split_rows(data, request.split)
    _check(request, model, data, len(parts.train))
    fits, stack = fit_once(model, data, parts), stack_of(data, parts.train)
    terms = fits.weights().terms
    if isinstance(fits, FormulaFits):
        choices, pair = terms, _pair(request, terms, first=0)
        claim(fits.error_seconds(request.resolution**2), _REMEDY, "resolution")
        view = formula_slice(fits, stack, pair)
    else:
        choices = ["intercept", *terms]
        pair = _pair(request, choices, first=int(len(terms) > 1))
        view = linear_slice(model, fits, stack, pair, request.ranges)

    low, high = np.transpose(request.ranges or view.ranges)
    x, y = np.linspace(low, high, request.resolution).T
    loss = view.loss(np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2))
    return SurfaceResult(
        names=(choices[pair[0]], choices[pair[1]]),
        choices=choices,
        x=x.tolist(),
        y=y.tolist(),
        loss=curves(loss.reshape(request.resolution, -1)),
        solution=view.solution.tolist(),
        solution_loss=fits.train_error.item(),
        start=_listed(view.start),
        optimum=_listed(view.optimum),
        region=_listed(view.region),
        notes=first_of_each(data_notes(data, parts.train) + fits.notes()),
    )


def _check(request: SurfaceRequest, model: Model, data: Dataset, rows: int) -> None:
    if model.kind == "network":
        raise Refusal(
            "A loss surface is drawn for a formula or a linear model, not a network. Choose "
            "another kind of model.",
            "model",
            "kind",
        )
    if any(low >= high for low, high in request.ranges or []):
        raise Refusal("Each range must go from a lower number to a higher one.", "ranges")
    if model.kind != "formula" and rows * width_of(model, data.inputs) > LIMITS.held_numbers:
        raise Refusal("This is too large for a loss surface. Use fewer rows or terms.", "model")
    if data.task == "classification":
        claim(_SECONDS_PER_LOG_LOSS * rows * request.resolution**2, _REMEDY, "resolution")


def _pair(request: SurfaceRequest, choices: list[str], first: int) -> list[int]:
    if len(choices) < 2:
        raise Refusal(
            f"A loss surface needs two parameters, and this model has only {choices[0]}. Add a "
            "term or a parameter.",
            "model",
        )
    if request.parameters is None:
        return [first, first + 1]
    if len(set(request.parameters) & set(choices)) < 2:
        raise Refusal(
            f"Choose two different parameters from {listing(choices, most=12)}.", "parameters"
        )
    return [choices.index(name) for name in request.parameters]


def _listed(points: Floats | None) -> Any:
    return None if points is None else points.tolist()
