"""POST /fit: one model, fitted to the training rows and scored on every part of the split."""

import math
from typing import Final, Literal

import numpy as np

from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.data.points import points_at
from core.data.splits import Parts, split_rows
from core.experiments.common import (
    check_defined,
    data_notes,
    experiment,
    is_constant,
    range_notes,
)
from core.experiments.equation import Equation, equation_of
from core.experiments.equivalents import Objective, objective_of
from core.experiments.goal import fit_notes
from core.experiments.pictures import Curve, Pictured, Scene, canvas, curves
from core.experiments.single import fit_once
from core.experiments.truth import true_error, true_terms
from core.messages import first_of_each
from core.models.objective import bounded, expected, row_errors
from core.settings.evaluation import Split
from core.settings.fields import Part, Points, Result, Task, setting
from core.settings.model import Model
from core.sweep.fits import Fits
from core.sweep.plan import parameter_count, resolve

_PARTS: Final = ("train", "validation", "test")


class FitRequest(Pictured):
    split: Split = Split()
    predict_at: Points | None = setting(
        None,
        "Predict at",
        "Where to predict, shaped like x. A category takes the name of a level, and a date is "
        "like 2024-03-05. By default at every row used.",
    )


class RegressionScores(Part):
    mse: float
    r2: float | None
    """1 − mse/variance of y on these rows; null where y does not vary on them."""


class ClassScores(Part):
    log_loss: float
    brier: float
    accuracy: float
    confusion: list[list[int]]
    """Counts by true class, then predicted class. Class 1 is predicted above probability ½."""


class Metrics(Part):
    """A part of the split that has no rows is null."""

    train: RegressionScores | ClassScores
    validation: RegressionScores | ClassScores | None
    test: RegressionScores | ClassScores | None


class Rows(Part):
    used: int
    dropped: int
    train: int
    validation: int
    test: int


class FitPicture(Scene):
    parts: list[Literal["train", "validation", "test"]]
    fitted: Curve
    """The prediction at each point."""
    residuals: Curve
    """y minus the prediction at each point."""
    curve: Curve | None
    """The prediction on the grid."""
    true_terms: list[bool] | None
    """Whether each term is in the truth, where that is known."""


class FitResult(Result):
    task: Task
    classes: tuple[str, str] | None
    """The names of class 0 and class 1; null for regression."""
    model: Model
    """The model with its defaults filled in."""
    terms: list[str]
    intercept: float | None
    """Null, like a coefficient, only when it is too large or small for a float."""
    coefficients: list[float | None]
    """In the data's units. For a polynomial, of plain powers of x."""
    standardized_coefficients: list[float]
    """As the penalty sees them."""
    predictions: Curve
    """ŷ, or the probability of class 1; null where the model is undefined."""
    metrics: Metrics
    true_error: float | None
    """The expected error of this fit on new rows, where the truth is known."""
    rows: Rows
    objective: Objective
    equation: Equation | None
    """With `picture`, where the model can be written in a line that reproduces its curve."""
    picture: FitPicture | None


@experiment
def fit(request: FitRequest, data: Dataset) -> FitResult:
    model, parts = resolve(request.model, data), split_rows(data, request.split)
    at = None if request.predict_at is None else points_at(request.predict_at, data, "predict_at")
    fits = fit_once(model, data, parts, predicted=len(data.y) + (0 if at is None else len(at)))
    scores = fits.scores(data.x[None])[0, 0, 0]
    check_defined(scores)
    scores, weights = bounded(scores), fits.weights()
    train, validation, test = (
        _metrics(data, scores, rows) for rows in (parts.train, parts.validation, parts.test)
    )
    assert train
    predicted = scores if at is None else fits.scores(at[None])[0, 0, 0] if len(at) else scores[:0]
    notes = data_notes(data, parts.train) + fits.notes() + range_notes(weights)
    notes += fit_notes(model, fits, data, parts.train)
    picture = equation = None
    if request.picture:
        picture, probes, probed = _picture(request, model, data, parts, fits, scores)
        equation = equation_of(model, data, weights, probes, probed)
    return FitResult(
        task=data.task,
        classes=data.classes,
        model=model,
        terms=weights.terms,
        intercept=curves(weights.intercepts)[0],
        coefficients=curves(weights.coefficients[0]),
        standardized_coefficients=weights.standardized[0].tolist(),
        predictions=curves(expected(data.task, predicted)),
        metrics=Metrics(train=train, validation=validation, test=test),
        true_error=true_error(fits, data),
        rows=Rows(
            used=len(data.y),
            dropped=data.dropped,
            train=len(parts.train),
            validation=len(parts.validation),
            test=len(parts.test),
        ),
        objective=objective_of(model, data.task, data.y[parts.train]),
        equation=equation,
        picture=picture,
        notes=first_of_each(notes),
    )


def _metrics(data: Dataset, scores: Floats, rows: Ints) -> RegressionScores | ClassScores | None:
    if len(rows) == 0:
        return None
    y, scores = (data.y, scores) if len(rows) == len(scores) else (data.y[rows], scores[rows])
    error = row_errors(data.task, scores, y).sum() / len(y)
    if data.task == "regression":
        centred = y - y.sum() / len(y)
        r2 = 1 - error / (centred @ centred / len(y))
        return RegressionScores(
            mse=error, r2=r2 if math.isfinite(r2) and not is_constant(y) else None
        )
    confusion = np.bincount(2 * (y == 1) + (scores > 0), minlength=4).reshape(2, 2)
    return ClassScores(
        log_loss=error,
        brier=np.mean((expected(data.task, scores) - y) ** 2),
        accuracy=confusion.trace() / len(y),
        confusion=confusion.tolist(),
    )


def _picture(
    request: FitRequest, model: Model, data: Dataset, parts: Parts, fits: Fits, scores: Floats
) -> tuple[FitPicture, Floats, Floats]:
    """The picture, all the points (points, inputs) at which it shows the fit, and their scores."""
    view = canvas(data, request.frame)
    part = np.zeros(len(data.y), dtype=np.int8)
    part[parts.validation], part[parts.test] = 1, 2
    probes, probed, curve = data.x[view.shown], scores[view.shown], None
    fitted = expected(data.task, probed)
    if view.grid is not None:
        on_grid = fits.scores(view.grid)[0, 0, 0]
        curve = curves(expected(data.task, on_grid))
        probes, probed = np.concatenate([probes, view.grid[0]]), np.concatenate([probed, on_grid])
    terms = parameter_count(model, data.inputs)
    picture = FitPicture(
        **vars(view.scene),
        parts=[_PARTS[k] for k in part[view.shown].tolist()],
        fitted=curves(fitted),
        residuals=curves(data.y[view.shown] - fitted),
        curve=curve,
        true_terms=true_terms(model, data, terms),
    )
    return picture, probes, probed
