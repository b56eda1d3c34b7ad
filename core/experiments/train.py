"""Gradient descent, watched epoch by epoch."""

from core.settings.evaluation import Experiment, Split, picture_setting
from core.settings.fields import Part, Result


class TrainRequest(Experiment):
    """Train one model by gradient descent. Without `model.descent`, its defaults are used."""

    split: Split = Split()
    picture: bool = picture_setting()


class Trajectory(Part):
    """The weights at each recorded epoch, on the columns that the penalty sees, in y's units."""

    intercepts: list[float]
    coefficients: list[list[float]]
    """Epoch by term."""
    exact_intercept: float | None
    """The exact solver's answer. Null where `exact_loss` is."""
    exact_coefficients: list[float] | None


class Landscape(Part):
    """The training loss over two weights, with the path that descent takes across it."""

    names: tuple[str, str]
    """The intercept and the coefficient of one term, or the coefficients of two terms."""
    x: list[float]
    y: list[float]
    loss: list[list[float]]
    """y by x. With two terms the intercept is held at its returned value."""
    path: list[tuple[float, float]]
    """The two weights at each recorded epoch."""
    exact: tuple[float, float] | None
    """The exact solver's answer. Null where `exact_loss` is."""


class Film(Part):
    """The fit at each recorded epoch."""

    x: list[float]
    """Values of the first input."""
    x2: list[float] | None
    """Values of the second input. Null for a curve."""
    frames: list[list[float]]
    """For each epoch, ŷ or the probability at each x; for a surface, x2 by x, flattened."""


class Slope(Part):
    """How steep the objective is along one weight, or along one layer's weights."""

    name: str
    size: float


class TrainResult(Result):
    """Losses are mean squared errors in y's units, or log losses, without penalty or dropout."""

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
    """Whose weights are returned: the best with `patience` or after diverging, else the last."""
    terms: list[str]
    intercept: float
    coefficients: list[float]
    """As /fit gives them."""
    exact_loss: float | None
    """The training loss of the same model solved exactly. Null for a network or with dropout."""
    epochs_to_exact: int | None
    """The first epoch whose training loss is within 1% of `exact_loss`. Null if none is."""
    first_output_sd: float
    """The standard deviation over the training rows of ŷ, or the log odds, at epoch 0."""
    first_gradient: list[Slope]
    """The size of each part of the gradient at epoch 0, as descent sees it."""
    trajectory: Trajectory | None
    """Null for a network, and for more than 50 terms."""
    film: Film | None
    """With `picture`, for one input, or for classes with two."""
    landscape: Landscape | None
    """With `picture`, for a linear model with one or two terms."""
