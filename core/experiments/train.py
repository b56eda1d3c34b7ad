"""POST /train: gradient descent, watched epoch by epoch."""

from dataclasses import replace
from typing import Literal

import numpy as np

from core.arrays import Floats
from core.data.dataset import Dataset
from core.data.splits import Parts, split_rows
from core.experiments.common import data_notes, experiment, range_notes
from core.experiments.goal import exact_goal, is_near, unfinished
from core.experiments.pictures import Canvas, Curve, Pictured, Scene, canvas, curves
from core.experiments.single import check_patience
from core.messages import Refusal, first_of_each
from core.models.objective import expected
from core.progress import claim
from core.settings.evaluation import Split
from core.settings.fields import Part, Result, Task
from core.settings.model import Descent, Model
from core.sweep.cost import cost_of
from core.sweep.descent_trace import MOST_EPOCHS, Trace, trace_descent
from core.sweep.fits import Fits, Stack
from core.sweep.plan import Plan, resolve
from core.sweep.run import stack_of

_MOST_TRAJECTORY_TERMS = 50


class TrainRequest(Pictured):
    """Train one model by gradient descent. Without `model.descent`, its defaults are used."""

    split: Split = Split()


class Trajectory(Part):
    """The weights at each recorded epoch, on the columns that the penalty sees, in y's units."""

    intercepts: list[float]
    coefficients: list[list[float]]
    """Epoch by term."""
    exact_intercept: float | None
    """The exact solver's answer. Null where `exact_loss` is."""
    exact_coefficients: list[float] | None


class TrainPicture(Scene):
    """Test rows are left out."""

    parts: list[Literal["train", "validation"]]
    frames: list[Curve] | None
    """For each recorded epoch, ŷ or the probability on the grid, rounded for drawing."""


class Slope(Part):
    """How steep the objective is along one weight, or along one layer's weights."""

    name: str
    size: float


class TrainResult(Result):
    """Losses are mean squared errors in y's units, or log losses, without penalty or dropout."""

    task: Task
    model: Model
    """The model with its defaults filled in."""
    epochs: list[int]
    """The recorded epochs, dense early. They include 0, the best and the last."""
    train_loss: list[float]
    validation_loss: list[float] | None
    """Null without validation rows."""
    best_epoch: int
    """The epoch of least validation loss, or without validation rows, of least training loss."""
    stopped_epoch: int
    """The last epoch that was run."""
    returned_epoch: int
    """Whose weights are returned: the best with `patience`, and otherwise the last."""
    terms: list[str]
    intercept: float | None
    coefficients: list[float | None]
    """As /fit gives them: null only when too large or small for a float."""
    exact_loss: float | None
    """The training loss of the same model solved exactly. Null for a network, with dropout,
    for separable classes without a penalty, and where solving would take seconds."""
    epochs_to_exact: int | None
    """The first epoch at which the training loss, with any penalty added, is within 1% of the
    exact solver's, or within 10⁻⁸ of y's variance if that is more. Null if there is none."""
    first_output_sd: float
    """The standard deviation over the training rows of ŷ, or the log odds, at epoch 0."""
    first_gradient: list[Slope]
    """The size of each part of the loss's gradient at epoch 0, as descent sees it."""
    trajectory: Trajectory | None
    """Null for a network, and for more than 50 terms."""
    picture: TrainPicture | None


@experiment
def train(request: TrainRequest, data: Dataset) -> TrainResult:
    parts = split_rows(data, request.split)
    seen = _without_test_rows(data, parts)
    model = _descending(request.model, seen)
    check_patience(model, parts)
    drawing = canvas(seen, request.frame, fine=False) if request.picture else None
    points = 0 if drawing is None or drawing.grid is None else drawing.grid.shape[1]
    cost = cost_of(Plan.single(model), data.inputs, data.task, len(seen.y))
    remedy = "Use fewer epochs, larger batches, a smaller model or fewer rows."
    claim(cost.seconds(predicted=points * MOST_EPOCHS), remedy, "model", "descent", "epochs")

    stack = stack_of(data, parts.train, parts.validation)
    trace = trace_descent(model, stack)
    weights = trace.at(trace.returned_epoch).weights()
    exact, exact_notes = exact_goal(model, stack)
    near = is_near(trace.objective, model, stack, exact) if exact else None
    notes = data_notes(data, parts.train) + trace.fits.notes() + exact_notes + range_notes(weights)
    held, stopped = trace.validation_error, int(trace.epochs[-1])
    # Once the validation loss has turned, going further is no aim.
    turned = held is not None and trace.best_epoch < stopped
    if near is not None and not (near[-1] or trace.diverged or turned):
        notes.append(unfinished(model, stopped))

    return TrainResult(
        task=data.task,
        model=model,
        epochs=trace.epochs.tolist(),
        train_loss=trace.fits.train_error[0, 0].tolist(),
        validation_loss=None if held is None else held.tolist(),
        best_epoch=trace.best_epoch,
        stopped_epoch=stopped,
        returned_epoch=trace.returned_epoch,
        terms=weights.terms,
        intercept=curves(weights.intercepts)[0],
        coefficients=curves(weights.coefficients[0]),
        exact_loss=exact.train_error.item() if exact else None,
        epochs_to_exact=int(near.argmax()) if near is not None and near.any() else None,
        first_output_sd=float(trace.at(0).scores(stack.x).std()),
        first_gradient=[Slope(name=name, size=size) for name, size in trace.first_gradient],
        trajectory=_trajectory(trace, exact, stack),
        picture=_picture(drawing, trace, seen, parts) if drawing else None,
        notes=first_of_each(notes),
    )


def _without_test_rows(data: Dataset, parts: Parts) -> Dataset:
    if not len(parts.test):
        return data
    rows = parts.seen
    return replace(data, x=data.x[rows], y=data.y[rows], source_rows=data.source_rows[rows])


def _descending(model: Model, data: Dataset) -> Model:
    if model.kind == "formula":
        raise Refusal(
            "A nonlinear formula is fitted by its own solver, not by gradient descent. Use /fit, "
            "or choose another kind of model.",
            "model",
            "kind",
        )
    return resolve(model.model_copy(update={"descent": model.descent or Descent()}), data)


def _trajectory(trace: Trace, exact: Fits | None, stack: Stack) -> Trajectory | None:
    layout, parameters = trace.fits.layout, trace.fits.parameters[0, 0]
    if layout.size or layout.inputs > _MOST_TRAJECTORY_TERMS:
        return None
    intercept, beta = None, None
    if exact:
        # The exact solver always centres, so its intercept is found from one prediction.
        beta, row = exact.weights().standardized[0], stack.x[:, :1]
        intercept = exact.scores(row).item() - beta @ trace.fits.design.columns(row)[0, :, 0]
    return Trajectory(
        intercepts=parameters[:, -1].tolist(),
        coefficients=parameters[:, :-1].tolist(),
        exact_intercept=intercept,
        exact_coefficients=None if beta is None else beta.tolist(),
    )


def _picture(drawing: Canvas, trace: Trace, seen: Dataset, parts: Parts) -> TrainPicture:
    frames = None
    if drawing.grid is not None:
        values = expected(seen.task, trace.fits.scores(drawing.grid)[0, 0])
        frames = curves(_rounded(values, float(seen.y.std())))
    held = np.isin(parts.seen[drawing.shown], parts.validation)
    names = np.where(held, "validation", "train").tolist()
    return TrainPicture(**dict(drawing.scene), parts=names, frames=frames)


def _rounded(values: Floats, spread: float) -> Floats:
    """To a few thousandths of y's spread at worst, which shortens the response to a third."""
    return values.round(3 - round(np.log10(spread))) if 1e-9 < spread < 1e9 else values
