"""POST /fit: one model, fitted to the training rows and scored on every part of the split."""

from typing import Literal

from core.experiments.equation import Equation
from core.experiments.equivalents import Objective
from core.experiments.pictures import Curve, Pictured, Scene
from core.settings.evaluation import Split
from core.settings.fields import Part, Points, Result, Task, setting
from core.settings.model import Model


class FitRequest(Pictured):
    split: Split = Split()
    predict_at: Points | None = setting(
        None, "Predict at", "Where to predict, shaped like x. By default at every row used."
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
